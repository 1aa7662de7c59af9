"""Replacement effects: "instead" (8.10). A CONT's is a flag or a `Replacement`, which a rule asks for."""

from msgspec.structs import replace

from ... import program as p
from ...program.tree import walk
from ..build import CHARACTER, OTHER, THIS, all_filters, any_filter, where
from ..checks import check
from ..parser import Phrase, rule, words
from ..scope import Scope, Unreadable, require
from ..variables import read, written
from .changes import OPPOSING_AUTOS, Clauses, flags
from .destinations import Destination
from .quantities import few
from .sorts import Sort

_BACK = "(1|a) character (in|on) your opponent's back stage"


@rule(
    "claim",
    f"(if this card would attack|when this card attacks), you may choose {_BACK}, and this card "
    "frontal attacks that character as the defending character instead",
    f"(if this card would attack|when this card attacks), you may instead choose {_BACK}, and have this "
    "card frontal attack with the chosen character as the defending character",
)
def attack_the_back_stage() -> Clauses:
    return (p.Clause(THIS, flags("reaches_back_stage")),)


@rule("cont", "[<premises>] <replacement> [.]")
def replacing(replacement: p.Replacement, premises: p.Condition | None = None) -> p.Body:
    return p.Replace(replacement, premises)


words(
    "replacement",
    {
        "your opponent's characters cannot be returned to their hand by your @return effects": p.IconTargets(
            "return", p.Pile("opponent", "stage"), barred=True
        ),
        "the damage this card deals is resolved from the bottom of the deck": p.DamageFromBottom(),
        "you do not lose by reaching level 4": p.LosingLevel(5),
    },
)
rule("replacement", "the damage from the effect of your @shot gets + <digits>")(
    lambda digits: p.ShotDamage(few(digits))
)
rule("replacement", "you cannot (receive|take) <digits> or more damage (by|from) " + OPPOSING_AUTOS)(
    lambda digits: p.Shield(all_filters(CHARACTER, p.Master("opponent")), few(digits))
)
rule("replacement", "you cannot (receive|take) damage (by|from) the @auto effect of your <name>")(
    lambda name: p.Shield(all_filters(name, p.Master("you")), 1)
)


@rule(
    "replacement",
    "you may choose [1] <either_name> in your waiting room (with|by) the (effect of <icon>|<icon> effect)",
)
def icon_takes_more(either_name: tuple[p.Filter, ...], icon: p.Icon) -> p.Replacement:
    require(icon in ("comeback", "gate", "choice"), "that icon takes no card from the waiting room")
    return p.IconTargets(icon, where(p.Pile("you", "waiting_room"), any_filter(*either_name)))


@rule(
    "replacement",
    "the number of cards put from the <end> of <whose> deck into <whose:owner> waiting room by the "
    "(effect of the @cxcombo|@cxcombo effect) of your other <name> gets + <digits>",
)
def mills_more(end: bool, whose: p.Who, owner: p.Who, name: p.Filter, digits: int) -> p.Replacement:
    require(whose == owner, "a card would go to a zone that is not its owner's")
    return p.Milling(all_filters(name, OTHER), "cx_combo", whose, few(digits), end)


@rule("effect", "during that attack, when this card deals attack damage to your opponent, <~effect> instead")
def other_attack_damage(scope: Scope, effect: Phrase, text: str) -> p.Effects:
    scope.require_attacking()
    instead: p.Effects = effect.read(scope)
    shares = read(instead) or written(instead) or any(isinstance(part, p.Noted) for part in walk(instead))
    require(not shares, "what happens instead is too intricate")
    ability = check(p.Ability(p.Replace(p.AttackDamage(instead)), text))
    return (p.Modify(THIS, (p.AddAbility(ability),), "end_of_attack"),)


@rule(
    "effect",
    "deal <number> damage to your opponent. put all <sort> revealed by this damage into your opponent's "
    "clock in the revealed order, even if this damage is canceled",
)
def damage_that_sticks(number: p.Quantity, sort: Sort) -> p.Effects:
    return (p.Damage("opponent", number, sort.test),)


@rule("clauses", "<effect:usual>. if <test>, <effect:other> instead")
def other_gain_instead(usual: p.Effects, test: p.Condition, other: p.Effects) -> p.Effects:
    match usual + other:
        case (p.Modify(first), p.Modify(second)) if first == second:
            return (p.If(test, other, usual),)
    raise Unreadable('it is not clear what "instead" replaces')


@rule("clauses", "<effect>. if <test>, you may put that card <destination> instead [of <destination:usual>]")
def other_pile_instead(
    effect: p.Effects, test: p.Condition, destination: Destination, usual: Destination | None = None
) -> p.Effects:
    match effect:
        case (p.Take(who, count=p.Number(1), to=p.ToTop(zone)) as take,) if not read(test):
            require(not usual or usual.for_cards(who) == take.to, "the card would not have gone there")
            require(destination.zone not in ("stage", "climax", zone, take.zone), "it cannot be taken there")
            other = p.Mode(f"Put it {destination.text}", (replace(take, to=destination.for_cards(who)),))
            modes = p.Mode(f"Put it into the {zone.replace('_', ' ')}", effect), other
            return (p.If(test, (p.Modal(modes),), effect),)
    raise Unreadable('it is not clear what "instead" replaces')
