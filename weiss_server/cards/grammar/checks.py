"""What a well-formed ability must satisfy: the engine's limits, and signs that text was lost or misread."""

from itertools import pairwise
from typing import get_args

from weiss_client._shared.limits import LIMITS

from .. import program as p
from ..program.tree import walk
from .build import OTHERWISE, union
from .scope import require

_GRANTED = (p.Ability,)
#: Looking a type up here is far quicker than `isinstance` with the union.
_EFFECTS = frozenset(get_args(p.Effect))
_STAGES = {p.Pile("you", "stage"), p.Pile("opponent", "stage"), p.Facing(p.This())}
_LAYERS = LIMITS.layers


def check(ability: p.Ability) -> p.Ability:
    """Returns the ability if it passes. Those that it grants have been checked already."""
    body = ability.body
    if isinstance(body, p.Act) and not body.counter:
        spends = any(map(_spends, body.cost))
        require(spends or body.limit, "an ACT that spends nothing could be used for ever")
    parts = list(walk(body, _GRANTED))
    for at, part in enumerate(parts):
        if isinstance(part, p.Clause):
            _check_layers(part, "hand" in ability.zones)
            _check_grants(part.targets, part.changes, ability.zones)
        elif isinstance(part, p.Modify):
            _check_grants(part.cards, part.changes, ability.zones)
        elif isinstance(part, p.Pay | p.Act | p.Encore | p.OtherCost):
            require(len(part.cost) <= LIMITS.cost_parts, f"a cost has more than {LIMITS.cost_parts} parts")
        elif isinstance(part, p.Repeat):
            require(_repeat_depth(part) <= LIMITS.repeat_depth, "repeats nest too deeply")
        elif isinstance(part, p.Search | p.ToDeck):
            zone = getattr(part, "zone", "deck")
            shuffles = (later for later in parts[at:] if isinstance(later, p.Shuffle | p.ShuffleCost))
            require(
                any(getattr(later, "zone", "deck") == zone for later in shuffles),
                f"the {zone} is not shuffled",
            )
        elif isinstance(part, p.Canceled):
            require(any(isinstance(earlier, p.Damage) for earlier in parts[:at]), "no damage was dealt")
        elif isinstance(part, p.If):
            require(part.condition != OTHERWISE, '"otherwise" follows no "if"')
        elif isinstance(part, p.Take) and part.to == p.ToTop("resolution"):
            moves = (later for later in parts[at:] if isinstance(later, p.Move))
            require(any(move.cards == p.Var(part.into or 0) for move in moves), "flipped cards go nowhere")
        elif isinstance(part, p.Number):
            require(abs(part.value) < 1_000_000, "a number is out of range")
        if isinstance(part, p.Pay):
            is_counted = any(p.Count(cards) in parts[at:] for cards in _all_paid(part.cost))
            require(p.Done() in parts[at:] or is_counted, "nothing depends on paying the cost")
    if p.AddThisAbility() in parts:
        is_direct = isinstance(body, p.Auto) and p.AddThisAbility() in walk(body, (p.Delay, *_GRANTED))
        require(is_direct, 'it is not clear what "this ability" is')
    effects = [part for part in parts if type(part) in _EFFECTS]
    _check_endings(body, parts, effects)
    _check_stats_in_hand(parts)
    _check_outcomes(effects)
    if p.Done() in parts:
        asked = next((effect for effect in effects if not isinstance(effect, p.If)), None)
        require(asked and parts.index(asked) < parts.index(p.Done()), '"if you do" follows no instruction')
    return ability


def _check_endings(body: p.Body, parts: list[p.Part], effects: list[p.Part]) -> None:
    """A play by an effect, and a skip, each leave nothing of the ability to go on with."""
    for effect in effects:
        if isinstance(effect, p.Play | p.Proceed):
            is_last = effect is effects[-1] and not any(
                isinstance(part, p.Repeat | p.Delay) for part in parts
            )
            require(is_last and isinstance(body, p.Auto | p.Act), "the ability would go on after its end")
        if effect == p.Proceed("end_phase"):
            require(isinstance(body, p.Act) and not body.counter, "it is not used in the main phase")


def _spends(part: p.Cost) -> bool:
    if isinstance(part, p.MoveAllCost):
        return part.cards == p.Pile("you", "stage")
    return not isinstance(part, p.RevealCost | p.RevealAnyCost | p.ShuffleCost | p.PickCost | p.ExchangeCost)


