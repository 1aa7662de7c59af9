"""What a well-formed ability must satisfy: the engine's limits, and signs that text was lost or misread."""

from .. import program as p
from ..program.tree import walk
from .scope import require

MAX_COST_PARTS = 6
MAX_REPEAT_DEPTH = 2
_GRANTED = (p.Ability,)
_STAT_LAYERS: dict[p.Stat, int] = {"level": 0, "cost": 0, "power": 2, "soul": 2}
_CHANGE_LAYERS: dict[type[p.Change], int] = {
    p.AddLevel: 0,
    p.AddCost: 0,
    p.AddIcon: 0,
    p.AddAbility: 1,
    p.AddFlag: 1,
    p.AddPower: 2,
    p.AddSoul: 2,
}


def check(ability: p.Ability) -> p.Ability:
    """Returns the ability if it passes. Those that it grants have been checked already."""
    body = ability.body
    if isinstance(body, p.Act) and not body.counter:
        spends = any(not isinstance(part, p.RevealCost) for part in body.cost)
        require(spends or body.limit, "an ACT that spends nothing could be used for ever")
    parts = list(walk(body, _GRANTED))
    for at, part in enumerate(parts):
        if isinstance(part, p.Clause):
            _check_layers(part)
        elif isinstance(part, p.Pay | p.Act | p.Encore):
            require(len(part.cost) <= MAX_COST_PARTS, f"a cost has more than {MAX_COST_PARTS} parts")
        elif isinstance(part, p.Repeat):
            require(_repeat_depth(part) <= MAX_REPEAT_DEPTH, "repeats nest too deeply")
        elif isinstance(part, p.Search | p.ToDeck):
            require(any(isinstance(later, p.Shuffle) for later in parts[at:]), "the deck is not shuffled")
        elif isinstance(part, p.Take) and part.to == p.ToTop("resolution"):
            moves = (later for later in parts[at:] if isinstance(later, p.Move))
            require(any(move.cards == p.Var(part.into or 0) for move in moves), "flipped cards go nowhere")
        elif isinstance(part, p.Number):
            require(abs(part.value) < 1_000_000, "a number is out of range")
        if isinstance(part, p.Pay):
            require(p.Done() in parts[at:], "nothing depends on paying the cost")
    asked = next((part for part in parts if isinstance(part, p.Effect) and not isinstance(part, p.If)), None)
    if p.Done() in parts:
        require(asked and parts.index(asked) < parts.index(p.Done()), '"if you do" follows no instruction')
    return ability


def _check_layers(clause: p.Clause) -> None:
    lowest = min(_CHANGE_LAYERS[type(change)] for change in clause.changes)
    for part in walk(clause, _GRANTED):
        if isinstance(part, p.HasStat | p.Total | p.HasIcon):
            layer = 0 if isinstance(part, p.HasIcon) else _STAT_LAYERS[part.stat]
            require(
                layer < lowest, "a CONT reads a value that is settled no earlier than one that it changes"
            )


def _repeat_depth(repeat: p.Repeat) -> int:
    inner = (part for part in walk(repeat.effects, (p.Repeat, *_GRANTED)) if isinstance(part, p.Repeat))
    return 1 + max(map(_repeat_depth, inner), default=0)
