"""What follows "if" and "during"."""

from typing import NamedTuple

from .. import program as p
from ..program.tree import walk
from .build import CHARACTER, ON_TOP_OF_CLOCK, THIS, all_filters, every, level_of, this_is, where
from .nouns import Noun, Sort, other
from .parser import Phrase, rule, same, series, words
from .places import Area
from .quantities import Bound
from .scope import Referent, Scope, require

same("conditions", "<condition:it>")


@rule("conditions", "<condition> [,] and [if] <conditions:rest>", "<condition>, <more_conditions:rest>")
@rule("more_conditions", "<condition> [,] and <conditions:rest>", "<condition>, <more_conditions:rest>")
def all_conditions(condition: p.Condition, rest: p.Condition) -> p.Condition:
    return every(condition, rest)


same("test", "<conditions:it>")


@rule("test", "<~condition:first> [,] or [if] <~condition:second>")
def either_condition(scope: Scope, first: Phrase, second: Phrase) -> p.Condition:
    zones = scope.zones
    either = p.AnyOf((first.read(scope), second.read(scope)))
    require(scope.zones == zones, "it would work in two zones")
    return either


class Counted(NamedTuple):
    """A noun, with the number of its cards that a condition asks for. With no bound, any at all."""

    noun: Noun
    bound: Bound | None = None

    def holds_of(self, noun: Noun) -> p.Condition:
        return p.Compare(p.Count(noun.cards()), *self.bound) if self.bound else p.Exists(noun.cards())


rule("some", "(a|any) <noun>")(lambda noun: Counted(noun))
rule("some", "another <plain_noun>")(lambda plain_noun: Counted(other(plain_noun)))
rule("some", "<name>")(lambda name: Counted(Noun(name, True)))
same("counted", "<some:it>")
rule("counted", "<range> <noun>")(lambda range, noun: Counted(noun, range))
rule("counted", "no <noun>")(lambda noun: Counted(noun, Bound("equal", p.Number(0))))


@rule("condition", "<player> have <counted>")
def have(player: p.Who, counted: Counted) -> p.Condition:
    return counted.holds_of(counted.noun.owned_by(player))


@rule("condition", "<player> do not have <some>")
def have_not(player: p.Who, some: Counted) -> p.Condition:
    return p.Not(have(player, some))


@rule("condition", "there is <counted>")
def there_is(counted: Counted) -> p.Condition:
    return counted.holds_of(counted.noun)


@rule("condition", "<area> has <counted>", "<counted> is (in|on) <area>")
def area_has(area: Area, counted: Counted) -> p.Condition:
    return counted.holds_of(counted.noun.located(area))


@rule("condition", "<tally> is <bound>")
def tally_is(tally: p.Quantity, bound: Bound) -> p.Condition:
    return p.Compare(tally, *bound)


@rule("condition", "<player> is level <bound>")
def player_is_level(player: p.Who, bound: Bound) -> p.Condition:
    return p.Compare(level_of(player), *bound)


@rule("condition", "<card_stat> is <~bound>")
def stat_is(scope: Scope, card_stat: p.Total, bound: Phrase) -> p.Condition:
    """It fails when there is no such card, where a comparison would read 0."""
    return p.Exists(where(card_stat.cards, p.HasStat(card_stat.stat, *bound.read(scope))))


same("description", "<adjective:it>", "<traits:it>")


@rule("description", "[a] <sorts>")
def is_of_sort(sorts: Sort) -> p.Filter:
    return sorts.test


@rule("description", "a higher level than this card")
def higher_than_this() -> p.Filter:
    return p.HasStat("level", "more", p.Total("level", THIS))


same("property", "is <description:it>", "has <feature:it>")
rule("property", "is not <description>")(lambda description: p.IsNot(description))
series("properties", "property", "and")


@rule("condition", "<single> <properties>")
def card_is(scope: Scope, single: Referent, properties: tuple[p.Filter, ...]) -> p.Condition:
    test = all_filters(*properties)
    if not single.character and single.cards != THIS and CHARACTER in walk(test):
        single.contested = any(referent.character for referent in scope.mentioned)
        single.character = True
    return p.Exists(where(single.cards, test))


@rule("condition", "all of <owned> <property>")
def all_are(owned: Noun, property: p.Filter) -> p.Condition:
    """It needs at least one card to be true of."""
    return every(p.Exists(owned.cards()), p.Not(p.Exists(owned.narrowed(p.IsNot(property)).cards())))


@rule("condition", "<single> is (in|on) <area>")
def card_is_in(scope: Scope, single: Referent, area: Area) -> p.Condition:
    require(area.who in (None, single.who), "a card would be in a zone that is not its owner's")
    if single.cards == THIS and area.zone != "stage":
        scope.works_in(area.zone)
    return p.Exists(where(single.cards, *(area.filters() or (p.InZone(area.zone),))))


@rule("condition", "this card is (the top card|on [the] top) of your clock")
def tops_clock(scope: Scope) -> p.Condition:
    scope.works_in("clock")
    return ON_TOP_OF_CLOCK


@rule("condition", "you (reveal|revealed) <range> cards")
def revealed(scope: Scope, range: Bound) -> p.Condition:
    return p.Compare(p.Count(scope.last_batch().cards), *range)


@rule("condition", "you put (1|a) card into your hand")
def took_a_card(scope: Scope) -> p.Condition:
    require(len(scope.chosen) == 1, "no one choice was made")
    taken = scope.chosen[0]
    require(taken.zone == "hand" and not taken.plural, "no one card was put into the hand")
    return p.Exists(taken.cards)


words(
    "phase",
    {f"{phase} phase": phase for phase in ("stand", "draw", "clock", "main", "climax", "attack", "end")},
)
words("phase", {"encore step": "encore"})
rule("period", "<whose> turn")(lambda whose: p.Turn(whose))
rule("period", "the <phase>")(lambda phase: p.InPhase(phase))
rule("period", "<whose> <phase>")(lambda whose, phase: every(p.Turn(whose), p.InPhase(phase)))
words(
    "period",
    {
        "this card's battle | battles involving this card": this_is(p.Among(p.InBattle())),
        "the turn [that] this card (is|was) placed on [the] stage from [your] hand": this_is(
            p.FromHandThisTurn()
        ),
    },
)
same("premise", "if <test:it>,", "during <period:it>,")


@rule("premises", "<premise> [<premises>]")
def premises(premise: p.Condition, premises: p.Condition | None = None) -> p.Condition:
    return every(premise, premises)