def _all_paid(cost: tuple[p.Cost, ...]) -> list[p.Cards]:
    """The set of all cards that the cost moves, if it has one. It is empty unless the cost is paid."""
    intos = [into for part in cost if (into := getattr(part, "into", None)) is not None]
    return [union(*map(p.Var, intos))] if intos else []


def _check_outcomes(effects: list[p.Part]) -> None:
    """The engine counts a move of several choices as done even if one of them found no card."""
    for effect, following in pairwise(effects):
        if isinstance(following, p.If) and p.Done() in walk(following.condition):
            cards = getattr(effect, "cards", None)
            joint = isinstance(cards, p.Union) and any(isinstance(part, p.Var) for part in cards.of)
            require(not joint, '"if you do" follows several choices')


def _check_stats_in_hand(parts: list[p.Part]) -> None:
    """A card's level can be lower in hand, and the engine would read that in place of the one it had."""
    in_hand: set[p.Cards] = set()
    # One that was on the stage is read as it last was there.
    staged = {p.Var(part.into) for part in parts if isinstance(part, p.Choose) and _is_of_stage(part.cards)}
    for part in parts:
        if isinstance(part, p.Choose | p.Search | p.Look):
            in_hand.discard(p.Var(part.into))
        if isinstance(part, p.Move | p.Take) and part.to == p.ToTop("hand"):
            moved = walk(part.cards, (p.Where,)) if isinstance(part, p.Move) else ()
            in_hand |= {cards for cards in moved if isinstance(cards, p.Var)} - staged
            in_hand |= set() if part.into is None else {p.Var(part.into)}
        elif in_hand and isinstance(part, p.Total | p.Where) and part.cards in in_hand:
            reads = any(isinstance(inner, p.Total | p.HasStat) for inner in walk(part))
            require(not reads, "it reads the numbers of a card that has gone to the hand")


def _is_of_stage(cards: p.Cards) -> bool:
    return (cards.cards if isinstance(cards, p.Where) else cards) in _STAGES


def _check_grants(cards: p.Cards, changes: tuple[p.Change, ...], own_zones: tuple[p.Zone, ...]) -> None:
    """An ability that could never work where it is given is a sign that the text means something else."""
    given = (change.ability for change in changes if isinstance(change, p.AddAbility))
    needs = [set(ability.zones) for ability in given if ability.body != p.Playable()]
    for zones in filter(None, needs):
        piles = {part.zone for part in walk(cards) if isinstance(part, p.Pile)}
        places = (set(own_zones) if cards == p.This() else piles) or {"stage"}
        require(zones & places, "a granted ability does not work where its card is")


def _check_layers(clause: p.Clause, in_hand: bool) -> None:
    changed = {_LAYERS[str(change.__struct_config__.tag)] for change in clause.changes}
    reads_stage = p.Pile("you", "level") not in walk(clause, _GRANTED) or _STAGES & set(
        walk(clause, _GRANTED)
    )
    for part in walk(clause, _GRANTED):
        if isinstance(part, p.HasStat | p.Total | p.Highest | p.Lowest):
            if part.stat == "soul" and all(isinstance(change, p.AddPower) for change in clause.changes):
                # Such power comes in a layer of its own.
                continue
            layer, may_depend = _LAYERS[part.stat], in_hand or part.stat == "cost" or not reads_stage
        elif isinstance(part, p.HasIcon | p.HasIcons | p.Icons):
            if all(isinstance(change, p.AddIcon) for change in clause.changes):
                # The engine orders gains of icons by what they depend on.
                continue
            layer, may_depend = _LAYERS["icon"], in_hand
        elif isinstance(part, p.HasKeyword) and min(changed) == _LAYERS["ability"]:
            # The engine orders grants by what they depend on.
            continue
        elif isinstance(part, p.HasKeyword | p.CharacterEncore):
            layer, may_depend = _LAYERS["ability"], False
        else:
            continue
        # A change of level that reads a level comes late. It is exact if no other late one touches that.
        require(
            layer < min(changed)
            or (layer == min(changed) == _LAYERS["level"] and may_depend and clause.targets == p.This()),
            "a CONT reads a value that is settled no earlier than one that it changes",
        )


def _repeat_depth(repeat: p.Repeat) -> int:
    inner = (part for part in walk(repeat.effects, (p.Repeat, *_GRANTED)) if isinstance(part, p.Repeat))
    return 1 + max(map(_repeat_depth, inner), default=0)
