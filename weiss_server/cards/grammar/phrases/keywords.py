"""Labels, and the keywords that stand for a whole ability."""

from ... import program as p
from ..build import CHARACTER, ONE, THIS, any_filter, level_of, where
from ..parser import Phrase, rule, same, series, words
from ..scope import Scope, Unreadable, require
from .changes import flags
from .costs import Costs
from .destinations import ALL_SLOTS
from .quantities import few

_CHARACTERS_IN_HAND = where(p.Pile("you", "hand"), CHARACTER)
_LABELS = ("accelerate", "assist", "brainstorm", "change", "experience", "fusion", "memory", "resonate")
words("label", {label: label for label in _LABELS})
words("label", {"@cxcombo": "cx_combo", "[@clock] alarm": "alarm"})


@rule("labels", "<label> [<labels:_>]")
def labels(scope: Scope, label: p.Keyword, _: None = None) -> None:
    scope.keywords.insert(0, label)


def _at_level(level: int) -> p.Condition:
    return p.Compare(level_of("you"), "at_least", p.Number(level))


@rule("cont", "great performance [.]")
def great_performance(scope: Scope) -> p.Body:
    scope.keywords.append("great_performance")
    return p.Cont((p.Clause(THIS, flags("great_performance")),))


@rule("cont", "@link <quoted:_> [.]")
def link(_: str) -> p.Body:
    """A Link only names a group of cards (10.16), and text that asks for one is unsupported."""
    return p.Cont(())


@rule("feature", "“ @auto encore <~cost> ”")
def has_encore(cost: Phrase) -> p.Filter:
    match cost.read(Scope()):
        case (p.MoveCost(cards, 1, p.ToTop("waiting_room"), reveal=False),) if cards == _CHARACTERS_IN_HAND:
            return p.CharacterEncore()
    raise Unreadable("no card is tested for that Encore")


@rule("auto", "encore <cost> [.]")
def encore(scope: Scope, cost: Costs) -> p.Body:
    scope.keywords.append("encore")
    return p.Encore(cost)


series("partners", "name", "[/|or]")


@rule("auto", "bond / <partners> <cost> [.]")
def bond(scope: Scope, partners: tuple[p.Filter, ...], cost: Costs) -> p.Body:
    scope.keywords.append("bond")
    partner = scope.variable()
    fetch = (
        p.Choose(where(p.Pile("you", "waiting_room"), any_filter(*partners)), ONE, partner.index),
        p.Move(partner, p.ToTop("hand")),
    )
    from_hand = p.Trigger("placed", subject=p.IsThis(), from_zone="hand", to_zone="stage")
    played = p.Trigger("placed", subject=p.IsThis(), from_zone="waiting_room", to_zone="stage", by="play")
    return p.Auto((from_hand, played), (p.Pay(cost), p.If(p.Done(), fetch)))


@rule("auto", "sunder / <name> <cost> [.]")
def sunder(scope: Scope, name: p.Filter, cost: Costs) -> p.Body:
    scope.keywords.append("sunder")
    marker, placed = scope.variable(), scope.variable()
    beneath = p.ToMarker(placed, face_up=True)
    part = (
        p.Choose(where(p.Markers(THIS), name), ONE, marker.index),
        p.Move(marker, p.ToStage(p.SlotsAmong(ALL_SLOTS)), placed.index),
        p.Move(p.Markers(THIS), beneath),
        p.Move(THIS, beneath),
    )
    return p.Auto((p.Trigger("attack_ends", subject=p.IsThis()),), (p.Pay(cost), p.If(p.Done(), part)))


@rule("auto", "[@clock] shift [,] level <digits> [.]")
def shift(scope: Scope, digits: int) -> p.Body:
    if scope.color is None:
        raise Unreadable("a granted Shift has no fixed colour")
    scope.keywords.append("shift")
    scope.works_in("clock")
    card = scope.variable()
    swap = (
        p.Choose(where(p.Pile("you", "hand"), p.IsColor(scope.color)), ONE, card.index),
        p.Exchange(THIS, card),
    )
    return p.Auto((p.Trigger("begins", "you", phase="main"),), (p.If(_at_level(digits), (p.May(swap),)),))


@rule("act", "@counter backup <number:power> [,] level <digits:level> <cost> [<~definition:_>] [.]")
def backup(scope: Scope, power: p.Quantity, level: int, cost: Costs, _: object = None) -> p.Body:
    require(scope.zones == ("hand",), "Backup's cost does not use this card from the hand")
    scope.keywords.append("backup")
    boost = p.Modify(where(p.Defender(), p.Master("you")), (p.AddPower(power),), "end_of_turn")
    return p.Act(cost, (boost,), counter=True, condition=_at_level(level))


@rule(
    "deck_limit",
    "you (can|may) put (any number of|up to <digits>) cards with the same card name as this card "
    "[and [cards named] <name>] (in|into) your deck",
)
def deck_limit(digits: int | None = None, name: p.Filter | None = None) -> p.Body:
    return p.DeckLimit(None if digits is None else few(digits), (name,) if name else ())


same("cont", "<deck_limit:it> [.]")
