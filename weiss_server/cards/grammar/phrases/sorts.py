"""What sort of card: names, traits, colours, numbers and other features."""

from typing import NamedTuple

from ... import program as p
from ...program.tree import walk
from ..build import ANY_CARD, CHARACTER, all_filters, any_filter
from ..name_parts import JAPANESE, english, name_has
from ..parser import rule, same, series, words
from ..scope import Referent, require
from .quantities import Bound

KEYWORD_NAMES: dict[str, p.Keyword] = {
    keyword.replace("_", " ").title(): keyword for keyword in p.KEYWORDS
} | {"CXCOMBO": "cx_combo"}


@rule("name", "<quoted>")
def name(quoted: str) -> p.Filter:
    require(quoted and quoted not in KEYWORD_NAMES, "a keyword stands where a card name should")
    return p.Named(english(quoted))


rule("name_part", "<quoted>")(lambda quoted: name_has(quoted))


@rule("has_trait", "<trait>")
def has_trait(trait: str) -> p.Filter:
    require(not JAPANESE.search(trait), "the data has no Japanese traits")
    return p.HasTrait(trait)


series("name_parts", "name_part", "(, | [,] or)")
same("traits", "<has_trait:it>")


@rule("traits", "<has_trait:first> [,] or <traits:rest>", "<has_trait:first>, <more_traits:rest>")
@rule("more_traits", "<has_trait:first> [,] or <traits:rest>", "<has_trait:first>, <more_traits:rest>")
def either_trait(first: p.Filter, rest: p.Filter) -> p.Filter:
    return p.IsAny((first, *(rest.of if isinstance(rest, p.IsAny) else (rest,))))


words("color", {color: p.IsColor(color) for color in p.COLORS})
same("adjective", "<color:it>")
rule("adjective", "<color:first> or (<color:rest>|<traits:rest>)")(either_trait)
rule("adjective", "<state>")(lambda state: p.InState(state))
words("adjective", {"face up": p.FaceUp(), "face down": p.IsNot(p.FaceUp())})
rule("adjective", "non - <has_trait>")(lambda has_trait: p.IsNot(has_trait))
rule("adjective", "<row>")(lambda row: p.InSlot(row))
rule("adjective", "<stat> <digits:first> or <digits:second>")(
    lambda stat, first, second: p.IsAny(tuple(p.HasStat(stat, "equal", p.Number(n)) for n in (first, second)))
)
series("adjectives", "adjective", "")


@rule("adjective", "<digits> power <or_beyond>")
@rule("qualifier", "with <digits> power <or_beyond>")
def has_power(digits: int, or_beyond: p.Comparison) -> p.Filter:
    return p.HasStat("power", or_beyond, p.Number(digits))


@rule("adjective", "<stat> <bound>")
@rule("qualifier", "with [a] <stat> [of] <bound>", "that is <stat> <bound>")
def has_stat(stat: p.Stat, bound: Bound) -> p.Filter:
    return p.HasStat(stat, *bound)


@rule("feature", "[either] <name_parts> in (its|their|the) card name")
def in_name(name_parts: tuple[p.Filter, ...]) -> p.Filter:
    return any_filter(*name_parts)


same("feature", "<traits:it>")


@rule("feature", "<traits> or <name_parts> in (its|their|the) card name")
def trait_or_name(traits: p.Filter, name_parts: tuple[p.Filter, ...]) -> p.Filter:
    return either_trait(traits, any_filter(*name_parts))


@rule("keyword", "<quoted>")
def has_keyword(quoted: str) -> p.Filter:
    """Every character has an Encore, so no text asks just for that."""
    require(quoted in KEYWORD_NAMES and quoted != "Encore", "a name stands where a keyword should")
    return p.HasKeyword(KEYWORD_NAMES[quoted])


