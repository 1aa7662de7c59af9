"""The variables of effects. Rules take new ones freely; here the unused go and the rest are numbered."""

from typing import cast

from msgspec.structs import replace

from weiss_client._shared.limits import LIMITS

from .. import program as p
from ..program.tree import rewrite, walk
from .scope import require

# These have variables of their own.
_CLOSED = (p.Ability, p.Delay)


def written(effects: p.Effects) -> set[int]:
    return {into for part in walk(effects, _CLOSED) if (into := getattr(part, "into", None)) is not None}


def read(root: p.Effects | p.Condition | p.Quantity) -> set[int]:
    parts = list(walk(root, _CLOSED))
    parts += walk(tuple((part.cards, part.number) for part in parts if isinstance(part, p.Delay)))
    return {part.index for part in parts if isinstance(part, p.Var)}


def renumber(effects: p.Effects, first: int = 0) -> p.Effects:
    """Variables below `first` keep their numbers."""
    always = {
        part.into
        for part in walk(effects, _CLOSED)
        if isinstance(part, p.Choose | p.Search | p.Look | p.Bind | p.Random)
    }
    used = sorted(read(effects) | always | set(range(first)))
    require(len(used) <= LIMITS.variables, f"it needs more than {LIMITS.variables} variables")
    numbers = {old: new for new, old in enumerate(used)}

    def change(part: p.Part) -> p.Part:
        if isinstance(part, p.Var):
            return p.Var(numbers[part.index])
        if isinstance(part, p.Delay):
            return replace(part, cards=rewrite(part.cards, change), number=rewrite(part.number, change))
        if (into := getattr(part, "into", None)) is not None:
            return replace(part, into=numbers.get(into))
        return part

    return rewrite(effects, change, _CLOSED)


def renumbered(body: p.Body) -> p.Body:
    if isinstance(body, p.Act | p.Encore | p.OtherCost):
        payment, *effects = renumber((p.Pay(body.cost), *getattr(body, "effects", ())))
        body = replace(body, cost=cast(p.Pay, payment).cost)
        return replace(body, effects=tuple(effects)) if isinstance(body, p.Act) else body
    return replace(body, effects=renumber(body.effects)) if isinstance(body, p.Auto | p.Event) else body


def delay(trigger: p.Trigger | None, effects: p.Effects, this_turn: bool) -> p.Delay:
    """The one set that the effects take from the ability around them becomes their variable 0."""
    parts = list(walk(effects, _CLOSED))
    require(
        not any(isinstance(part, p.Delay | p.Noted | p.DamageDealt | p.Canceled) for part in parts),
        "a delayed ability is too intricate",
    )
    number, effects = _count_taken_out(effects)
    parts, held = list(walk(effects, _CLOSED)), read(effects) - written(effects)
    # The engine forgets a held card that changes zone, so a later count could come out short.
    measures = (part for part in parts if isinstance(part, p.Quantity))
    require(not any(read(measure) & held for measure in measures), "a delayed ability counts earlier cards")
    outer: set[p.Cards] = {p.Var(index) for index in held}
    for joint in {part for part in parts if isinstance(part, p.Union) and set(part.of) == outer}:
        if all(parts.count(member) == parts.count(joint) for member in joint.of):
            outer = {joint}
    outer |= {part for part in parts if isinstance(part, p.This | p.Subject | p.Other | p.BattleOpponent)}
    if len(outer) > 1:
        # The engine keeps hold of this card in any case.
        outer.discard(p.This())
    require(len(outer) <= 1, "a delayed ability refers to two sets of cards")
    cards = outer.pop() if outer else None
    inner = rewrite(effects, lambda part: p.Var(0) if part == cards else part, _CLOSED)
    return p.Delay(trigger, renumber(inner, first=1), cards, this_turn, number)


