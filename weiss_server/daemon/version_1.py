"""Giving programs to the cards of version 1 snapshots and replays, which hold none."""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec.structs import replace

from weiss_client._shared import episodes
from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import printable

from ..cards import Card, Library
from ..cards import program as p
from ..cards.program.tree import walk
from .pool_cards import FACTS, store

_FACT_CHANGES = (p.AddLevel, p.AddCost, p.AddIcon, p.AddLabel)


def library_of(cards: Mapping[int, Card], library: Library) -> Library:
    """Just these cards, by these ids and uncorrected. `library` lends the names that their text may mean."""
    own = [replace(card, id=id) for id, card in cards.items()]
    titles, numbers = {card.title for card in own}, {card.number for card in own}
    others = [card for card in library.cards if card.title in titles and card.number not in numbers]
    return Library([*own, *(replace(card, id=-card.id) for card in others)], alone=True).blanking()


def cards_of_replay(
    cards: Mapping[int, episodes.Card], library: Library
) -> tuple[dict[int, episodes.Card], list[str]]:
    """Its cards with programs, from the facts and text that it holds, and the doubtful ones' numbers."""
    try:
        facts = {
            id: msgspec.convert([id, *(getattr(card, name) for name in FACTS)], Card)
            for id, card in cards.items()
        }
    except msgspec.ValidationError as error:
        raise UsageError(
            f"the replay is corrupt: a card's facts are wrong: {printable(str(error), 200)}"
        ) from None
    played = library_of(facts, library)
    doubtful = [card.number for card in facts.values() if any(_doubts(played, card, facts))]
    return {id: store(played, card) for id, card in facts.items()}, doubtful


def _doubts(library: Library, card: Card, cards: Mapping[int, Card]) -> Iterator[bool]:
    """Whether version 2 of the rules may show the card's effects otherwise in a game that goes the same.

    Version 1 hashes no observation, and its fingerprints leave out granted abilities, flags and options.
    """
    yield bool(library.unread(card))
    for part in walk(library.program(card)):
        if isinstance(part, p.AddAbility) and isinstance(part.ability.body, p.Cont):
            yield any(isinstance(inner, _FACT_CHANGES) for inner in walk(part))
        elif isinstance(part, p.NameHas):
            for other in cards.values():
                differs_in_case = part.part.lower() in other.name.lower() and part.part not in other.name
                yield differs_in_case or other.number in (*part.also, *part.never)
