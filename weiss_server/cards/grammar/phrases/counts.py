"""Conditions on how many cards there are: "if you have", "if there is", and what the effect has done."""

from itertools import combinations
from typing import NamedTuple

from ... import program as p
from ...program.tree import walk
from ..build import ANY_CARD, CHARACTER, OTHER, all_filters, any_filter, every, where
from ..parser import rule, same, series, words
from ..scope import FalseStart, Referent, Scope, require
from .destinations import ALL_SLOTS, Destination
from .nouns import Location, Noun, other
from .places import Area
from .quantities import Bound
from .sorts import Sort


class Counted(NamedTuple):
    """A noun, with the number of its cards that a condition asks for. With no bound, any at all."""

    noun: Noun
    bound: Bound | None = None

    def holds_of(self, noun: Noun) -> p.Condition:
        return p.Compare(p.Count(noun.cards()), *self.bound) if self.bound else p.Exists(noun.cards())

    def marks(self, kind: type[p.Filter]) -> set[p.Filter]:
        """The tests of that kind which every one of the cards passes."""
        test = self.noun.test
        return {
            part for part in (test.of if isinstance(test, p.IsAll) else (test,)) if isinstance(part, kind)
        }

    def has_other_level(self, other: "Counted") -> bool:
        levels = {p.HasStat("level", "equal", p.Number(level)) for level in range(4)}
        first, second = self.marks(p.HasStat) & levels, other.marks(p.HasStat) & levels
        return bool(first and second and first != second)


Counts = tuple[Counted, ...]
NOWHERE = Location()
_MOST_SORTS = 8

rule("some", "(a|any) <noun>")(lambda noun: Counted(noun))
rule("some", "(another|other) <plain_noun>")(lambda plain_noun: Counted(other(plain_noun)))
rule("some", "[cards named] <name> [<location>]")(
    lambda name, location=NOWHERE: Counted(Noun(name, True, location))
)
same("counted", "<some:it>")
rule("counted", "<range> <noun>")(lambda range, noun: Counted(noun, range))
rule("counted", "no <noun>")(lambda noun: Counted(noun, Bound("equal", p.Number(0))))


@rule("counted", "<name:first> or <name:second>")
def either_name(first: p.Filter, second: p.Filter) -> Counted:
    return Counted(Noun(p.IsAny((first, second)), True))


@rule("counted", "<digits> cards [<location>]")
def exactly(digits: int, location: Location = NOWHERE) -> Counted:
    return Counted(Noun(p.IsAll(()), False, location), Bound("equal", p.Number(digits)))


@rule("counted", "<digits> <name> <location>")
def exactly_of_name(digits: int, name: p.Filter, location: Location) -> Counted:
    require(location.zone == "memory", "the number may be a least or an exact one")
    return Counted(Noun(name, False, location), Bound("equal", p.Number(digits)))


series("counted_list", "counted", "(, | [,] and)")


@rule("counts", "<counted_list>")
def counts(counted_list: Counts) -> Counts:
    """In a list of names, an opening "other" and a closing place cover them all."""
    first, last = counted_list[0].noun, counted_list[-1].noun
    if len(counted_list) > 1 and all(item.marks(p.Named) and not item.bound for item in counted_list):
        if all(item.noun.location == Location() for item in counted_list[:-1]):
            counted_list = tuple(Counted(item.noun._replace(location=last.location)) for item in counted_list)
        if OTHER in walk(first.test):
            counted_list = tuple(
                item if OTHER in walk(item.noun.test) else Counted(other(item.noun)) for item in counted_list
            )
    if all(item.noun.location == NOWHERE and not item.noun.character for item in counted_list[:-1]):
        # A "card" is nowhere in particular, so it can only share the place of the last.
        counted_list = tuple(
            item._replace(noun=item.noun._replace(location=last.location)) for item in counted_list
        )
    for one, another in combinations(counted_list, 2):
        apart = one.has_other_level(another) or any(
            one.marks(kind) and another.marks(kind) - one.marks(kind) for kind in (p.Named, p.IsColor)
        )
        counted_apart = another.bound and another.noun.location.zone not in (
            None,
            "stage",
            one.noun.location.zone,
        )
        require(apart or counted_apart, "one card might be counted twice")
        shares = one.noun.location == Location() != another.noun.location and not another.bound
        require(not shares, "a place may cover one kind of card or all")
    return counted_list


def _all_hold(scope: Scope, counts: Counts, nouns: list[Noun]) -> p.Condition:
    scope.tally = p.Count(nouns[0].cards()) if len(nouns) == 1 else None
    return every(*(counted.holds_of(noun) for counted, noun in zip(counts, nouns, strict=True)))


