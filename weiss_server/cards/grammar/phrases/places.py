"""Zones, parts of the stage, and the ends of piles."""

from typing import NamedTuple

from ... import program as p
from ..build import ONE, THIS
from ..parser import rule, words
from ..scope import FalseStart, Scope, require
from .quantities import Amount

words("state", {f"@{state}": state for state in p.STATES})
words("icon", {f"@{icon}": icon for icon in p.ICONS})
words("zone", {zone: zone for zone in ("deck", "hand", "clock", "level", "stock", "memory")})
words(
    "zone",
    {"waiting room": "waiting_room", "climax (area|zone)": "climax", "level (zone|area)": "level"},
)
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


@rule("area", "the waiting room")
def own_waiting_room(scope: Scope) -> Area:
    """It is that of whichever player the sentence is about."""
    return Area(scope.they if scope.they == scope.agent else None, "waiting_room")


words("area", {"the climax area": Area(None, "climax")})


@rule("area", "(<whose>|the) (stage|<row>)", "stage")
def stage(whose: p.Who | None = None, row: tuple[int, ...] = ()) -> Area:
    return Area(whose, "stage", row)


words("side", {"left": 0, "middle": 1, "right": -1})


@rule("area", "the <side> position of (<whose>|the) <row>")
def one_position(side: int, row: tuple[int, ...], whose: p.Who | None = None) -> Area:
    require(side != 1 or row == p.CENTER_STAGE, "the back stage has no middle")
    return Area(whose, "stage", (row[side],))


@rule("area", "the left or right position of <whose> center stage")
def either_wing(whose: p.Who) -> Area:
    return Area(whose, "stage", (p.CENTER_STAGE[0], p.CENTER_STAGE[-1]))


rule("area", "<whose> center stage except the middle position")(either_wing)


class PileEnd(NamedTuple):
    """Cards counted from the top or bottom of a pile."""

    who: p.Who
    zone: p.Zone
    bottom: bool
    amount: Amount

    def cards(self) -> p.Cards:
        require(not self.amount.up_to, "it does not say how many cards")
        return (p.Bottom if self.bottom else p.Top)(self.who, self.zone, self.amount.number)


words("end", {"top": False, "bottom": True})


@rule(
    "pile_end",
    "the <end> [<number>] cards (of|from) <whose> <zone>",
    "<amount> cards from [the] <end> of <whose> <zone>",
)
def pile_end(
    end: bool, whose: p.Who, zone: p.Zone, number: p.Quantity = ONE, amount: Amount | None = None
) -> PileEnd:
    require(zone in ("deck", "clock", "stock"), "that zone has no top")
    return PileEnd(whose, zone, end, amount or Amount(number))


@rule("pile_end", "the top [<number>] cards (of|from) [the] <zone>")
def own_pile_end(scope: Scope, zone: p.Zone, number: p.Quantity = ONE) -> PileEnd:
    require(scope.that_player == scope.agent, "it does not say whose the cards are", FalseStart)
    return pile_end(False, scope.agent, zone, number)


@rule("pile_end", "the same number of cards as <quantity> from [the] <end> of <whose> <zone>")
def as_many_from_pile(quantity: p.Quantity, end: bool, whose: p.Who, zone: p.Zone) -> PileEnd:
    return pile_end(end, whose, zone, quantity)


@rule("pile_end", "all cards in <whose> deck except the bottom [<digits>] cards")
def all_but_the_bottom(whose: p.Who, digits: int = 1) -> PileEnd:
    return pile_end(False, whose, "deck", p.Sum((p.Count(p.Pile(whose, "deck")), p.Number(-digits))))


@rule("this_in_zone", "this card (in|from) your <zone>")
def this_in_zone(scope: Scope, zone: p.Zone) -> p.Cards:
    scope.works_in(zone)
    return p.Where(THIS, p.InZone(zone))
