"""The variables of effects. Rules take new ones freely; here the unused go and the rest are numbered."""

from msgspec.structs import replace

from .. import program as p
from ..program.tree import rewrite, walk
from .scope import require

VARIABLES = 8
# These have variables of their own.
_CLOSED = (p.Ability, p.Delay)


def written(effects: p.Effects) -> set[int]:
    return {into for part in walk(effects, _CLOSED) if (into := getattr(part, "into", None)) is not None}


def read(root: p.Effects | p.Condition) -> set[int]:
    parts = list(walk(root, _CLOSED))
    parts += walk(tuple(part.cards for part in parts if isinstance(part, p.Delay)))
    return {part.index for part in parts if isinstance(part, p.Var)}


def renumber(effects: p.Effects, first: int = 0) -> p.Effects:
    """Variables below `first` keep their numbers."""
    always = {part.into for part in walk(effects, _CLOSED) if isinstance(part, p.Choose | p.Search | p.Look)}
    used = sorted(read(effects) | always | set(range(first)))
    require(len(used) <= VARIABLES, f"it needs more than {VARIABLES} variables")
    numbers = {old: new for new, old in enumerate(used)}

    def change(part: p.Part) -> p.Part:
        if isinstance(part, p.Var):
            return p.Var(numbers[part.index])
        if isinstance(part, p.Delay):
            return replace(part, cards=rewrite(part.cards, change))
        if (into := getattr(part, "into", None)) is not None:
            return replace(part, into=numbers.get(into))
        return part

    return rewrite(effects, change, _CLOSED)


def delay(trigger: p.Trigger, effects: p.Effects, this_turn: bool) -> p.Delay:
    """The one set that the effects take from the ability around them becomes their variable 0."""
    parts = list(walk(effects, _CLOSED))
    require(
        not any(isinstance(part, p.Delay | p.Pay) for part in parts), "a delayed ability is too intricate"
    )
    outer: set[p.Cards] = {p.Var(index) for index in read(effects) - written(effects)}
    outer |= {part for part in parts if isinstance(part, p.This | p.Subject | p.Other | p.BattleOpponent)}
    require(len(outer) <= 1, "a delayed ability refers to two sets of cards")
    cards = outer.pop() if outer else None
    inner = rewrite(effects, lambda part: p.Var(0) if part == cards else part, _CLOSED)
    return p.Delay(trigger, renumber(inner, first=1), cards, this_turn)
