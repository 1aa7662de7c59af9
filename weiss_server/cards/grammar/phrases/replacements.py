"""Replacement effects: "if ... would ..., instead" (8.10). Each is a flag that a rule asks for."""

from ... import program as p
from ..build import THIS
from ..parser import rule, words
from ..scope import require
from .changes import Clauses, flags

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
