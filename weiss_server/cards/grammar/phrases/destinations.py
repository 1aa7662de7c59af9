"""Where cards go."""

from typing import NamedTuple

from ... import program as p
from ..build import THIS
from ..parser import rule, same, words
from ..scope import Referent, Scope, require
from .nouns import Location
from .pronouns import the_one_moved

ALL_SLOTS = p.CENTER_STAGE + p.BACK_STAGE


class Destination(NamedTuple):
    """With no `who`, the owner's zone. With no `place`, the card's own previous slot."""

    who: p.Who | None
    zone: p.Zone
    place: p.Place | None
    text: str
    state: p.State = "stand"
    defends: bool = False

    def for_cards(self, owner: p.Who | None, cards: p.Cards | None = None) -> p.Place:
        require(self.who in (None, owner), "a card would go to a zone that is not its owner's")
        if self.place:
            require(not isinstance(self.place, p.ToMarker) or self.place.under != cards, "it is under itself")
            return self.place
        require(cards, "the cards had no previous position")
        return p.ToStage(p.SlotOf(cards or THIS), self.state)


@rule(
    "destination",
    "(into|in|to) [<whose>|its owner's|the] <zone> [in any order]",
    "in any order (into|in) <whose> <zone>",
)
def into_zone(zone: p.Zone, text: str, whose: p.Who | None = None) -> Destination:
    return Destination(whose, zone, p.ToDeck() if zone == "deck" else p.ToTop(zone), text)


@rule("destination", "on <whose> climax area")
def onto_climax_area(whose: p.Who, text: str) -> Destination:
    return into_zone("climax", text, whose)


@rule(
    "destination",
    "(on|at|to|into) [the] <end> of <whose> <zone> [in any order]",
    "in any order (on|at) the <end> of <whose> <zone>",
)
def onto_pile(end: bool, whose: p.Who, zone: p.Zone, text: str) -> Destination:
    require(zone in ("deck", "clock", "stock"), "that zone has no top")
    return Destination(whose, zone, p.ToBottom(zone) if end else p.ToTop(zone), text)


@rule("destination", "face down (into|in) <whose> <zone>", "into <whose> <zone> face down")
def face_down(whose: p.Who, zone: p.Zone, text: str) -> Destination:
    require(zone in ("level", "memory"), "that zone holds no face-down cards")
    return Destination(whose, zone, p.ToFaceDown(zone), text)


class Position(NamedTuple):
    who: p.Who | None
    slots: p.Slots


@rule("position", "(any|separate) position (of|on) <whose> (stage|<row>)", "(any|separate) stage position")
@rule("position", "(any|separate) position (of|on) the stage")
def any_position(whose: p.Who | None = None, row: tuple[int, ...] = ALL_SLOTS) -> Position:
    return Position(whose, p.SlotsAmong(row))


@rule(
    "position",
    "the [stage] position [that] this card (was|is) (on|in)",
    "this card's [previous] stage position",
)
def position_of_this() -> Position:
    return Position("you", p.SlotOf(THIS))


@rule("position", "the <side> position of <whose> center stage")
def named_position(side: int, whose: p.Who) -> Position:
    return Position(whose, p.SlotsAmong((p.CENTER_STAGE[side],)))


@rule(
    "position",
    "the [stage] position [that] (that (character|card)|<whose> character|the character in battle) was "
    "(on|in)",
)
def position_of_that(scope: Scope, whose: p.Who | None = None) -> Position:
    left = {r.cards: r.who for r in scope.mentioned if r.was_on_stage and r.zone != "stage" and not r.plural}
    require(len(left) == 1, "no one character has left the stage")
    cards, who = left.popitem()
    require(whose in (None, who), "the character is another player's")
    return Position(who, p.SlotOf(cards))


@rule("position", "the [stage] position [that] the character <location> was (on|in)")
def position_of_moved(scope: Scope, location: Location) -> Position:
    moved = the_one_moved(scope, location)
    require(moved.was_on_stage, "the character was not on the stage")
    return Position(moved.who, p.SlotOf(moved.cards))


