"""The other single instructions: stand and rest, damage, icons, and paying."""

from ... import program as p
from ..parser import rule, words
from ..scope import Referent, Scope, require


@rule("effect", "<state> <object>")
def set_state(scope: Scope, state: p.State, object: Referent) -> p.Effects:
    scope.rested += [object] * (state == "rest")
    return (p.SetState(object.on_stage(), state),)


words("victim", {"your opponent": "opponent", "(you|yourself)": "you"})


@rule("effect", "[you] deal <number> damage to <victim>")
def damage(number: p.Quantity, victim: p.Who) -> p.Effects:
    return (p.Damage(victim, number),)


@rule(
    "effect",
    "[you] deal <number> damage to <victim> <number:times> times",
    "[you] deal <number> damage <number:times> times to <victim>",
)
def repeated_damage(scope: Scope, number: p.Quantity, victim: p.Who, times: p.Quantity) -> p.Effects:
    if isinstance(number, p.Number):
        return (p.Repeat(times, damage(number, victim)),)
    require(not scope.declared, "X might change between the times")
    return p.Note(number), p.Repeat(times, damage(p.Noted(), victim))


@rule("effect", "deal <digits> damage to all players")
def damage_to_both(digits: int) -> p.Effects:
    return (p.InTurn(damage(p.Number(digits), "you"), damage(p.Number(digits), "opponent")),)


@rule("effect", "deal either <numbers> damage to <victim>")
def damage_of_choice(numbers: tuple[int, ...], victim: p.Who) -> p.Effects:
    modes = (p.Mode(f"Deal {number} damage", damage(p.Number(number), victim)) for number in numbers)
    return (p.Modal(tuple(modes)),)


@rule("effect", "deal the same damage to <victim>")
def same_damage(scope: Scope, victim: p.Who) -> p.Effects:
    require({trigger.event for trigger in scope.triggers} == {"damage"}, "no damage set the ability off")
    return damage(p.DamageDealt(), victim)


@rule("effect", "perform the <icon> effect")
def perform(icon: p.Icon) -> p.Effects:
    require(icon not in ("soul", "shot", "treasure"), "that icon's effect needs a trigger check")
    return (p.Perform(icon),)


@rule("effect", "you may pay the cost")
def pay(scope: Scope) -> p.Effects:
    if choices := scope.cost_choices:
        scope.cost_choices = ()
        return (p.Modal(tuple(p.Mode(text[0].upper() + text[1:], (p.Pay(cost),)) for text, cost in choices)),)
    require(scope.cost, "there is no cost to pay")
    cost, scope.cost = scope.cost, ()
    return (p.Pay(cost),)
