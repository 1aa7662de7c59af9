"""Rules, and the parser that finds every reading of a text by them.

A pattern is card text with `(this|that)` for a choice, `[these words]` for an option, and `<category>` or
`<category:name>` for a phrase. The rule's function gets the phrases' meanings, read from left to right, as
keyword arguments. For `<~category>` it gets the `Phrase`, to read when it chooses. It may also ask for
`scope`, and for `text`, the words that it matched. No pattern may begin with its own category.

Card text needs unbounded look-ahead, and a text with two meanings must be refused, so a parser that commits
to one reading does not fit.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from .blame import blamed
from .scope import FalseStart, Scope, Unreadable
from .tokens import TERMINALS, Token, spell

MAX_READINGS = 256
Meaning = Callable[..., Any]
F = TypeVar("F", bound=Meaning)

_rules: dict[str, list[tuple[str, Meaning]]] = defaultdict(list)


def rule(category: str, *patterns: str) -> Callable[[F], F]:
    """Makes the function the meaning of each pattern, as a phrase of `category`."""

    def register(meaning: F) -> F:
        _rules[category].extend((pattern, meaning) for pattern in patterns)
        return meaning

    return register


def words(category: str, meanings: Mapping[str, object]) -> None:
    """Adds phrases whose meaning is a constant."""

    def constant(value: object) -> Meaning:
        return lambda: value

    for pattern, value in meanings.items():
        rule(category, pattern)(constant(value))


def same(category: str, *patterns: str) -> None:
    """Adds phrases that mean what their one phrase, named `it`, means."""
    rule(category, *patterns)(lambda it: it)


def series(category: str, item: str, separator: str) -> None:
    """Makes `category` one or more of `item`. It means the tuple of their meanings."""
    pattern = f"<{item}:first> [{separator} <{category}:rest>]"
    rule(category, pattern)(lambda first, rest=(): (first, *rest))


class Slot(NamedTuple):
    category: str
    name: str
    lazy: bool


@cache
def _parameters(meaning: Meaning) -> tuple[str, ...]:
    code = meaning.__code__
    return code.co_varnames[: code.co_argcount]


class Phrase(Struct, frozen=True, eq=False):
    """One reading of the tokens from `start` to `end`."""

    meaning: Meaning
    slots: tuple[Slot, ...]
    parts: tuple[Any, ...]
    parser: "Parser"
    start: int
    end: int

    def read(self, scope: Scope) -> Any:
        arguments = {}
        for at, (category, name, lazy) in enumerate(self.slots):
            part = self.parts[at]
            arguments[name] = part if lazy or category in TERMINALS else part.read(scope)
        wanted = _parameters(self.meaning)
        if "scope" in wanted:
            arguments["scope"] = scope
        if "text" in wanted:
            arguments["text"] = self.text
        return self.meaning(**arguments)

    @property
    def opens_line(self) -> bool:
        return self.start in self.parser.line_openers

    @property
    def text(self) -> str:
        return self.parser.text(self.start, self.end)

    @property
    def quotation(self) -> str:
        """For a phrase in quotation marks, what is printed between them. A Replay that it calls is not."""
        return self.parser.between(self.start, self.end - 1)

    @property
    def first_word(self) -> str:
        return self.parser.words[self.start]

    def has_word(self, word: str) -> bool:
        return word in self.parser.words[self.start : self.end]

    def find(self, category: str, outside: tuple[str, ...]) -> Iterator["Phrase"]:
        """The phrases of `category` within this one, less those within a phrase of one of `outside`."""
        for slot, part in zip(self.slots, self.parts, strict=True):
            if slot.category == category:
                yield part
            elif slot.category not in outside and slot.category not in TERMINALS:
                yield from part.find(category, outside)


class _Trie:
    def __init__(self) -> None:
        self.words: dict[str, _Trie] = defaultdict(_Trie)
        self.phrases: dict[str, _Trie] = defaultdict(_Trie)
        self.ends: list[tuple[Meaning, tuple[Slot, ...]]] = []

    @cached_property
    def phrases_by_opener(self) -> dict[str, list[tuple[str, "_Trie"]]]:
        """The items of `phrases`, under each word or terminal that can begin them."""
        found: dict[str, list[tuple[str, _Trie]]] = {}
        for item in self.phrases.items():
            for opener in _openers(item[0]):
                found.setdefault(opener, []).append(item)
        return found


def _expand(pieces: Iterator[str]) -> list[tuple[str | Slot, ...]]:
    """Every plain sequence that a pattern stands for, up to the bracket that closes it."""
    finished: list[tuple[str | Slot, ...]] = []
    current: list[tuple[str | Slot, ...]] = [()]
    for piece in pieces:
        options: list[tuple[str | Slot, ...]]
        if piece in (")", "]"):
            break
        if piece == "|":
            finished += current
            current = [()]
            continue
        if piece in ("(", "["):
            options = _expand(pieces) + ([()] if piece == "[" else [])
        elif piece[0] == "<":
            category, _, name = piece.strip("<~>").partition(":")
            options = [(Slot(category, name or category, "~" in piece),)]
        else:
            options = [(spell(piece),)]
        current = [head + tail for head in current for tail in options]
    return finished + current


@cache
def _trie(category: str) -> _Trie:
    if category not in _rules:
        raise LookupError(f"no rule defines <{category}>")
    root = _Trie()
    for pattern, meaning in _rules[category]:
        for sequence in _expand(iter(re.findall(r"<[^>]+>|'s|@?\w+|\S", pattern))):
            node = root
            for item in sequence:
                node = node.phrases[item.category] if isinstance(item, Slot) else node.words[item]
            node.ends.append((meaning, tuple(item for item in sequence if isinstance(item, Slot))))
    return root


@cache
def _openers(category: str) -> frozenset[str]:
    """The words and terminals that a phrase can begin with."""
    if category in TERMINALS:
        return frozenset({f"<{category}>"})
    root = _trie(category)
    return frozenset(root.words).union(*map(_openers, root.phrases))


class Parser:
    def __init__(self, source: str, tokens: list[Token], line_starts: Container[int] = ()) -> None:
        self._source = source
        self._tokens = tokens
        self._known: dict[tuple[str, int], list[tuple[int, Any]]] = {}
        self._furthest = 0
        self.words = [token.word for token in tokens]
        #: The index of each token that begins a printed line.
        self.line_openers = tuple(at for at, token in enumerate(tokens) if token.start in line_starts)

    def text(self, start: int, end: int) -> str:
        tokens = self._tokens[start:end]
        return self._source[min(token.start for token in tokens) : max(token.end for token in tokens)]

    def between(self, first: int, last: int) -> str:
        return self._source[self._tokens[first].end : self._tokens[last].start]

    def meaning(self, category: str, new_scope: Callable[[], Scope]) -> Any:
        """The one meaning of all the tokens as a phrase of `category`."""
        readings = [phrase for end, phrase in self._parse(category, 0) if end == len(self._tokens)]
        if not readings:
            start, end = blamed(self.words, self._furthest, self._is_clause)
            raise Unreadable(f"not understood: {self.text(start, end)}")
        self._known.clear()
        meanings = set()
        reasons = []
        for phrase in readings:
            scope = new_scope()
            try:
                meanings.add(phrase.read(scope))
            except Unreadable as error:
                reasons.append(((not isinstance(error, FalseStart), len(scope.mentioned)), str(error)))
        if len(meanings) == 1:
            return meanings.pop()
        # The reading that got furthest is the likeliest to be the one meant.
        reason = "it can be read in two ways" if meanings else max(reasons, key=itemgetter(0))[1]
        raise Unreadable(f"not understood, as {reason}: {self.text(0, len(self._tokens))}")

    def _is_clause(self, start: int, end: int) -> bool:
        return any(at == end for category in ("effect", "claim") for at, _ in self._parse(category, start))

    def _parse(self, category: str, start: int) -> list[tuple[int, Any]]:
        """Each phrase of `category` that begins at `start`, after the place where it ends."""
        tokens = self._tokens
        if category in TERMINALS:
            return [(start + 1, tokens[start].value)] if tokens[start].terminal == category else []
        if (known := self._known.get((category, start))) is not None:
            return known
        found: list[tuple[int, Any]] = []
        pending: list[tuple[_Trie, int, tuple[Any, ...]]] = [(_trie(category), start, ())]
        while pending:
            node, at, parts = pending.pop()
            if at > self._furthest:
                self._furthest = at
            for meaning, slots in node.ends:
                found.append((at, Phrase(meaning, slots, parts, self, start, at)))
            if len(found) > MAX_READINGS:
                raise Unreadable(f"too many readings: {self.text(0, len(tokens))}")
            if at == len(tokens):
                continue
            word, terminal = tokens[at].word, tokens[at].terminal
            if following := node.words.get(word):
                pending.append((following, at + 1, parts))
            if not node.phrases:
                continue
            phrases = node.phrases_by_opener.get(word, [])
            if terminal and (more := node.phrases_by_opener.get(f"<{terminal}>")):
                phrases = [item for item in node.phrases.items() if item in phrases or item in more]
            for inner, following in phrases:
                for end, part in self._parse(inner, at):
                    pending.append((following, end, (*parts, part)))
        self._known[category, start] = found
        return found