@rule(
    "position",
    "the [stage] position [that] the character put into (your|the) <zone> by this ability's cost was (on|in)",
)
def position_of_paid(scope: Scope, zone: p.Zone) -> Position:
    paid = [part for part in scope.paid if part.was_on_stage]
    require([(part.zone, part.plural) for part in paid] == [(zone, False)], "no one character paid the cost")
    return Position("you", p.SlotOf(paid[0].cards))


same("position", "<opening:it>")


@rule("opening", "(a|another|separate) (open|empty) [stage] position (of|on|in) <whose> (stage|<row>)")
@rule("position", "a open stage position")
def open_position(whose: p.Who | None = None, row: tuple[int, ...] = ALL_SLOTS) -> Position:
    return Position(whose, p.SlotsAmong(row, open=True))


@rule("opening", "the open <side> position of <whose> center stage")
def open_side(side: int, whose: p.Who) -> Position:
    return Position(whose, p.SlotsAmong((p.CENTER_STAGE[side],), open=True))


@rule(
    "opening",
    "a open position of your center stage with a [opponent] character facing "
    "(this card|it|that card|that stage position)",
)
def open_and_faced() -> Position:
    return Position("you", p.SlotsFacing(p.Pile("opponent", "stage")))


words("opening", {"the stage position facing this card": Position("opponent", p.SlotsFacing(THIS))})
words("defending", {"as the defending character": True})


@rule("destination", "(on|in) <position> [as <state>] [<defending>]")
def onto_stage(
    position: Position, text: str, state: p.State = "stand", defending: bool = False
) -> Destination:
    require(
        not isinstance(position.slots, p.SlotsFacing), "only a move on the stage looks for such a position"
    )
    return Destination(position.who, "stage", p.ToStage(position.slots, state), text, defends=defending)


@rule(
    "destination",
    "(to|in|on) its previous [stage] position [as <state>]",
    "on the stage position [that] it was on [as <state>]",
)
def previous_position(text: str, state: p.State = "stand") -> Destination:
    return Destination(None, "stage", None, text, state)


words("face", {"face up": True, "face down": False})
words("host", {"this card": Referent(THIS, "you", None)})
same("host", "<that_name:it>", "<the_chosen:it>")


@rule("host", "that (character|card)", "that chosen character on the stage")
def that_host(scope: Scope) -> Referent:
    """Only a character on the stage has markers."""
    host = scope.recall(lambda referent: referent.character and referent.zone == "stage")
    require(not host.plural, "markers go underneath several characters")
    return host


@rule(
    "destination",
    "[<face>] underneath <host> as [a] marker [in any order]",
    "[<face>] (in any order underneath <host> | underneath <host> in any order) as [a] marker",
    "underneath <host> <face> [in any order] as [a] marker",
)
def as_marker(host: Referent, text: str, face: bool = False) -> Destination:
    require(host.who, "the marker's owner is not known")
    return Destination(host.who, "markers", p.ToMarker(host.on_stage(), face), text)


@rule("destinations", "<destination:first> or [(put|return) it] <destination:second>")
def either_destination(first: Destination, second: Destination) -> tuple[Destination, ...]:
    return first, second


@rule("destinations", "into <whose:first> <zone:one> or <whose:second> <zone:other>")
def either_zone(first: p.Who, one: p.Zone, second: p.Who, other: p.Zone) -> tuple[Destination, ...]:
    return tuple(
        into_zone(zone, f"into the {zone.replace('_', ' ')}", who)
        for who, zone in ((first, one), (second, other))
    )


@rule("destinations", "(on|at) [the] top or [at|on] [the] bottom of <whose> <zone> [or <destination>]")
def top_or_bottom(
    whose: p.Who, zone: p.Zone, destination: Destination | None = None
) -> tuple[Destination, ...]:
    return (
        onto_pile(False, whose, zone, f"on the top of the {zone}"),
        onto_pile(True, whose, zone, f"at the bottom of the {zone}"),
        *([destination] if destination else []),
    )