series("keywords", "keyword", "or")
rule("feature", "<keywords>")(lambda keywords: any_filter(*keywords))
words("feature", {"[a] marker [underneath it]": p.Marked()})
rule("feature", "the same color as <single>")(lambda single: p.SharesColor(single.cards))
rule("feature", "a marker and <feature>", "marker and <feature>")(
    lambda feature: all_filters(p.Marked(), feature)
)
rule("feature", "the same card name as <single>")(lambda single: p.Namesake(single.cards))


@rule("feature", "the same level as <single>")
def same_level(single: Referent) -> p.Filter:
    return p.HasStat("level", "equal", p.Total("level", single.cards))


@rule("feature", "[a] <icon> [in (its|their|the)] trigger icon")
def has_icon(icon: p.Icon) -> p.Filter:
    return p.HasIcon(icon)


class Sort(NamedTuple):
    """A test of a card. `character` says that the words can stand for a character on the stage."""

    test: p.Filter
    character: bool
    adjectives: tuple[p.Filter, ...] = ()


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
    has_state = any(isinstance(adjective, p.InState) for adjective in adjectives)
    return Sort(all_filters(*tests), head.character or has_state, adjectives)


@rule("sort", "[<adjectives>] <quoted> character")
def with_quoted_trait(quoted: str, adjectives: tuple[p.Filter, ...] = ()) -> Sort:
    """Some sets quote a trait as if it were a name. `spelling` checks that a card has it."""
    return sort(Sort(CHARACTER, True), adjectives, has_trait(quoted))


@rule("sort", "<head> with @soul @soul in (its|their|the) trigger icon")
def with_two_souls(head: Sort) -> Sort:
    return sort(head, feature=p.HasIcons("soul", 2))


@rule("sort", "different colored <head> from <single>")
def of_another_color(head: Sort, single: Referent) -> Sort:
    return sort(head, feature=p.IsNot(p.SharesColor(single.cards)))


same("sorts", "<sort:it>")


@rule("sorts", "<sort:first> [,] or [a] <sorts:rest>")
def either_sort(first: Sort, rest: Sort) -> Sort:
    # A colour cannot be meant of a card that is picked out by its name.
    named = any(isinstance(part, p.Named | p.NameHas) for part in walk(rest.test))
    coloured = named and all(isinstance(adjective, p.IsColor) for adjective in first.adjectives)
    # Nor can a fixed level or cost be meant of one card by name, or a word that both alternatives have.
    fixed = all(isinstance(a, p.HasStat) and isinstance(a.value, p.Number) for a in first.adjectives)
    is_own = coloured or (fixed and isinstance(rest.test, p.Named)) or first.adjectives == rest.adjectives
    require(not first.adjectives or is_own, "an adjective may cover one alternative or both")
    return Sort(p.IsAny((first.test, rest.test)), first.character and rest.character)


@rule("sorts", "<traits> or <head> with <name_parts> in (its|their|the) card name")
def trait_or_named(traits: p.Filter, head: Sort, name_parts: tuple[p.Filter, ...]) -> Sort:
    return sort(head, feature=trait_or_name(traits, name_parts))


@rule("qualifier", "(except|that is not) [a] <sort>")
def excepted(sort: Sort) -> p.Filter:
    require(sort.test != ANY_CARD, "every card is left out")
    return p.IsNot(sort.test)


@rule("qualifier", "with [a] <stat> [of] <bound> and with <feature>")
def stat_and_feature(stat: p.Stat, bound: Bound, feature: p.Filter) -> p.Filter:
    return all_filters(has_stat(stat, bound), feature)


rule("qualifier", "that is not <traits>")(lambda traits: p.IsNot(traits))
rule("qualifier", "that is not <state>")(lambda state: p.IsNot(p.InState(state)))
rule("qualifier", "without <feature>")(lambda feature: p.IsNot(feature))
rule("qualifier", "at <state>")(lambda state: p.InState(state))
same("late_qualifier", "<qualifier:it>", "with <feature:it>", "named <name:it>")
series("late_qualifiers", "late_qualifier", "")
