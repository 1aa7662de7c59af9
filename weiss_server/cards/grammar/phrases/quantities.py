"""Numbers, comparisons, and "X is equal to"."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from weiss_client._shared.limits import LIMITS

from ... import program as p
from ..build import ONE, level_of, times
from ..parser import Phrase, rule, same, words
from ..scope import Referent, Scope, Unreadable, require

if TYPE_CHECKING:
    from .nouns import Location, Noun

T = TypeVar("T")
Case = tuple[p.Condition, p.Quantity]

words("stat", {stat: stat for stat in p.STATS})


@rule("number", "<digits>")
def literal(digits: int) -> p.Quantity:
    return p.Number(digits)


@rule("number", "x")
def x(scope: Scope) -> p.Quantity:
    """The definition comes later in the text, but its pronouns mean what they mean here."""
    scope.x_uses += 1
    if definition := scope.definition:
        scope.definition, scope.defining, mentioned = None, True, len(scope.mentioned)
        scope.x = definition(scope)
        scope.defining = False
        del scope.mentioned[mentioned:]
    if scope.x is None:
        raise Unreadable("X is not defined")
    return scope.x


def read_defining_x(scope: Scope, phrase: Phrase, finish: Callable[[T, p.Quantity], T]) -> T:
    """Reads text that may define an X of its own. If that X is used twice, `finish` gets the result."""
    if not phrase.has_word("x"):
        return cast(T, phrase.read(scope))
    definitions = list(phrase.find("definition", outside=("ability", "quoted_script")))
    require(len(definitions) <= 1, "X is defined twice")
    if not definitions:
        return cast(T, phrase.read(scope))
    outer = scope.definition, scope.x, scope.x_uses
    scope.definition, scope.x, scope.x_uses = definitions[0].read, None, 0
    result: T = phrase.read(scope)
    value, uses = cast(p.Quantity | None, scope.x), scope.x_uses
    scope.definition, scope.x, scope.x_uses = outer
    if value is None:
        raise Unreadable("X is defined but not used")
    return finish(result, value) if uses > 1 and not isinstance(value, p.Number) else result


def few(number: int) -> int:
    """A count of cards that one deck can hold."""
    require(0 < number <= LIMITS.deck_size, f"a count is not a number from 1 to {LIMITS.deck_size}")
    return number


class Amount(NamedTuple):
    number: p.Quantity
    up_to: bool = False


words("amount", {"a": Amount(ONE)})
rule("amount", "<number>")(lambda number: Amount(number))
rule("amount", "up to <number>")(lambda number: Amount(number, up_to=True))


@rule("amount", "(the same|a equal) number of")
def as_many(scope: Scope) -> Amount:
    require(scope.results, "no cards were moved before")
    return Amount(p.Count(scope.results[-1].cards))


class Bound(NamedTuple):
    comparison: p.Comparison
    value: p.Quantity


words("or_beyond", {"or (more|higher|greater)": "at_least", "or (less|lower|fewer|below)": "at_most"})
words(
    "than",
    {
        "(higher|greater|more) than": "more",
        "(lower|less) than": "less",
        "equal [to] or (lower|less) than | (lower|less) than or equal to": "at_most",
        "equal to or (higher|greater) than | (higher|greater) than or equal to": "at_least",
        "equal to": "equal",
    },
)
rule("range", "<number> <or_beyond>")(lambda number, or_beyond: Bound(or_beyond, number))
same("bound", "<range:it>")
rule("bound", "<number>")(lambda number: Bound("equal", number))
same("bound", "equal to <range:it>")
rule("bound", "<declared>")(lambda declared: Bound("equal", declared))
rule("bound", "<than> <quantity>")(lambda than, quantity: Bound(than, quantity))


@rule("tally", "<whose> level")
def player_level(whose: p.Who) -> p.Quantity:
    return level_of(whose)


@rule("tally", "the [total] number of [the] <owned>")
def number_of(owned: "Noun") -> p.Quantity:
    return p.Count(owned.cards())


@rule("tally", "the [total] number of cards with different card names <location>")
def different_names(location: "Location") -> p.Quantity:
    return p.Names(location.cards())


@rule("tally", "the [total] number of colors (of [the] <owned> | <owned> have)")
def colors_of(owned: "Noun") -> p.Quantity:
    return p.Colors(owned.cards())


rule("tally", "<single>'s total number of colors")(lambda single: p.Colors(single.cards))
rule("tally", "the [total] number of colors <location>")(lambda location: p.Colors(location.cards()))


@rule("icons", "[<icon>] trigger icons <location>", "<icon> in the trigger icons <location>")
def icons_among(location: "Location", icon: p.Icon | None = None) -> p.Quantity:
    return p.Icons(location.cards(), icon)


@rule(
    "icons", "(<icon> [icons]|icons) in the trigger icons of <object>", "[<icon>] trigger icons on <object>"
)
def icons_of(object: Referent, icon: p.Icon | None = None) -> p.Quantity:
    return p.Icons(object.cards, icon)


same("tally", "the [total] number of <icons:it>")
same("each", "each <icons:it>")


same("tally", "<declared:it>")


@rule("declared", "the number [that] (you|your opponent) (declared|chose)")
def declared(scope: Scope) -> p.Quantity:
    require(scope.declared and isinstance(scope.declared[0], int), "no number was declared")
    return p.Noted()


@rule("tally", "the total <stat> of [the] <owned>")
def total_of(stat: p.Stat, owned: "Noun") -> p.Quantity:
    return p.Total(stat, owned.cards())


@rule("tally", "the total <stat> of <those>")
def total_of_those(stat: p.Stat, those: Referent) -> p.Quantity:
    return p.Total(stat, those.cards)


@rule("card_stat", "the <stat> of <single>", "<single>'s <stat>", "the number of <stat> <single> have")
def card_stat(stat: p.Stat, single: Referent) -> p.Total:
    return p.Total(stat, single.cards)


same("measure", "<tally:it>", "<card_stat:it>")
same("quantity", "<measure:it>")


@rule("quantity", "<measure> (×|x|multiplied by) <digits>", "<digits> (×|multiplied [by]) <measure>")
def multiple(measure: p.Quantity, digits: int) -> p.Quantity:
    return times(p.Number(digits), measure)


words("sign", {"+": 1, "-": -1})


@rule("quantity", "<measure> <sign> <digits>")
def offset(measure: p.Quantity, sign: int, digits: int) -> p.Quantity:
    return p.Sum((measure, p.Number(sign * digits)))


same("value", "x is [equal [to]|equals to] <quantity:it>")
rule("value", "x is equal to <digits>")(literal)
same("definition", "<value:it>")


@rule(
    "definition",
    "if <condition>, <value:then> (,|.) if (there are|it is) <range:otherwise_if>, <value:otherwise>",
    "<value:then> if <condition>, and <value:otherwise> if the number is <range:otherwise_if>",
)
def by_cases(
    condition: p.Condition, then: p.Quantity, otherwise_if: Bound, otherwise: p.Quantity
) -> p.Quantity:
    if not isinstance(condition, p.Compare) or not isinstance(condition.right, p.Number):
        raise Unreadable("the cases of X are not counts")
    value = condition.right.value
    opposites = {
        "at_least": Bound("at_most", p.Number(value - 1)),
        "at_most": Bound("at_least", p.Number(value + 1)),
    }
    require(otherwise_if == opposites.get(condition.is_), "the two cases of X do not cover every count")
    return p.Either(condition, then, otherwise)


@rule(
    "definition",
    "<value> if <condition>, otherwise (it|x) is equal to <digits>",
    "<value> if <condition>, and <digits> [if] otherwise",
)
def unless(value: p.Quantity, condition: p.Condition, digits: int) -> p.Quantity:
    return p.Either(condition, value, p.Number(digits))


rule("case", "<value> if <condition>")(lambda value, condition: (condition, value))


@rule("definition", "<case:first>, <case:second>, and <case:third>")
def by_three_cases(first: Case, second: Case, third: Case) -> p.Quantity:
    """A number that the text does not give is 0 (2.19)."""
    return p.Either(*first, p.Either(*second, p.Either(*third, p.Number(0))))
