"""Players, zones, parts of the stage, the ends of piles, and where cards go."""

from typing import NamedTuple

from .. import program as p
from .build import ONE, THIS
from .parser import rule, same, words
from .quantities import Amount
from .scope import Referent, Scope, require

# Card text says "their" only of the opponent.
words("whose", {"your": "you", "your opponent's": "opponent", "their": "opponent"})
words("player", {"you": "you", "your opponent": "opponent"})
words("state", {f"@{state}": state for state in p.STATES})
words("icon", {f"@{icon}": icon for icon in p.ICONS})
words("zone", {zone: zone for zone in ("deck", "hand", "clock", "level", "stock", "memory")})
words("zone", {"waiting room": "waiting_room", "climax area": "climax", "level zone": "level"})
words("row", {"center stage": p.CENTER_STAGE, "back stage": p.BACK_STAGE})


class Area(NamedTuple):
    who: p.Who | None
    zone: p.Zone
    slots: tuple[int, ...] = ()

    def filters(self) -> tuple[p.Filter, ...]:
        return (p.InSlot(self.slots),) if self.slots else ()


@rule("area", "<whose> <zone>")
def whole_zone(whose: p.Who, zone: p.Zone) -> Area:
    return Area(whose, zone)


@rule("area", "(<whose>|the) (stage|<row>)")
def stage(whose: p.Who | None = None, row: tuple[int, ...] = ()) -> Area:
    return Area(whose, "stage", row)


@rule("area", "the middle position of (<whose>|the) center stage")
def middle(whose: p.Who | None = None) -> Area:
    return Area(whose, "stage", p.MIDDLE)


class PileEnd(NamedTuple):
    """Cards counted from the top or bottom of a pile."""

    who: p.Who
    zone: p.Zone
    bottom: bool
    amount: Amount


words("end", {"top": False, "bottom": True})


@rule(
    "pile_end",
    "the <end> [<number>] cards of <whose> <zone>",
    "<amount> cards from [the] <end> of <whose> <zone>",
)
def pile_end(
    end: bool, whose: p.Who, zone: p.Zone, number: p.Quantity = ONE, amount: Amount | None = None
) -> PileEnd:
    require(zone in ("deck", "clock", "stock"), "that zone has no top")
    return PileEnd(whose, zone, end, amount or Amount(number))


class Destination(NamedTuple):
    """With no `who`, the owner's zone. With no `place`, the card's own previous slot."""

    who: p.Who | None
    zone: p.Zone
    place: p.Place | None
    text: str
    state: p.State = "stand"

    def for_cards(self, owner: p.Who | None, cards: p.Cards | None = None) -> p.Place:
        require(self.who in (None, owner), "a card would go to a zone that is not its owner's")
        if self.place:
            require(not isinstance(self.place, p.ToMarker) or self.place.under != cards, "it is under itself")
            return self.place
        require(cards, "the cards had no previous position")
        return p.ToStage(p.SlotOf(cards or THIS), self.state)


@rule("destination", "(into|in|to) (<whose>|its owner's) <zone> [in any order]")
def into_zone(zone: p.Zone, text: str, whose: p.Who | None = None) -> Destination:
    require(zone != "climax", "a climax is put into play")
    return Destination(whose, zone, p.ToDeck() if zone == "deck" else p.ToTop(zone), text)


@rule("destination", "(on|at|to) [the] <end> of <whose> <zone> [in any order]")
def onto_pile(end: bool, whose: p.Who, zone: p.Zone, text: str) -> Destination:
    require(zone in ("deck", "clock", "stock"), "that zone has no top")
    return Destination(whose, zone, p.ToBottom(zone) if end else p.ToTop(zone), text)


@rule("destination", "face down (into|in) <whose> <zone>")
def face_down(whose: p.Who, zone: p.Zone, text: str) -> Destination:
    require(zone in ("level", "memory"), "that zone holds no face-down cards")
    return Destination(whose, zone, p.ToFaceDown(zone), text)


@rule("destination", "(on|in) (any|separate) position (of|on) <whose> (stage|<row>) [as <state>]")
def any_position(
    whose: p.Who, text: str, row: tuple[int, ...] = p.CENTER_STAGE + p.BACK_STAGE, state: p.State = "stand"
) -> Destination:
    return Destination(whose, "stage", p.ToStage(p.SlotsAmong(row), state), text)


@rule("destination", "(on|in) the stage position [that] this card was (on|in) [as <state>]")
def in_place_of_this(text: str, state: p.State = "stand") -> Destination:
    return Destination("you", "stage", p.ToStage(p.SlotOf(THIS), state), text)


@rule("destination", "to its previous stage position [as <state>]")
def previous_position(text: str, state: p.State = "stand") -> Destination:
    return Destination(None, "stage", None, text, state)


words("face", {"face up": True, "face down": False})
words("host", {"this card": Referent(THIS, "you", None)})
same("host", "<that_character:it>")


@rule("destination", "[<face>] underneath <host> as [a] marker [in any order]")
def as_marker(host: Referent, text: str, face: bool = False) -> Destination:
    require(host.who, "the marker's owner is not known")
    return Destination(host.who, "markers", p.ToMarker(host.on_stage(), face), text)


@rule("destinations", "<destination:first> or <destination:second>")
def either_destination(first: Destination, second: Destination) -> tuple[Destination, ...]:
    return first, second


@rule("destinations", "on [the] top or [at|on] [the] bottom of <whose> deck")
def top_or_bottom(whose: p.Who) -> tuple[Destination, ...]:
    return (
        Destination(whose, "deck", p.ToTop("deck"), "on the top of the deck"),
        Destination(whose, "deck", p.ToBottom("deck"), "at the bottom of the deck"),
    )


class Opening(NamedTuple):
    who: p.Who
    slots: p.Slots


@rule("opening", "(a|another) open position (of|on|in) <whose> (stage|<row>)")
def open_position(whose: p.Who, row: tuple[int, ...] = p.CENTER_STAGE + p.BACK_STAGE) -> Opening:
    return Opening(whose, p.SlotsAmong(row, open=True))


@rule("opening", "the open middle position of <whose> center stage")
def open_middle(whose: p.Who) -> Opening:
    return Opening(whose, p.SlotsAmong(p.MIDDLE, open=True))


@rule("opening", "a open position of your center stage with a character facing (this card|it)")
def open_and_faced() -> Opening:
    return Opening("you", p.SlotsFacing(p.Pile("opponent", "stage")))


@rule("this_in_zone", "this card (in|from) your <zone>")
def this_in_zone(scope: Scope, zone: p.Zone) -> p.Cards:
    scope.works_in(zone)
    return p.Where(THIS, p.InZone(zone))
