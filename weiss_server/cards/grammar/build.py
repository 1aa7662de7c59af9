"""Constructors that keep programs in their simplest form."""

from .. import program as p

THIS = p.This()
ONE = p.Number(1)
CHARACTER = p.IsKind("character")
OTHER = p.IsNot(p.IsThis())
ANY_CARD = p.IsAll(())
EVERYWHERE = p.Union(tuple(p.Pile("you", zone) for zone in p.ZONES))
#: Stands as the condition of an "otherwise" until that has found its "if".
OTHERWISE = p.AnyOf(())


def all_filters(*filters: p.Filter) -> p.Filter:
    flat = tuple(part for f in filters for part in (f.of if isinstance(f, p.IsAll) else (f,)))
    return flat[0] if len(flat) == 1 else p.IsAll(flat)


def any_filter(*filters: p.Filter) -> p.Filter:
    return filters[0] if len(filters) == 1 else p.IsAny(filters)


def where(cards: p.Cards, *filters: p.Filter) -> p.Cards:
    test = all_filters(*filters)
    return cards if test == p.IsAll(()) else p.Where(cards, test)


def union(*sets: p.Cards) -> p.Cards:
    return sets[0] if len(sets) == 1 else p.Union(sets)


def every(first: p.Condition, *others: p.Condition | None) -> p.Condition:
    parts = (part for c in (first, *others) if c for part in (c.of if isinstance(c, p.All) else (c,)))
    flat = tuple(dict.fromkeys(parts))
    return flat[0] if len(flat) == 1 else p.All(flat)


def both(first: p.Condition | None, second: p.Condition | None) -> p.Condition | None:
    return every(first, second) if first else second


def this_is(test: p.Filter) -> p.Condition:
    return p.Exists(p.Where(THIS, test))


def without(cards: p.Cards, *taken: p.Cards) -> p.Cards:
    return p.Where(cards, p.IsNot(p.Among(union(*taken)))) if taken else cards


def all_pass(cards: p.Cards, test: p.Filter) -> p.Condition:
    """It needs at least one card to be true of."""
    rest = (
        where(cards.cards, cards.filter, p.IsNot(test))
        if isinstance(cards, p.Where)
        else where(cards, p.IsNot(test))
    )
    return every(p.Exists(cards), p.Not(p.Exists(rest)))


def exclude_each_other(first: p.Condition, second: p.Condition) -> bool:
    """Whether they are "N or less" and "more than N" of one number, or ranges further apart still."""
    one, other = _bound(first), _bound(second)
    if not one or not other or one[0] != other[0]:
        return False
    limits = {one[1]: one[2], other[1]: other[2]}
    return limits.keys() == {"at_most", "at_least"} and limits["at_most"] < limits["at_least"]


def _bound(condition: p.Condition) -> tuple[p.Quantity, p.Comparison, int] | None:
    match condition:
        case p.Compare(quantity, comparison, p.Number(value)):
            return quantity, comparison, value
        case p.Exists(p.Where(p.Var() as card, p.HasStat(stat, comparison, p.Number(value)))):
            return p.Total(stat, card), comparison, value
    return None


def opponent_of(who: p.Who) -> p.Who:
    return "opponent" if who == "you" else "you"


def level_of(who: p.Who) -> p.Quantity:
    return p.Count(p.Pile(who, "level"))


def times(first: p.Quantity, second: p.Quantity) -> p.Quantity:
    if isinstance(first, p.Number) and isinstance(second, p.Number):
        return p.Number(first.value * second.value)
    return second if first == ONE else p.Product((first, second))


ON_TOP_OF_CLOCK = this_is(p.Among(p.Top("you", "clock", ONE)))
IN_BATTLE = this_is(p.Among(p.InBattle()))