@rule("condition", "<player> have <counts>")
def have(scope: Scope, player: p.Who, counts: Counts) -> p.Condition:
    return _all_hold(scope, counts, [counted.noun.owned_by(player) for counted in counts])


@rule("condition", "<player> do not have <some>")
@rule("absence", "<player> do not have <some>")
def have_not(player: p.Who, some: Counted) -> p.Condition:
    return p.Not(some.holds_of(some.noun.owned_by(player)))


@rule("condition", "<player> do not have <counts>")
def have_not_all(scope: Scope, player: p.Who, counts: Counts) -> p.Condition:
    require(len(counts) > 1 and not any(counted.bound for counted in counts), "it is no list of cards")
    return p.Not(have(scope, player, counts))


@rule("condition", "you or your opponent has <range> <sorts> in the waiting room")
def either_has(range: Bound, sorts: Sort) -> p.Condition:
    piles = (p.Pile("you", "waiting_room"), p.Pile("opponent", "waiting_room"))
    return p.AnyOf(tuple(p.Compare(p.Count(where(pile, sorts.test)), *range) for pile in piles))


@rule("condition", "the number of <sort:first> and <sort:second> <player> have is <range> for each color")
def have_of_each(first: Sort, second: Sort, player: p.Who, range: Bound) -> p.Condition:
    nouns = (Noun(sort.test, sort.character, Location(player)) for sort in (first, second))
    return every(*(p.Compare(p.Count(noun.cards()), *range) for noun in nouns))


@rule("condition", "<players> do not have any open positions on (your|their) stage")
def stages_are_full(players: tuple[p.Who, ...], text: str) -> p.Condition:
    require(("your stage" in text) == (players == ("you",)), "the stage is another player's")
    return every(
        *(p.Compare(p.Count(p.Pile(who, "stage")), "equal", p.Number(len(ALL_SLOTS))) for who in players)
    )


series("other_sorts", "sort", "(, | [,] and) 1 other")


@rule("condition", "<area> has 1 <sort> (, | [,] and) 1 other <other_sorts>")
def has_one_of_each(area: Area, sort: Sort, other_sorts: tuple[Sort, ...]) -> p.Condition:
    return _one_of_each([item.test for item in (sort, *other_sorts)], Noun(ANY_CARD, False).located(area))


rule("part_named", "(a|1) <sort>")(lambda sort: sort.test)
rule("part_named", "another <sort>")(lambda sort: all_filters(sort.test, OTHER))
series("parts_named", "part_named", "(, | [,] and)")


@rule("condition", "<player> have <part_named> (, | [,] and) <parts_named>")
def have_one_of_each(player: p.Who, part_named: p.Filter, parts_named: tuple[p.Filter, ...]) -> p.Condition:
    """Each part of a name needs a character of its own, though one name may hold several of them."""
    tests = [part_named, *parts_named]
    are_parts = all(any(isinstance(part, p.NameHas) for part in walk(test)) for test in tests)
    is_plain = not any(isinstance(part, p.Named | p.IsColor | p.HasStat) for part in walk(tuple(tests)))
    are_characters = all(CHARACTER in walk(test) for test in tests)
    require(are_parts and is_plain and are_characters, "they are not parts of characters' names", FalseStart)
    return _one_of_each(tests, Noun(ANY_CARD, True, Location(player)))


def _one_of_each(tests: list[p.Filter], among: Noun) -> p.Condition:
    """There is a card for each test just when any N of the tests have N cards among them (Hall's theorem)."""
    require(len(tests) <= _MOST_SORTS, "there are too many sorts of card to match")
    groups = (group for size in range(len(tests)) for group in combinations(tests, size + 1))
    nouns = ((among._replace(test=any_filter(*group)), len(group)) for group in groups)
    return every(*(p.Compare(p.Count(noun.cards()), "at_least", p.Number(size)) for noun, size in nouns))


@rule("absence", "there is no <noun>")
def there_is_none(noun: Noun) -> p.Condition:
    return p.Compare(p.Count(noun.cards()), "equal", p.Number(0))


rule("condition", "there is not <some>")(lambda some: p.Not(some.holds_of(some.noun)))


@rule("condition", "<single> has <range> markers [underneath it]")
def has_markers(single: Referent, range: Bound) -> p.Condition:
    return p.Compare(p.Count(p.Markers(single.on_stage())), *range)


@rule("condition", "there is <counts>")
def there_is(scope: Scope, counts: Counts) -> p.Condition:
    return _all_hold(scope, counts, [counted.noun for counted in counts])


@rule("condition", "<area> has <counts>", "[there is] <counts> is (in|on) <area>")
def area_has(scope: Scope, area: Area, counts: Counts) -> p.Condition:
    return _all_hold(scope, counts, [counted.noun.located(area) for counted in counts])


