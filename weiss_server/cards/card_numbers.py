"""Card numbers as players write them, and the cards that they mean."""

import difflib
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from .card import Card
from .typography import tidy

_LONGEST = 80
#: Any capitals are a foil's rarity. These are known in lower case too, which is otherwise a variant's art.
_FOIL = re.compile(r"(?<=[0-9a-z])[A-Z]+$")
_COMMON_FOIL = re.compile(r"(?:s?sp|sec|ofr|rrr|sr|[sr])$", re.IGNORECASE)
#: A picture of a card, perhaps in a folder. A file's name cannot hold the number's slash.
_IMAGE = re.compile(
    r"(?:.*[/\\])?(?:WS_)?([A-Z0-9]{1,12})[_-]((?:EN[_-]?)?[A-Z]{1,3}[0-9]{1,4})[_-]([A-Z0-9]{1,12})"
    r"\.(?:jpe?g|png|gif|webp)",
    re.IGNORECASE,
)
_ENGLISH = re.compile(r".*/(\w+)-(T?)E([0-9]+)[A-Za-z]*")


def pictured(file_name: str) -> str | None:
    """The card number in the name of an image file, such as SAO_S20-E001.jpg."""
    match = _IMAGE.fullmatch(file_name[-_LONGEST:]) if "." in file_name else None
    return match and f"{match[1]}/{match[2].replace('_', '-')}-{match[3]}"


def numbered_alike(card: Card) -> bool:
    """Whether the card's number without its E is known to be the same card in the Japanese edition."""
    match = _ENGLISH.fullmatch(card.number)
    runs = _shared_numbers().get(match[1] + "-T" * bool(match[2]), []) if match else []
    return any(match and first <= int(match[3]) <= last for first, last in runs)


@cache
def _shared_numbers() -> dict[str, list[list[int]]]:
    table = Path(__file__).with_name("data") / "japanese_numbers.toml"
    return tomllib.loads(table.read_text(encoding="utf-8"))


class NumberIndex:
    def __init__(self, cards: Sequence[Card]) -> None:
        self._by_number = {card.number: card for card in cards}

    def __len__(self) -> int:
        return len(self._by_number)

    def __contains__(self, number: str) -> bool:
        return number.upper() in self._by_folded

    def get(self, number: str) -> Card | None:
        """Letter case matters only where two numbers differ in nothing else."""
        if card := self._by_number.get(number):
            return card
        for spelling in _spellings(number):
            if card := self._by_number.get(spelling):
                return card
            if alike := self._by_folded.get(spelling.upper()):
                return alike[0] if len(alike) == 1 else None
        return None

    def english(self, number: str) -> Card | None:
        """The card whose number is this one with the E of the English edition. Promos are numbered apart."""
        changed = re.sub(r"-([Tt]?)(?=[0-9]+[A-Za-z+]*$)", r"-\1E", tidy(number[:_LONGEST]))
        return self.get(changed)

    def near(self, number: str) -> list[Card]:
        wanted = tidy(number[:_LONGEST]).upper()
        title = re.split(r"[\W_]", wanted)[0]
        titles = difflib.get_close_matches(title, self._by_title, 1 if title in self._by_title else 3, 0.5)
        candidates = {known for title in titles for known in self._by_title[title]}
        if title not in self._by_title and len(tail := wanted.rpartition("/")[2]) > 4:
            candidates.update(known for known in self._by_folded if known.endswith(tail))
        near = difflib.get_close_matches(wanted, candidates, 3, 0.75)
        return [card for known in near for card in self._by_folded[known]]

    @cached_property
    def _by_folded(self) -> dict[str, list[Card]]:
        groups = defaultdict(list)
        for number, card in self._by_number.items():
            groups[number.upper()].append(card)
        return groups

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for number in self._by_folded:
            groups[number.partition("/")[0]].append(number)
        return groups


def _spellings(number: str) -> Iterator[str]:
    """The number as given, and then without what the database leaves out: EN- and a foil's suffix."""
    yield number
    written = tidy(number[:_LONGEST]).strip()
    bases = [written, re.sub(r"/EN-?(?=[A-Z]+[0-9])", "/", written, flags=re.IGNORECASE)]
    yield from bases
    for base in bases:
        stem = base.rstrip("+")
        suffix = re.search(r"(?<=[0-9])[A-Za-z]*$", stem)
        if suffix:
            yield stem
            yield _FOIL.sub("", stem)
            yield _COMMON_FOIL.sub("", stem)
            if base.islower():
                yield stem[: suffix.start()]
