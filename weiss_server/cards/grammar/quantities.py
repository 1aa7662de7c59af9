"""Numbers, comparisons, and "X is equal to"."""

from typing import TYPE_CHECKING, NamedTuple

from .. import program as p
from .build import ONE, level_of, times
from .parser import rule, same, words
from .scope import Referent, Scope, Unreadable, require

if TYPE_CHECKING:
    from .nouns import Noun

words("stat", {stat: stat for stat in p.STATS})


@rule("number", "<digits>")
def literal(digits: int) -> p.Quantity:
    return p.Number(digits)


@rule("number", "x")
def x(scope: Scope) -> p.Quantity:
    """The definition comes later in the text, but its pronouns mean what they mean here."""
    definition, scope.definition = scope.definition, None
    if definition is None:
        raise Unreadable("X is not defined once and used once")
    mentioned = len(scope.mentioned)
    scope.defining = True
    value: p.Quantity = definition(scope)
    scope.defining = False
    del scope.mentioned[mentioned:]
    return value


class Amount(NamedTuple):
    number: p.Quantity
    up_to: bool = False


words("amount", {"a": Amount(ONE)})
rule("amount", "<number>")(lambda number: Amount(number))
rule("amount", "up to <number>")(lambda number: Amount(number, up_to=True))


class Bound(NamedTuple):
    comparison: p.Comparison
    value: p.Quantity


words("or_beyond", {"or (more|higher|greater)": "at_least", "or (less|lower|fewer)": "at_most"})
words(
    "than",
    {
        "(higher|greater|more) than": "more",
        "(lower|less) than": "less",
        "equal to or (lower|less) than | (lower|less) than or equal to": "at_most",
        "equal to or (higher|greater) than | (higher|greater) than or equal to": "at_least",
        "equal to": "equal",
    },
)
rule("range", "<number> <or_beyond>")(lambda number, or_beyond: Bound(or_beyond, number))
same("bound", "<range:it>")
rule("bound", "<number>")(lambda number: Bound("equal", number))
rule("bound", "<than> <quantity>")(lambda than, quantity: Bound(than, quantity))


@rule("tally", "<whose> level")
def player_level(whose: p.Who) -> p.Quantity:
    return level_of(whose)


@rule("tally", "the [total] number of <owned>")
def number_of(owned: "Noun") -> p.Quantity:
    return p.Count(owned.cards())


@rule("tally", "the total <stat> of [the] <owned>")
def total_of(stat: p.Stat, owned: "Noun") -> p.Quantity:
    return p.Total(stat, owned.cards())


@rule("tally", "the total <stat> of <those>")
def total_of_those(stat: p.Stat, those: Referent) -> p.Quantity:
    return p.Total(stat, those.cards)


@rule("card_stat", "the <stat> of <single>", "<single>'s <stat>")
def card_stat(stat: p.Stat, single: Referent) -> p.Total:
    return p.Total(stat, single.cards)


same("measure", "<tally:it>", "<card_stat:it>")
same("quantity", "<measure:it>")


@rule("quantity", "<measure> (×|x|multiplied by) <digits>", "<digits> (×|multiplied by) <measure>")
def multiple(measure: p.Quantity, digits: int) -> p.Quantity:
    return times(p.Number(digits), measure)


words("sign", {"+": 1, "-": -1})


@rule("quantity", "<measure> <sign> <digits>")
def offset(measure: p.Quantity, sign: int, digits: int) -> p.Quantity:
    return p.Sum((measure, p.Number(sign * digits)))


same("value", "x is equal to <quantity:it>")
rule("value", "x is equal to <digits>")(literal)
same("definition", "<value:it>")


@rule("definition", "if <condition>, <value:then> (,|.) if there are <range:otherwise_if>, <value:otherwise>")
def by_cases(
    condition: p.Condition, then: p.Quantity, otherwise_if: Bound, otherwise: p.Quantity
) -> p.Quantity:
    require(
        isinstance(condition, p.Compare)
        and condition.is_ == "at_least"
        and isinstance(condition.right, p.Number)
        and otherwise_if == Bound("at_most", p.Number(condition.right.value - 1)),
        "the two cases of X do not cover every count",
    )
    return p.Either(condition, then, otherwise)
