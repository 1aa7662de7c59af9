"""From printed lines to tokens: one spelling for each word and tag, quotations matched, reminders dropped."""

import re
from functools import lru_cache

from msgspec import Struct

from .misprints import MISSPELLINGS, repair
from .reminders import is_reminder
from .scope import Unreadable, require

MAX_NESTING = 8
#: The categories that are a single token with a value.
TERMINALS = frozenset({"digits", "stock", "quoted", "trait"})
ABILITY_TAGS = ("@auto", "@cont", "@act")
#: After "following", these announce quoted rules text.
_QUOTING = ("ability", "effect", "action", "combinations")

_PUNCTUATION = str.maketrans("［］（）／“”’‘＋－Ｘ：＆，", "[]()/\"\"''+-X:&,")
# What stands outside names, which `plain` must leave as they are.
_SYMBOLS = str.maketrans(
    {"≪": "《", "≫": "》"}
    | {chr(ord("①") + count): f"({count + 1})" for count in range(9)}
    | {chr(ord("ａ") + letter): chr(ord("a") + letter) for letter in range(26)}
)
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_PLURALS = (
    "card",
    "character",
    "event",
    "marker",
    "name",
    "time",
    "position",
    "effect",
    "hand",
    "icon",
    "color",
    "player",
    "deck",
    "room",
    "action",
    "area",
    "level",
    "soul",
    "requirement",
)
_SPELLINGS = {
    **{word: str(number) for number, word in enumerate(_NUMBERS)},
    **{f"{word}s": word for word in _PLURALS},
    **MISSPELLINGS,
    "abilities": "ability",
    "amongst": "among",
    "gain": "get",
    "gains": "get",
    "onto": "on",
    "an": "a",
    "are": "is",
    "cancelled": "canceled",
    "climaxes": "climax",
    "cx": "climax",
    "cxs": "climax",
    "does": "do",
    "gets": "get",
    "has": "have",
    "his or her": "their",
    "[": "{",
    "]": "}",
    "{": "not a bracket",
    "}": "not a bracket",
}
_TOKEN = re.compile(
    r"\((?P<stock>[0-9]{1,2})\)|《(?P<trait>[^《》]+)》|<<(?P<old_trait>[^<>]+)>>|【(?P<tag>[^【】]+)】"
    r"|(?P<digits>[0-9]{1,6})(?![0-9])|his or her\b|'s\b|[A-Za-z]+|[0-9]+|\S"
)


class Token(Struct, frozen=True, gc=False):
    word: str
    start: int
    end: int
    terminal: str = ""
    value: int | str = ""


def spell(word: str) -> str:
    """The one form in which the grammar sees a word. Braces in a pattern stand for a cost's brackets."""
    return word if word in "{}" else _SPELLINGS.get(word, word)


def plain(text: str) -> str:
    """The text with ASCII punctuation and single spaces, as names and traits are compared."""
    return " ".join(text.translate(_PUNCTUATION).replace("''", '"').split())


@lru_cache(maxsize=4096)
def normalise(line: str) -> str:
    """The line with every icon written as 【TAG】, and its misprints mended."""
    return repair(plain(line).translate(_SYMBOLS))


def tokenise(source: str, start: int = 0, end: int | None = None, depth: int = 0) -> list[Token]:
    """Quoted rules text becomes tokens between “ and ”, at the place where the sentence refers to it."""
    require(depth <= MAX_NESTING, f"quotations nest more than {MAX_NESTING} deep")
    end = len(source) if end is None else end
    tokens: list[Token] = []
    while match := _TOKEN.search(source, start, end):
        first, start = match.span()
        group = match.lastgroup
        if match[0] == '"':
            start = _end_of_quotation(source, first, end)
            tokens.append(Token("", first, start, "quoted", source[first + 1 : start - 1].strip()))
        elif match[0] == "(" and (after := _end_of_reminder(source, first, end)):
            start = after
        elif group == "digits":
            tokens.append(Token(match[0], first, start, group, int(match[0])))
        elif group == "stock":
            tokens.append(Token("", first, start, group, int(match[group])))
        elif match[0] == "." and tokens and tokens[-1].word == ".":
            continue
        elif group == "tag":
            tokens.append(Token("@" + re.sub(r"[ /]", "", match[group].lower()), first, start))
        elif group:
            tokens.append(Token("", first, start, "trait", match[group].strip()))
        else:
            word = _SPELLINGS.get(match[0].lower(), match[0].lower())
            digits = word.isascii() and word.isdigit() and len(word) <= 2
            tokens.append(
                Token(word, first, start, "digits", int(word)) if digits else Token(word, first, start)
            )
    return _open_quotations(source, tokens, depth)


def _end_of_quotation(source: str, start: int, end: int) -> int:
    """Names and abilities hold quotations of their own, with the same mark to open and to close."""
    depth, opened = 1, start
    at = start
    while (at := source.find('"', at + 1, end)) >= 0:
        following = source[at + 1 : min(at + 2, end)]
        # Some names leave out the space before their own quotation.
        is_tight = depth == 1 and source[at - 1].isalpha() and following.isupper()
        if is_tight or (
            (source[at - 1] in " /([】" or opened == at - 1)
            and following not in " .,)]"
            and source[at - 1 : at + 2] != '】""'
        ):
            depth, opened = depth + 1, at
        elif (depth := depth - 1) == 0:
            return at + 1
    raise Unreadable(f"a quotation does not end: {source[start:end][:80]}")


def _end_of_reminder(source: str, start: int, end: int) -> int | None:
    depth = 0
    for bracket in re.finditer(r"[()]", source[start:end]):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return start + bracket.end() if is_reminder(source[start + 1 : start + bracket.start()]) else None
    return None


def _quotes_ability(token: Token) -> bool:
    return token.terminal == "quoted" and str(token.value).startswith(("【AUTO】", "【CONT】", "【ACT】"))


def _open_quotations(source: str, tokens: list[Token], depth: int) -> list[Token]:
    def opened(quote: Token) -> list[Token]:
        inner = tokenise(source, quote.start + 1, quote.end - 1, depth + 1)
        return [Token("“", quote.start, quote.start + 1), *inner, Token("”", quote.end - 1, quote.end)]

    result: list[Token] = []
    quotes: list[Token] = []
    while tokens:
        token = tokens.pop(0)
        if _quotes_ability(token):
            result += opened(token)
            continue
        result.append(token)
        if token.word in _QUOTING and any(t.word == "following" for t in result[-3:]):
            # Two sentences can speak of one list of effects.
            is_shared = token.word == "effect" and quotes and quotes[0].start > token.start
            quotes = quotes if is_shared else _take_following(tokens)
            for quote in quotes:
                result += opened(quote)
    return result


def _take_following(tokens: list[Token]) -> list[Token]:
    """Removes the first run of quotations that stands after a full stop, which may have been left out."""
    for start in range(1, len(tokens) + 1):
        if start == len(tokens):
            break
        if tokens[start - 1].word == "turn" and _quotes_ability(tokens[start]):
            tokens.insert(start, Token(".", tokens[start].start, tokens[start].start))
        elif tokens[start].terminal == "quoted" and tokens[start - 1].word == ".":
            end = start
            while end < len(tokens) and tokens[end].terminal == "quoted":
                end += 1
            quotes = tokens[start:end]
            del tokens[start : end + (end < len(tokens) and tokens[end].word == ".")]
            return quotes
    return []
