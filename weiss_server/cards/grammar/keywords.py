"""Labels, and the keywords that stand for a whole ability."""

from .. import program as p
from .build import ONE, THIS, any_filter, level_of, where
from .changes import flags
from .parser import rule, series, words
from .scope import Scope, require

Costs = tuple[p.Cost, ...]

_LABELS = ("accelerate", "assist", "brainstorm", "change", "experience", "memory", "resonate")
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
    played = p.Trigger("placed", subject=p.IsThis(), from_zone="hand", to_zone="stage")
    return p.Auto((played,), (p.Pay(cost), p.If(p.Done(), fetch)))


@rule("auto", "[@clock] shift [,] level <digits> [.]")
def shift(scope: Scope, digits: int) -> p.Body:
    scope.keywords.append("shift")
    scope.works_in("clock")
    card = scope.variable()
    swap = (
        p.Choose(where(p.Pile("you", "hand"), p.IsColor(scope.color)), ONE, card.index),
        p.Exchange(THIS, card),
    )
    return p.Auto((p.Trigger("begins", "you", phase="main"),), (p.If(_at_level(digits), (p.May(swap),)),))


@rule("act", "@counter backup <digits:power> [,] level <digits:level> <cost> [.]")
def backup(scope: Scope, power: int, level: int, cost: Costs) -> p.Body:
    require(scope.zones == ("hand",), "Backup's cost does not use this card from the hand")
    scope.keywords.append("backup")
    boost = p.Modify(where(p.Defender(), p.Master("you")), (p.AddPower(p.Number(power)),), "end_of_turn")
    return p.Act(cost, (boost,), counter=True, condition=_at_level(level))
