"""Which words to show when the parser can go no further."""

from collections.abc import Callable, Iterable, Sequence

_STOPS = (",", ".", "{", "}", "“", "”")
_BRACKETS = {"(": ")", "{": "}"}


def blamed(words: Sequence[str], furthest: int, is_clause: Callable[[int, int], bool]) -> tuple[int, int]:
    """The start and end of the words to show, when no reading got past the word at `furthest`.

    That is its clause. If the parser stopped within a clause that makes sense alone, the fault is in how it
    follows the one before, so both are shown.
    """
    start, end = _clause_at(words, furthest)
    last = end - (words[end - 1] == ".")
    is_joined = start > 0 and words[start - 1] in (",", "}")
    if is_joined and furthest < last and is_clause(start + (words[start] == "and"), last):
        start, _ = _clause_at(words, start - 1)
    return start, end


def _clause_at(words: Sequence[str], furthest: int) -> tuple[int, int]:
    at = min(furthest, len(words) - 1)
    if closing := _BRACKETS.get(words[at]):
        return at, _partner(words, range(at, len(words)), words[at], closing) + 1
    # A stop that comes too soon is the fault of the clause that it ends.
    start = at
    while start > 0 and words[start] in _STOPS and (words[start] != "”" or start == furthest):
        start -= 1
    end = start + 1
    while start > 0 and (words[start] == "”" or words[start - 1] == "”" or words[start - 1] not in _STOPS):
        start = _partner(words, range(start, -1, -1), "”", "“") if words[start] == "”" else start - 1
    while end < len(words) and words[end] not in _STOPS:
        end += 1
    return start, end + (end < len(words) and words[end] == ".")


def _partner(words: Sequence[str], indices: Iterable[int], mark: str, partner: str) -> int:
    """Where the mark at the first of the indices is matched, or else the last of them."""
    depth = 0
    for at in indices:
        depth += (words[at] == mark) - (words[at] == partner)
        if depth == 0:
            break
    return at
