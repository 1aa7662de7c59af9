"""Triggers on a card that turns, changes position, or goes between zones other than the stage."""

from msgspec.structs import replace

from ... import program as p
from ..parser import rule, words
from ..scope import Referent, Scope, require
from .nouns import Noun
from .sorts import Sort
from .triggers import IS_THIS, Actor, Triggers, some_card, when_card

#: The zones whose cards no other trigger watches as they arrive.
_ENDS: tuple[p.Zone, ...] = ("waiting_room", "hand", "clock")
#: The rules move cards out of a deck or a clock without announcing them, and those of a stock are hidden.
_STARTS: tuple[p.Zone, ...] = ("hand", "waiting_room", "climax", "memory", "markers")


@rule("deed", "becomes <state:after> [from <state:before>]")
def turns(after: p.State, before: p.State | None = None) -> Triggers:
    require(after not in ("reverse", before), "it is no change to standing or resting")
    return (p.Trigger("turned", from_state=before, to_state=after),)


words("deed", {"moves to another stage position": (p.Trigger("repositioned"),)})
rule("trigger", "when <player> (draw|draws) a card")(lambda player: (p.Trigger("drew", player),))


@rule("deed", "is (put into|returned to) [<whose>|the] <zone> from <origin>")
def goes(zone: p.Zone, origin: p.Zone, text: str, whose: p.Who | None = None) -> Triggers:
    require(zone in _ENDS and origin in _STARTS and zone != origin, "that move is not watched")
    require(whose != "opponent" or "from your" not in text, "the card has two masters")
    return (p.Trigger("moved", whose, from_zone=origin, to_zone=zone),)


@rule("trigger", "when <actor> is put underneath this card as a marker")
def when_put_underneath(scope: Scope, actor: Actor) -> Triggers:
    require(actor.who == "you", "the marker is not yours")
    origin: p.Zone | None = "stage" if actor.character else None
    return when_card(
        scope, actor, ((p.Trigger("moved", from_zone=origin, to_zone="markers", host=IS_THIS),),)
    )


words(
    "by_own_effect",
    {"due to (respective | the respective player's) card effects": True},
)


@rule(
    "trigger",
    "when your <sort> or your opponent's <sort:theirs> <deed> [<by_own_effect>]",
    "when your or your opponent's <sort> <deed> <by_own_effect>",
)
def when_either_players(
    scope: Scope, sort: Sort, deed: Triggers, theirs: Sort | None = None, by_own_effect: bool = False
) -> Triggers:
    """The text goes on to call the card's master "that player"."""
    require(theirs in (None, sort), "the players' cards are of two sorts")
    require(
        all(part.event in ("moved", "placed") and not part.other for part in deed), "no effect is its cause"
    )
    triggers: list[p.Trigger] = []
    for who in ("you", "opponent"):
        caused = tuple(replace(part, other=p.Master(who) if by_own_effect else None) for part in deed)
        triggers += when_card(scope, some_card(Noun(sort.test, sort.character), who), (caused,))
    del scope.mentioned[-1]
    scope.mentioned[-1].who = None
    return tuple(triggers)


@rule(
    "trigger",
    "when your <sort> or your opponent's <sort:theirs> in the clock is put into the waiting room "
    "<by_own_effect>",
)
def when_either_heals(scope: Scope, sort: Sort, theirs: Sort, by_own_effect: bool) -> Triggers:
    heal = p.Trigger("moved", from_zone="clock", to_zone="waiting_room")
    return when_either_players(scope, sort, (heal,), theirs, by_own_effect)


@rule("single", "the character placed on the stage")
def the_one_placed(scope: Scope) -> Referent:
    require({trigger.event for trigger in scope.triggers} == {"placed"}, "no character was placed")
    return scope.recall(lambda referent: (referent.cards, referent.zone) == (p.Subject(), "stage"))
