"""What can be paid in place of a part of a cost (8.10). The commonest cases are flags."""

from ... import program as p
from ..build import THIS, all_filters
from ..parser import rule, words
from ..scope import Scope, require
from .changes import Clauses, flags
from .quantities import few
from .sorts import Sort

_CHARACTERS = "(a character|your characters|1 of your characters)"
words("payable", {f"the @act cost for {_CHARACTERS} in your hand or [in your] stage": "marker_pays_act"})
_PAYABLE: dict[str, p.Flag] = {"Encore": "marker_pays_encore", "Change": "marker_pays_change"}


@rule("payable", f"the <quoted> cost for {_CHARACTERS}")
def keyword_cost(quoted: str) -> p.Flag:
    require(quoted in _PAYABLE, "that keyword's cost cannot be replaced")
    return _PAYABLE[quoted]


@rule(
    "claim",
    "if you would pay <payable>, you may put (1|a) marker from underneath this card into your waiting room "
    "instead of (1|a) card from your stock",
)
def marker_for_stock(payable: p.Flag) -> Clauses:
    return (p.Clause(THIS, flags(payable)),)


rule("cost_of", "the @act cost for your <name>")(
    lambda name: p.CostOf(all_filters(name, p.InZone("stage")), "act")
)
rule("cost_of", "the cost for the @auto of <name>")(lambda name: p.CostOf(name, "auto"))
rule("cost_of", "the @cxcombo cost for your <name>")(lambda name: p.CostOf(name, keyword="cx_combo"))


@rule("cost_of", "the cost for [a] <sorts> in your hand")
def cost_of_playing(sorts: Sort) -> p.CostOf:
    return p.CostOf(all_filters(sorts.test, p.InZone("hand")), "play")


@rule(
    "replacement",
    "if you would pay <cost_of>, you may put (a|<digits>) markers from underneath this card into your "
    "waiting room instead of (1|a) card from your stock",
)
def markers_pay(scope: Scope, cost_of: p.CostOf, digits: int = 1) -> p.Replacement:
    require(not scope.zones, "only a character on the stage has markers")
    return p.MarkersPay(cost_of, few(digits))


@rule(
    "replacement",
    "if you would pay <cost_of>, you may put this card from your hand into your waiting room "
    "instead of <digits> cards from your hand",
)
def discard_pays(scope: Scope, cost_of: p.CostOf, digits: int) -> p.Replacement:
    require(cost_of.kind != "play", "playing a card costs only stock")
    scope.works_in("hand")
    return p.DiscardPays(cost_of, few(digits))
