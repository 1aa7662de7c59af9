"""Replacement effects: "instead" (8.10). That of a CONT is a flag that a rule asks for."""

from msgspec.structs import replace

from ... import program as p
from ..build import THIS
from ..parser import rule, words
from ..scope import Unreadable, require
from ..variables import read
from .changes import Clauses, flags
from .destinations import Destination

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


_CHARACTERS = "(a character|your characters|1 of your characters)"
words("payable", {f"the @act cost for {_CHARACTERS} in your hand or [in your] stage": "marker_pays_act"})
_PAYABLE: dict[str, p.Flag] = {"Encore": "marker_pays_encore", "Change": "marker_pays_change"}


@rule("payable", f"the <quoted> cost for {_CHARACTERS}")
def keyword_cost(quoted: str) -> p.Flag:
    require(quoted in _PAYABLE, "that keyword's cost cannot be replaced")
    return _PAYABLE[quoted]


@rule(
    "claim",
    "if you would pay <payable>, you may put (1|a) marker from underneath this card into your waiting room "
    "instead of (1|a) card from your stock",
)
def marker_for_stock(payable: p.Flag) -> Clauses:
    return (p.Clause(THIS, flags(payable)),)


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