@rule("condition", "<some> is not in <area>", "<area> does not have <some>")
def area_lacks(some: Counted, area: Area) -> p.Condition:
    return p.Not(some.holds_of(some.noun.located(area)))


@rule("condition", "<some> is <location>")
def is_among(some: Counted, location: Location) -> p.Condition:
    is_set = isinstance(location.within, p.Var | p.Union) or location.zone == "markers"
    require(is_set and some.noun.location == Location(), "the cards are in no set", FalseStart)
    return some.holds_of(some.noun._replace(location=location))


@rule("condition", "<some> is underneath <host> as a marker")
def is_marker(some: Counted, host: Referent) -> p.Condition:
    return is_among(some, Location(host.who, "markers", p.Markers(host.cards)))


@rule("condition", "<area> has <range> cards with different card names")
def has_names(area: Area, range: Bound) -> p.Condition:
    return p.Compare(p.Names(Location(area.who, area.zone, filters=area.filters()).cards()), *range)


@rule("condition", "<owned> have <range> colors in total")
def has_colors(owned: Noun, range: Bound) -> p.Condition:
    return p.Compare(p.Colors(owned.cards()), *range)


@rule(
    "condition",
    "your <zone> has (less|fewer) cards than your opponent's <zone:theirs>",
    "the number of cards in your <zone> is less than your opponent's <zone:theirs>",
)
def has_fewer(zone: p.Zone, theirs: p.Zone) -> p.Condition:
    return p.Compare(p.Count(p.Pile("you", zone)), "less", p.Count(p.Pile("opponent", theirs)))


@rule("condition", "you (reveal|revealed) <range> cards")
def revealed(scope: Scope, range: Bound) -> p.Condition:
    return p.Compare(p.Count(scope.last_batch().cards), *range)


same("how_many", "<range:it>")
words("how_many", {"a": Bound("at_least", p.Number(1))})
rule("how_many", "<digits>")(lambda digits: Bound("equal", p.Number(digits)))


@rule("condition", "you (put|returned) <how_many> <sort> <destination>")
def you_put(scope: Scope, how_many: Bound, sort: Sort, destination: Destination) -> p.Condition:
    """It asks about the last move that put cards there."""
    result = scope.result_in(destination.who, destination.zone, latest=True)
    return p.Compare(p.Count(where(result.cards, sort.test)), *how_many)


@rule("condition", "you placed a character on your stage")
def you_placed(scope: Scope) -> p.Condition:
    return p.Exists(scope.result_in("you", "stage").cards)


@rule("condition", "you put it <destination>")
def you_put_it(scope: Scope, destination: Destination) -> p.Condition:
    return p.Exists(scope.result_in(destination.who, destination.zone).cards)


@rule("condition", "you returned <how_many> cards")
def you_returned(scope: Scope, how_many: Bound) -> p.Condition:
    require(len(scope.results) == 1, "it is not clear which cards were returned")
    return p.Compare(p.Count(scope.results[0].cards), *how_many)


@rule("condition", "you (draw|drew) <how_many> cards")
def you_drew(scope: Scope, how_many: Bound) -> p.Condition:
    drawn = scope.result_in("you", "hand")
    require(drawn.cards == scope.last_batch().cards, "no cards were drawn")
    return p.Compare(p.Count(drawn.cards), *how_many)


@rule("condition", "you @rest <digits> (characters|cards)")
def you_rested(scope: Scope, digits: int) -> p.Condition:
    """Each character that was chosen standing is rested. One that was resting already does not count."""
    is_clear = len(scope.chosen) == 1 and scope.rested == scope.chosen
    require(is_clear, "it is not clear how many characters were rested")
    cards = scope.chosen[0].cards
    if p.InState("stand") in walk(scope.chosen[0].test):
        return p.Compare(p.Count(cards), "equal", p.Number(digits))
    scope.note_before = p.SetState(cards, "rest"), p.Count(where(cards, p.IsNot(p.InState("rest"))))
    return p.Compare(p.Noted(), "equal", p.Number(digits))


@rule("condition", "<range> cards (was|were) <location>")
def were_moved(range: Bound, location: Location) -> p.Condition:
    require(isinstance(location.within, p.Var | p.Union), "the cards are in no set", FalseStart)
    return p.Compare(p.Count(location.cards()), *range)


@rule("condition", "you searched for <range> cards")
def you_found(scope: Scope, range: Bound) -> p.Condition:
    require(len(scope.chosen) == 1, "no one search was made")
    return p.Compare(p.Count(scope.chosen[0].cards), *range)


words("condition", {"this damage is canceled": p.Canceled()})
