"""What follows "if" and "during"."""

from ... import program as p
from ...program.tree import walk
from ..build import (
    CHARACTER,
    IN_BATTLE,
    ON_TOP_OF_CLOCK,
    ONE,
    THIS,
    all_filters,
    all_pass,
    every,
    level_of,
    this_is,
    union,
    where,
)
from ..parser import Phrase, rule, same, series, words
from ..scope import Referent, Scope, Unreadable, require
from .nouns import Noun, among_those
from .places import Area
from .pronouns import revealed_by_one
from .quantities import Bound, declared, x
from .sorts import Sort, same_level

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


@rule("condition", "<absence> [,] or <condition>")
def unless_there_is(absence: p.Condition, condition: p.Condition) -> p.Condition:
    """In a list of conditions, the "or" of "there is none, or it is..." binds just those two."""
    return p.AnyOf((absence, condition))


@rule("condition", "<tally> is <bound>")
def tally_is(scope: Scope, tally: p.Quantity, bound: Bound) -> p.Condition:
    scope.tally = tally
    return p.Compare(tally, *bound)


@rule("condition", "(there is|the number is) <range>")
def the_same_tally_is(scope: Scope, range: Bound) -> p.Condition:
    if scope.tally is None:
        raise Unreadable("nothing was counted before")
    return p.Compare(scope.tally, *range)


@rule("condition", "the number is <digits>")
def the_same_tally_is_exactly(scope: Scope, digits: int) -> p.Condition:
    return the_same_tally_is(scope, Bound("equal", p.Number(digits)))


@rule("condition", "there is <range> (cards|markers)")
def the_same_cards_are(scope: Scope, range: Bound, text: str) -> p.Condition:
    kind = p.Markers if "marker" in text else p.Pile
    require(isinstance(scope.tally, p.Count) and isinstance(scope.tally.cards, kind), "no pile was counted")
    return the_same_tally_is(scope, range)


@rule("condition", "there is <range> colors")
def the_same_colors_are(scope: Scope, range: Bound) -> p.Condition:
    require(isinstance(scope.tally, p.Colors), "no colours were counted before")
    return the_same_tally_is(scope, range)


@rule("condition", "x is <~bound>")
def x_is(scope: Scope, bound: Phrase) -> p.Condition:
    return p.Compare(x(scope), *bound.read(scope))


@rule("condition", "<player> is [at] level <bound>")
def player_is_level(player: p.Who, bound: Bound) -> p.Condition:
    return p.Compare(level_of(player), *bound)


@rule("condition", "the <stat> of the card put into your <zone> by this effect is <than> your opponent's")
def beats_theirs(scope: Scope, stat: p.Stat, zone: p.Zone, than: p.Comparison) -> p.Condition:
    yours, theirs = scope.result_in("you", zone), scope.result_in("opponent", zone)
    require(not (yours.plural or theirs.plural), "no one card was put there")
    return p.Exists(where(yours.cards, p.HasStat(stat, than, p.Total(stat, theirs.cards))))


words("possession", {"yours": "you", "your opponent's": "opponent"})


@rule("condition", "the <stat> of <whose> revealed card is <than> <possession>")
def beats_the_other_card(
    scope: Scope, stat: p.Stat, whose: p.Who, than: p.Comparison, possession: p.Who
) -> p.Condition:
    require(whose != possession, "a card is compared with itself")
    first, second = (revealed_by_one(scope, who) for who in (whose, possession))
    return p.Exists(where(first.cards, compared_with(stat, than, second)))


@rule("condition", "all players is level <bound>")
def both_are_level(bound: Bound) -> p.Condition:
    return every(player_is_level("you", bound), player_is_level("opponent", bound))


@rule("condition", "<card_stat> is <~bound>")
def stat_is(scope: Scope, card_stat: p.Total, bound: Phrase) -> p.Condition:
    """It fails when there is no such card, where a comparison would read 0."""
    scope.compared = card_stat.cards, p.HasStat(card_stat.stat, *bound.read(scope))
    return p.Exists(where(*scope.compared))


@rule("condition", "those cards have different card names")
def differ_in_name(scope: Scope) -> p.Condition:
    require([chosen.plural for chosen in scope.chosen] == [False, False], "two cards were not chosen")
    first, second = (chosen.cards for chosen in scope.chosen)
    return every(p.Exists(first), p.Exists(where(second, p.IsNot(p.Namesake(first)))))


same("description", "<adjective:it>", "<traits:it>")


@rule("description", "[a] <sorts>")
def is_of_sort(sorts: Sort) -> p.Filter:
    return sorts.test


@rule("description", "a (higher|lower) level than this card")
def level_beside_this(text: str) -> p.Filter:
    return p.HasStat("level", "more" if "higher" in text.lower() else "less", p.Total("level", THIS))


same("description", "named <name:it>")


@rule("description", "the same level as <single>")
def of_same_level(single: Referent) -> p.Filter:
    return same_level(single)


@rule(
    "description", "a <sorts> of (the|a) level that [matches the number that] your opponent (declared|chose)"
)
def of_declared_level(scope: Scope, sorts: Sort) -> p.Filter:
    return all_filters(sorts.test, p.HasStat("level", "equal", declared(scope)))


@rule("description", "<state> (in|on) your <row>")
def in_state_and_row(state: p.State, row: tuple[int, ...]) -> p.Filter:
    return all_filters(p.InState(state), p.InSlot(row), p.Master("you"))


