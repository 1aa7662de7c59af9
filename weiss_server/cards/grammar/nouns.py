"""Noun phrases: which cards, whose, where, and how many."""

import re
from typing import NamedTuple

from .. import program as p
from .build import CHARACTER, ONE, OTHER, THIS, all_filters, any_filter, where
from .parser import rule, same, series, words
from .places import Area
from .quantities import Amount, Bound
from .scope import Referent, Scope, Unreadable, require

_JAPANESE = re.compile("[\u3040-\u9fff]")
KEYWORD_NAMES = {keyword.replace("_", " ").title(): keyword for keyword in p.KEYWORDS}


@rule("name", "<quoted>")
def name(quoted: str) -> p.Filter:
    require(quoted and quoted not in KEYWORD_NAMES, "a keyword stands where a card name should")
    return p.Named(quoted)


@rule("name_part", "<quoted>")
def name_part(quoted: str) -> p.Filter:
    """The data has no Japanese names, so the Latin part of `Latin(日本語)` is what is matched."""
    part = re.sub(r" ?\([^()]*[^ -~][^()]*\)$", "", quoted)
    require(part and not _JAPANESE.search(part), "the data has no Japanese names")
    return p.NameHas(part)


@rule("has_trait", "<trait>")
def has_trait(trait: str) -> p.Filter:
    require(not _JAPANESE.search(trait), "the data has no Japanese traits")
    return p.HasTrait(trait)


series("name_parts", "name_part", "(, | [,] or)")
same("traits", "<has_trait:it>")


@rule("traits", "<has_trait:first> [,] or <traits:rest>", "<has_trait:first>, <more_traits:rest>")
@rule("more_traits", "<has_trait:first> [,] or <traits:rest>", "<has_trait:first>, <more_traits:rest>")
def either_trait(first: p.Filter, rest: p.Filter) -> p.Filter:
    return p.IsAny((first, *(rest.of if isinstance(rest, p.IsAny) else (rest,))))


words("adjective", {color: p.IsColor(color) for color in p.COLORS})
rule("adjective", "<state>")(lambda state: p.InState(state))
series("adjectives", "adjective", "")


@rule("adjective", "<stat> <bound>")
@rule("stat_tail", "with [a] <stat> [of] <bound>")
def has_stat(stat: p.Stat, bound: Bound) -> p.Filter:
    return p.HasStat(stat, *bound)


@rule("feature", "<name_parts> in (its|their|the) card name")
def in_name(name_parts: tuple[p.Filter, ...]) -> p.Filter:
    return any_filter(*name_parts)


@rule("feature", "[a] <icon> in (its|their|the) trigger icon")
def has_icon(icon: p.Icon) -> p.Filter:
    return p.HasIcon(icon)


class Sort(NamedTuple):
    """A test of a card. `character` says that the words can stand for a character on the stage."""

    test: p.Filter
    character: bool
    adjectives: bool = False


words("head", {f"{kind} [card]": Sort(p.IsKind(kind), kind == "character") for kind in p.KINDS})
words("head", {"card": Sort(p.IsAll(()), False)})
rule("head", "[(card|character) named] <name>")(lambda name: Sort(name, True))


@rule("sort", "[<adjectives>] [<traits>] <head> [with <feature>]")
def sort(
    head: Sort,
    adjectives: tuple[p.Filter, ...] = (),
    traits: p.Filter | None = None,
    feature: p.Filter | None = None,
) -> Sort:
    tests = [test for test in (head.test, *adjectives, traits, feature) if test]
    return Sort(all_filters(*tests), head.character, bool(adjectives))


same("sorts", "<sort:it>")


@rule("sorts", "<sort:first> [,] or [a] <sorts:rest>")
def either_sort(first: Sort, rest: Sort) -> Sort:
    require(not first.adjectives, "an adjective may cover one alternative or both")
    return Sort(p.IsAny((first.test, rest.test)), first.character and rest.character)


class Location(NamedTuple):
    """Where a noun's cards are: a zone, or `within` another set. With no zone, it is not said."""

    who: p.Who | None = None
    zone: p.Zone | None = None
    within: p.Cards | None = None
    filters: tuple[p.Filter, ...] = ()


@rule("location", "(in|on|from) <area>")
def in_area(area: Area) -> Location:
    return Location(area.who, area.zone, filters=area.filters())


