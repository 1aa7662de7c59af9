"""Lists as people type them: on each line a card number, a name or both, and a count before or after."""

import re
from typing import Literal, NamedTuple

from weiss_client._shared.inputs import printable

from ...card_numbers import pictured
from ...typography import letters_of, tidy
from .listing import Entry, Known, Line, Listing, count_of

#: Where a count stands: first or last on its line, or next to the card number.
Position = Literal["first", "before", "after", "last"]

_COMMENT = re.compile(r"^(?:#|//).*|(?:#|\s//)(?:\s.*|$)")
_LINK = re.compile(r"\b(?:https?://|www\.)[^\s,;|]+")
_GLUED_COUNT = re.compile(r"(?<=^[0-9][x×])(?=\w+/)|(?<=[0-9])(?=[x×*][0-9]$)")
_SEPARATORS = re.compile(r"""[\s,;:=|"'`“”‘’()\[\]]+|(?=#)""")
_FILLERS = ("", "x", "X", "×", "*", "-", "•")
_SHAPE = re.compile(r"(?=.*[A-Za-z])\w{1,12}/(?=.*[0-9])\w{1,12}(?:-\w{1,12}){1,3}\+{0,2}", re.ASCII)
_FRACTION_OR_NEGATIVE = re.compile(r"-[0-9]+x?|-?[0-9]*\.[0-9]+x?")
#: A count in one code page, read in the other: cp932's full-width digits, and cp1252's multiplication sign.
_GARBLED_COUNT = re.compile(r"‚[O-X](?![a-z])|[0-9] ?ﾗ(?![ｦ-ﾟ])|(?<![ｦ-ﾟ])ﾗ ?[0-9]")
_BULLET = re.compile(r"^[-•*] +")
#: A name with a count before it, and one with a count after it.
_COUNTED_NAMES = (
    re.compile(r"[x×]?(?P<count>[0-9]{1,2})(?: ?[x×*])?[\s,;:|-]+(?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<count>[0-9]{1,2}) ?[x×*](?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<count>[0-9]{1,2})[\s,;:|]+(?P<name>.+)"),
    re.compile(r"(?P<name>.+?)(?:[\s,;:|(-][x×*] ?|[×*])(?P<count>[0-9]{1,2})[\s,;|)]*", re.IGNORECASE),
    re.compile(r"(?P<name>.+)[\s,;:|(](?P<count>[0-9]{1,2})[x×]?[\s,;|)]*", re.IGNORECASE),
)
_LONGEST_NAMED_LINE = 300
_HEADING = re.compile(
    r"(?:[\W\d_]|levels?|lvl?|characters?|events?|climax(?:es)?|cxs?|cards?|total|sum|main|deck|list|"
    r"count|quantity|qty|copies|number|code|name|[lx])*+",
    re.IGNORECASE,
)


class _Row(NamedTuple):
    line: Line
    number: str
    counts: dict[Position, int]


def words_of(text: str) -> list[str]:
    text = _GLUED_COUNT.sub(" ", _LINK.sub("", _COMMENT.sub("", tidy(text))))
    return [word for word in _SEPARATORS.split(text) if word not in _FILLERS]


def numbers_in(words: list[str], known: Known) -> list[str]:
    return [
        word
        for word in words
        if _SHAPE.fullmatch(word) or pictured(word) or (count_of(word) is None and known.number(word))
    ]