@rule("description", "the level [that] your opponent declared")
def at_declared_level(scope: Scope) -> p.Filter:
    return p.HasStat("level", "equal", declared(scope))


@rule("property", "has <stat> <than> <single>")
def compared_with(stat: p.Stat, than: p.Comparison, single: Referent) -> p.Filter:
    return p.HasStat(stat, than, p.Total(stat, single.cards))


rule("description", "<name> or <stat> <bound>")(
    lambda name, stat, bound: p.IsAny((name, p.HasStat(stat, *bound)))
)
rule("property", "is <description> or have <feature>")(
    lambda description, feature: p.IsAny((description, feature))
)
rule("property", "has <stat> <than> <quantity>")(lambda stat, than, quantity: p.HasStat(stat, than, quantity))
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


@rule("condition", "<single>'s trigger [icon] is <icon>")
def icon_is(single: Referent, icon: p.Icon) -> p.Condition:
    return p.Exists(where(single.cards, p.HasIcon(icon)))


@rule("condition", "<single>'s trigger icon is @soul @soul", "<single> has @soul @soul in its trigger icon")
def has_two_souls(single: Referent) -> p.Condition:
    return p.Compare(p.Icons(single.cards, "soul"), "at_least", p.Number(2))


@rule("condition", "(that|the) damage is <range>")
def damage_is(scope: Scope, range: Bound) -> p.Condition:
    require({trigger.event for trigger in scope.triggers} == {"damage"}, "no damage set the ability off")
    return p.Compare(p.DamageDealt(), *range)


@rule("condition", "all [of] [the] <owned> <property>")
def all_are(owned: Noun, property: p.Filter) -> p.Condition:
    return all_pass(owned.cards(), property)


@rule(
    "condition",
    "all [of] (those|the) cards is <description>",
    "(those cards|the cards revealed) is all <description>",
)
def all_those_are(scope: Scope, description: p.Filter) -> p.Condition:
    return all_pass(among_those(scope).cards(), description)


@rule("condition", "all revealed cards is <description>")
def all_revealed_are(scope: Scope, description: p.Filter) -> p.Condition:
    shown = [batch.cards for batch in scope.batches if batch.revealed and batch.zone == "deck"]
    require(shown, "no cards were revealed")
    return all_pass(union(*shown), description)


@rule("condition", "the levels of all <owned> is the same as <single>'s")
def all_of_one_level(owned: Noun, single: Referent) -> p.Condition:
    return all_are(owned, same_level(single))


@rule("condition", "<single> [is] (in|on) <area>")
def card_is_in(scope: Scope, single: Referent, area: Area) -> p.Condition:
    require(area.who in (None, single.who), "a card would be in a zone that is not its owner's")
    if single.cards == THIS and area.zone != "stage":
        scope.works_in(area.zone)
    return p.Exists(where(single.cards, *(area.filters() or (p.InZone(area.zone),))))


@rule("condition", "this card is not (in|on) <area>")
def this_is_elsewhere(area: Area) -> p.Condition:
    require(area.slots and area.who != "opponent", "it does not say where this card works")
    return this_is(p.IsNot(p.InSlot(area.slots)))


@rule("condition", "<single> is (in|on) <area> and [is] not <state>")
def card_is_in_and_not(scope: Scope, single: Referent, area: Area, state: p.State) -> p.Condition:
    return every(card_is_in(scope, single, area), p.Exists(where(single.cards, p.IsNot(p.InState(state)))))


@rule("condition", "this card is (the top card|(on|at) [the] top) of your clock")
@rule("premise", "when this card is the top card of your clock,")
def tops_clock(scope: Scope) -> p.Condition:
    scope.works_in("clock")
    return ON_TOP_OF_CLOCK


words(
    "phase",
    {f"{phase} phase": phase for phase in ("stand", "draw", "clock", "main", "climax", "attack", "end")},
)
words("phase", {"encore step": "encore"})
rule("period", "<whose> turn")(lambda whose: p.Turn(whose))
rule("condition", "it is <whose> turn")(lambda whose: p.Turn(whose))
words("condition", {"it is the starting player's first turn": p.Compare(p.TurnNumber(), "equal", ONE)})
rule("period", "the <phase>")(lambda phase: p.InPhase(phase))
rule("period", "<whose> <phase>")(lambda whose, phase: every(p.Turn(whose), p.InPhase(phase)))


@rule("period", "<whose> <phase:first> or [your] <phase:second>")
def either_phase(whose: p.Who, first: p.Phase, second: p.Phase, text: str) -> p.Condition:
    require(whose == "you" or "or your" not in text, "the phases are of two players")
    return every(p.Turn(whose), p.AnyOf((p.InPhase(first), p.InPhase(second))))


@rule("period", "the <phase:first> or <phase:second>")
def either_phase_of_any_turn(first: p.Phase, second: p.Phase) -> p.Condition:
    return p.AnyOf((p.InPhase(first), p.InPhase(second)))


_ARRIVAL = "the turn [that] this card (is|was) placed on [the] stage from [your] hand"
words(
    "period",
    {"this card's battle | battles involving this card": IN_BATTLE, _ARRIVAL: this_is(p.FromHandThisTurn())},
)
words("condition", {f"it is {_ARRIVAL}": this_is(p.FromHandThisTurn())})
same("premise", "if <test:it>,", "during <period:it>,")


@rule("premises", "<premise> [<premises>]")
def premises(premise: p.Condition, premises: p.Condition | None = None) -> p.Condition:
    return every(premise, premises)