words(
    "location",
    {
        "in front of this card": Location("you", "stage", p.InFront(THIS)),
        "behind this card": Location("you", "stage", p.Behind(THIS)),
        "facing this card": Location("opponent", "stage", p.Facing(THIS)),
        "in battle": Location(None, "stage", p.InBattle()),
        "that is being frontal attacked": Location(None, "stage", p.Defender()),
    },
)
rule("location", "<player> have")(lambda player: Location(player))


@rule("location", "[from] among them")
def among_them(scope: Scope) -> Location:
    batch = scope.last_batch()
    return Location(batch.who, batch.zone, batch.cards)


@rule("location", "[revealed] [from] among those cards", "revealed [among them]")
def among_those(scope: Scope) -> Location:
    require(scope.batches <= 1, '"those cards" could be either of two sets')
    return among_them(scope)


@rule("location", "put into <whose> <zone> by this effect")
def put_by_this_effect(scope: Scope, whose: p.Who, zone: p.Zone) -> Location:
    moved = {referent.cards for referent in scope.mentioned if (referent.who, referent.zone) == (whose, zone)}
    require(moved == {scope.last_batch().cards}, "it is not clear which cards the effect put there")
    return among_them(scope)


class Noun(NamedTuple):
    test: p.Filter
    character: bool
    location: Location = Location()

    @property
    def zone(self) -> p.Zone:
        """GEN-7: a bare "character" is one on the stage."""
        require(self.location.zone or self.character, "it does not say where the cards are")
        return self.location.zone or "stage"

    def narrowed(self, *tests: p.Filter) -> "Noun":
        return self._replace(test=all_filters(self.test, *tests))

    def owned_by(self, who: p.Who | None) -> "Noun":
        if who is None or who == self.location.who:
            return self
        require(self.location.who is None, "the cards have two owners")
        noun = self.narrowed(p.Master(who)) if self.location.within else self
        return noun._replace(location=self.location._replace(who=who))

    def located(self, area: Area) -> "Noun":
        require(self.location == Location(), "the cards are in two places")
        return self._replace(location=in_area(area))

    def cards(self) -> p.Cards:
        who, _, within, filters = self.location
        tests = self.test.of if isinstance(self.test, p.IsAll) else (self.test,)
        if self.zone == "stage":
            tests = tuple(test for test in tests if test != CHARACTER)
        if within:
            return where(within, *tests, *filters)
        if who is None:
            raise Unreadable("it does not say whose the cards are")
        return where(p.Pile(who, self.zone), *tests, *filters)


@rule(
    "plain_noun",
    "<sorts> [<location>]",
    "<sorts> <stat_tail> [<location>]",
    "<sorts> <location> (<stat_tail>|with <feature>)",
)
def plain_noun(
    sorts: Sort,
    location: Location | None = None,
    stat_tail: p.Filter | None = None,
    feature: p.Filter | None = None,
) -> Noun:
    noun = Noun(sorts.test, sorts.character, location or Location())
    if tail := stat_tail or feature:
        require(not isinstance(sorts.test, p.IsAny), "a qualifier may cover one alternative or both")
        return noun.narrowed(tail)
    return noun


@rule("plain_noun", "[<name>] markers [from] underneath <host>")
def markers(host: Referent, name: p.Filter | None = None) -> Noun:
    return Noun(name or p.IsAll(()), name is not None, Location(host.who, "markers", p.Markers(host.cards)))


same("noun", "<plain_noun:it>")


@rule("noun", "other <plain_noun>")
def other(plain_noun: Noun) -> Noun:
    return plain_noun.narrowed(OTHER)


@rule("owned", "[<whose>] <noun>")
def owned(noun: Noun, whose: p.Who | None = None) -> Noun:
    return noun.owned_by(whose)


@rule("each", "each <noun>", "each of <whose> <noun>")
def each(noun: Noun, whose: p.Who | None = None) -> p.Quantity:
    return p.Count(noun.owned_by(whose).cards())


class Pick(NamedTuple):
    amount: Amount
    noun: Noun


@rule("pick", "<amount> [of <whose>] <noun>")
def pick(amount: Amount, noun: Noun, whose: p.Who | None = None) -> Pick:
    return Pick(amount, noun.owned_by(whose))


@rule("pick", "another [of <whose>] <plain_noun>")
def pick_another(plain_noun: Noun, whose: p.Who | None = None) -> Pick:
    return Pick(Amount(ONE), other(plain_noun).owned_by(whose))