def _count_taken_out(effects: p.Effects) -> tuple[p.Quantity | None, p.Effects]:
    """A delayed ability can carry one count of earlier cards, which is made as it is set up."""
    counts = {p.Count(p.Var(index)) for index in read(effects) - written(effects)}
    counts &= set(walk(effects, _CLOSED))
    if len(counts) != 1:
        return None, effects
    return next(iter(counts)), rewrite(
        effects, lambda part: p.DamageDealt() if part in counts else part, _CLOSED
    )


def postponed(delayed: p.Delay, trigger: p.Trigger) -> p.Delay:
    """The delayed ability, set up only once the trigger has fired."""
    inner = replace(delayed, cards=delayed.cards and p.Var(0), number=delayed.number and p.DamageDealt())
    return p.Delay(trigger, (inner,), delayed.cards, number=delayed.number)


def note_once(effects: p.Effects, x: p.Quantity) -> p.Effects:
    """Fixes X just before its first use, so that its later uses cannot find it changed."""
    users = [at for at, effect in enumerate(effects) if x in walk(effect)]
    first = effects[users[0]]
    if len(users) == 1 and isinstance(first, p.If) and x not in walk((first.condition, first.otherwise)):
        return (*effects[: users[0]], replace(first, then=note_once(first.then, x)), *effects[users[0] + 1 :])
    before, rest = effects[: users[0]], effects[users[0] :]
    nested = isinstance(first, p.If | p.May | p.Repeat | p.Modal | p.InTurn)
    closed = tuple(part for part in walk(rest, _CLOSED) if isinstance(part, _CLOSED))
    require(
        not nested and x not in walk(closed) and p.Noted() not in walk(effects),
        "X might change between its uses",
    )
    return (*before, p.Note(x), *rewrite(rest, lambda part: p.Noted() if part == x else part))


def note_stats(effects: p.Effects) -> p.Effects:
    """Notes a chosen card's level before it goes to the hand, where it can be lower, for a later test."""
    parts = list(walk(effects, _CLOSED))
    singles = {p.Var(part.into) for part in parts if isinstance(part, p.Choose) and part.count == p.Number(1)}
    for at, part in enumerate(parts):
        if isinstance(part, p.Move) and part.cards in singles and part.to == p.ToTop("hand"):
            tests = {test: least for test in parts[at:] if (least := _least_level(test, part.cards))}
            if tests and parts.count(part) == 1 and not any(isinstance(other, p.Note) for other in parts):
                return _with_level_noted(effects, part, tests)
    return effects


def _least_level(test: p.Part, cards: p.Cards) -> int:
    """N, if the test is that the card is level N or higher. That fails with no card, as a noted 0 does."""
    match test:
        case p.Exists(p.Where(tested, p.HasStat("level", "at_least", p.Number(least)))) if tested == cards:
            return least
    return 0


def _with_level_noted(effects: p.Effects, move: p.Move, tests: dict[p.Part, int]) -> p.Effects:
    def with_note(block: p.Effects) -> p.Effects:
        at = block.index(move)
        return (*block[:at], p.Note(p.Total("level", move.cards)), *block[at:])

    def change(part: p.Part) -> p.Part:
        if part in tests:
            return p.Compare(p.Noted(), "at_least", p.Number(tests[part]))
        return (
            replace(part, then=with_note(part.then)) if isinstance(part, p.If) and move in part.then else part
        )

    changed = rewrite(effects, change, _CLOSED)
    changed = with_note(changed) if move in changed else changed
    return changed if p.Note(p.Total("level", move.cards)) in walk(changed) else effects


def noted_before(effects: p.Effects, effect: p.Effect, value: p.Quantity) -> p.Effects:
    """Notes the value just before one of the effects."""
    require(effects.count(effect) == 1, "it is not clear when to count")
    require(not any(isinstance(part, p.Note) for part in walk(effects, _CLOSED)), "two numbers must be kept")
    at = effects.index(effect)
    return (*effects[:at], p.Note(value), *effects[at:])
