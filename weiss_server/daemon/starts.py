"""A request's decks, positions or snapshot, checked and turned into what workers take."""

from typing import Any

from weiss_client import episodes, protocol
from weiss_client.errors import UsageError
from weiss_client.options import PoolOptions

from .. import snapshots
from ..cards import Card, CardProgram, Library, resolve_deck
from .positions import resolve_position


class Starts:
    def __init__(self, library: Library, decks: protocol.Decks, positions: list[Any]) -> None:
        self.library = library
        given = ((deck.cards if deck.file is None else deck.file, deck.label) for deck in decks.distinct)
        distinct = [resolve_deck(library, deck, label) for deck, label in given]
        if not all(0 <= index < len(distinct) for pair in decks.pairs for index in pair or ()):
            raise UsageError("a pair names a deck that was not sent")
        used: set[Card] = set().union(*distinct)
        ids = [[card.id for card in deck] for deck in distinct]
        numbers = {pair: number for number, pair in enumerate(dict.fromkeys(filter(None, decks.pairs)))}
        #: Each different pair of decks as library ids, and for each entry of the request an index into that.
        self.pairs = [[ids[first], ids[second]] for first, second in numbers]
        self.pair_indices = [numbers[pair] if pair else None for pair in decks.pairs]

        self.positions: list[episodes.Position | None] = []
        for number, position in enumerate(positions):
            if position is None:
                self.positions.append(None)
            elif number and position == positions[number - 1]:
                self.positions.append(self.positions[-1])
            else:
                resolved, cards = resolve_position(library, position, f"positions[{number}]")
                self.positions.append(resolved)
                used |= cards
        in_order = sorted(used, key=lambda card: card.id)
        self.programs: list[CardProgram] = [library.program(card) for card in in_order]
        self.blanked = [line for card in in_order for line in library.blanked(card)]

    def entries(self, envs: list[int]) -> list[dict[str, Any]]:
        """What to stage for each env."""
        if not len(envs) == len(self.pair_indices) == len(self.positions):
            raise UsageError("decks and positions must have one entry for each env named")
        return [
            {"env": env, "decks": None if pair is None else self.pairs[pair], "position": position}
            for env, pair, position in zip(envs, self.pair_indices, self.positions, strict=True)
        ]


def unpack_snapshot(
    options: PoolOptions, library: Library, request: protocol.Load
) -> tuple[list[CardProgram], list[dict[str, Any]]]:
    """The cards that its games need, and what to stage for each env."""
    snapshot = snapshots.decode(request.snapshot)
    cards, count = snapshots.check_fit(snapshot, options, library), len(snapshot.games)
    picks = range(count) if request.picks is None else request.picks
    if len(picks) != len(request.envs) or not all(0 <= pick < count for pick in picks):
        raise UsageError(f"the snapshot holds {count:,} games, and {len(request.envs):,} envs are named")
    entries = [
        {"env": env, "saved": snapshot.games[pick]} for env, pick in zip(request.envs, picks, strict=True)
    ]
    return [library.program(card) for card in cards], entries


def unpack_openings(
    library: Library, request: protocol.Begin
) -> tuple[list[CardProgram], list[dict[str, Any]]]:
    """As `unpack_snapshot`, for the envs from 0 on."""
    if len(request.openings) != len(request.cards):
        raise UsageError("each opening must have its cards")
    cards: dict[Card, None] = {}
    for opening, numbers in zip(request.openings, request.cards, strict=True):
        cards |= dict.fromkeys(library.identify(sorted(opening.card_ids()), numbers, "the replay"))
    entries = [
        {"env": env, "decks": opening.decks, "position": opening.position}
        for env, opening in enumerate(request.openings)
    ]
    return [library.program(card) for card in cards], entries
