"""Positions as users write them, turned into the engine's form."""

import random
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from weiss_client._shared import episodes
from weiss_client._shared.episodes import DECK_SIZE
from weiss_client._shared.errors import DeckError, UsageError
from weiss_client._shared.inputs import convert

from ..cards import Card, Library
from .hidden_cards import Lists, fill_in, has_hidden_cards


class CardEntry(Struct, forbid_unknown_fields=True):
    """A card that may be face down: in the level zone or memory, or a marker."""

    card: str
    face_down: bool


class Character(Struct, forbid_unknown_fields=True):
    card: str
    state: Literal["stand", "rest", "reverse"] = "stand"
    markers: list[str | CardEntry] = []


class Player(Struct, forbid_unknown_fields=True):
    deck: list[str] = []
    hand: list[str] = []
    stage: Annotated[list[str | Character | None], Meta(max_length=5)] = []
    clock: list[str] = []
    level: list[str | CardEntry] = []
    stock: list[str] = []
    waiting_room: list[str] = []
    memory: list[str | CardEntry] = []
    climax: Annotated[list[str], Meta(max_length=1)] = []


class Position(Struct, forbid_unknown_fields=True):
    players: Annotated[list[Player], Meta(min_length=2, max_length=2)]
    turn: Annotated[int, Meta(ge=1, le=30_000)] = 3
    turn_player: Literal[0, 1] = 0
    phase: Literal["mulligan", "stand", "draw", "clock", "main", "climax", "attack", "encore", "end"] = "main"


def _only(kind: type[Struct], given: Any) -> Any:
    return (
        {key: given[key] for key in kind.__struct_fields__ if key in given}
        if isinstance(given, dict)
        else given
    )


def _from_view(library: Library, view: dict[str, Any], label: str, lists: Lists | None) -> Any:
    """A view without the keys that only describe the game, and with its hidden cards filled in."""
    players = view.get("players")
    if not (isinstance(players, list) and all(isinstance(player, dict) for player in players)):
        return view
    if any(player.get("resolution") or player.get("covered") for player in players):
        raise UsageError(f"{label} is a view taken while cards were resolving, which a position cannot hold")
    if any(map(has_hidden_cards, players)):
        if not lists:
            raise UsageError(
                f"{label} is a view with hidden cards; give both deck lists as this reset's `decks`, or take "
                'the view from a pool with visibility="full"'
            )
        draws = random.Random(lists.seed)
        for seat, (player, deck) in enumerate(zip(players, lists.decks, strict=False)):
            fill_in(library, player, deck, draws, f"{label}: players[{seat}]")
    trimmed = [_only(Player, player) for player in players]
    for player in trimmed:
        if isinstance(player.get("stage"), list):
            player["stage"] = [_only(Character, character) for character in player["stage"]]
    return _only(Position, view) | {"players": trimmed}


def resolve_position(
    library: Library, given: object, label: str, lists: Lists | None = None
) -> tuple[episodes.Position, set[Card]]:
    if isinstance(given, dict) and "legal_actions" in given:
        given = _from_view(library, given, label, lists)
    position = convert(given, Position, label)
    first, second = sides = [_Side(library, f"{label}: players[{seat}]") for seat in range(2)]
    for side, player in zip(sides, position.players, strict=True):
        side.lay_out(player)
    cards = (first.placements, second.placements)
    return episodes.Position(
        position.turn, position.turn_player, position.phase, cards
    ), first.cards | second.cards


class _Side:
    def __init__(self, library: Library, label: str) -> None:
        self.library, self.label = library, label
        self.placements: list[episodes.Placement] = []
        self.cards: set[Card] = set()

    def lay_out(self, player: Player) -> None:
        for zone in Player.__struct_fields__:
            if zone != "stage":
                pile = getattr(player, zone)
                for entry in reversed(pile) if zone == "deck" else pile:
                    self._place(entry, zone)
        for slot, occupant in enumerate(player.stage):
            if occupant is not None:
                character = Character(occupant) if isinstance(occupant, str) else occupant
                self._place(character.card, "stage", slot, character.state)
                for marker in character.markers:
                    self._place(marker, "markers", slot)

    def _place(self, entry: str | CardEntry, zone: str, slot: int = 0, state: str = "stand") -> None:
        given = CardEntry(entry, zone == "markers") if isinstance(entry, str) else entry
        try:
            card = self.library.find(given.card)
            self.library.program(card)
        except DeckError as error:
            raise DeckError(f"{self.label}.{zone}: {error}") from None
        if (kind := {"stage": "character", "climax": "climax"}.get(zone, card.kind)) != card.kind:
            raise DeckError(f"{self.label}.{zone}: {card.number} is not a {kind}")
        if len(self.placements) == DECK_SIZE:
            raise DeckError(f"{self.label} has more than {DECK_SIZE} cards")
        self.placements.append(episodes.Placement(card.id, zone, slot, state, given.face_down))
        self.cards.add(card)