def read(lines: list[Line], known: Known, position: Position | None = None) -> Listing:
    """`position` is where the format has its counts. Without it, they are where every line has one."""
    listing = Listing()
    rows: list[_Row] = []
    named: list[Entry] = []
    for line in lines:
        words = words_of(line.text)
        numbers = numbers_in(words, known) or _misspelt_number(words)
        if "/" in line.text and _GARBLED_COUNT.search(" ".join(words)):
            listing.problems.append(
                f"{line.place}the count is garbled in {_quoted(line)}; save the file as UTF-8"
            )
        elif not numbers:
            readings = _by_name(line, known)
            if len(readings) > 1:
                listing.problems.append(
                    f"{line.place}{_quoted(line)} could be "
                    + " or ".join(f"{entry.copies} of {printable(entry.number, 60)!r}" for entry in readings)
                    + "; give the card's number"
                )
            elif not readings:
                pass_over(line, listing, among_cards=bool(rows or named))
            named += readings[:1]
        elif numbers == words:
            rows += [_Row(line, number, {}) for number in numbers]
        elif len(numbers) > 1:
            listing.problems.append(f"{line.place}expected one card on the line, found {_quoted(line)}")
        else:
            at = words.index(numbers[0])
            counts = _counts(words[:at], words[at + 1 :])
            if not counts and any(map(_FRACTION_OR_NEGATIVE.fullmatch, words)):
                listing.problems.append(f"{line.place}the count is not a whole number in {_quoted(line)}")
            else:
                rows.append(_Row(line, numbers[0], counts))

    counted = [set(row.counts) for row in rows if row.counts]
    usual = {position} if position else set.intersection(*counted) if counted else set()
    for line, number, counts in rows:
        values = {counts[place] for place in usual & set(counts) or counts}
        if len(values) > 1:
            listing.problems.append(
                f"{line.place}the count could be {' or '.join(map(str, sorted(values)))} in {_quoted(line)}; "
                "leave one, or name the columns in a header such as Code,Quantity"
            )
        else:
            listing.entries.append(Entry(number, min(values, default=1), line.place, not values, line.text))
    # A deck is often called after one of its cards, so a name with no count needs a list of such lines.
    one_a_line = not rows and all(entry.bare for entry in named)
    for entry in named:
        if one_a_line or not entry.bare:
            listing.entries.append(entry)
        else:
            listing.skipped.append(f"{entry.place}{printable(entry.number, 60)!r} has no count")
    return listing


def _by_name(line: Line, known: Known) -> list[Entry]:
    """Each way to read the line as a card's name and its count. A name can begin or end with digits."""
    text = _BULLET.sub("", _COMMENT.sub("", tidy(line.text)).strip())
    if len(text) > _LONGEST_NAMED_LINE:
        return []
    matches = filter(None, (pattern.fullmatch(text) for pattern in _COUNTED_NAMES))
    entries = [Entry(text, 1, line.place, bare=True, by_name=True)] + [
        Entry(match["name"].strip(" \t,;:|"), int(match["count"]), line.place, by_name=True)
        for match in matches
    ]
    return list({letters_of(entry.number): entry for entry in entries if known.name(entry.number)}.values())


def pass_over(line: Line, listing: Listing, among_cards: bool) -> None:
    """A line that names no card is a heading, a remark, or a card that is misspelt or has lost its number."""
    words = words_of(line.text)
    if _HEADING.fullmatch(" ".join(words)):
        return
    counted = among_cards and count_of(words[0]) in range(1, 10)
    (listing.problems if counted else listing.skipped).append(
        f"{line.place}found no card number in {_quoted(line)}, and no card has that name"
    )


def _counts(before: list[str], after: list[str]) -> dict[Position, int]:
    places: dict[Position, list[str]] = {
        "first": before[:1],
        "before": before[-1:],
        "after": after[:1],
        "last": after[-1:],
    }
    counts = {place: count_of(word) for place, words in places.items() for word in words}
    return {place: count for place, count in counts.items() if count is not None}


def _misspelt_number(words: list[str]) -> list[str]:
    """A word in several parts, with digits in two, that is alone with a count."""
    others = [word for word in words if count_of(word) is None]
    if len(others) != 1 or len(words) > 2 or len(others[0]) > 70:
        return []
    return others if re.search(r"[A-Za-z][/_\\-][A-Za-z]+[0-9]+[^0-9]+[0-9]", others[0]) else []


def _quoted(line: Line) -> str:
    return repr(printable(" ".join(line.text.split()), 60))
