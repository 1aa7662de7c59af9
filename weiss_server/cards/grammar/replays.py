"""Replay: a named block of text, which runs where the card's own effect calls its name (11.3)."""

from .scope import require
from .tokens import Token

REPLAY_TAG = "@replay"
_CALL = ("perform", "the", "following", "action")


def inline_replay(block: list[Token], runs: list[list[Token]]) -> None:
    """Puts the block, as a quoted action, in the place of each call in the abilities' `runs`.

    Nothing marks where the name ends, so it is the longest start of the block that a call repeats.
    """
    words = [(token.word, token.value) for token in block[1:]]
    calls = [(run, at, _shared(words, run[at:])) for run in runs for at in range(len(run))]
    calls = [(run, at, length) for run, at, length in calls if length and _ends_clause(run, at + length)]
    require(calls, "nothing calls the Replay")
    name = max(length for _, _, length in calls)
    for run, at, length in reversed(calls):
        if length == name:
            start, end = run[at].start, run[at + name - 1].end
            at -= (verb := at > 0 and run[at - 1].word == "use")
            call = [Token(word, start, end) for word in (*_CALL, "“")]
            run[at : at + verb + name] = [*call, *block[1 + name :], Token("”", start, end)]


def _shared(words: list[tuple[str, int | str]], tokens: list[Token]) -> int:
    pairs = zip(words, tokens, strict=False)
    differences = (at for at, (word, token) in enumerate(pairs) if word != (token.word, token.value))
    return next(differences, min(len(words), len(tokens)))


def _ends_clause(run: list[Token], at: int) -> bool:
    return at < len(run) and run[at].word in (".", ",")
