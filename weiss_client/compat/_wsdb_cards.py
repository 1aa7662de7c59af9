"""A WSDB file's cards as a card set for the daemon, with their templates written out as card text."""

from __future__ import annotations

import zlib
from typing import Any

import msgspec

from .._shared.errors import UsageError

_LAST_ID = 2**15 - 1
_MOST = {"level": 99, "cost": 99, "power": 999_999, "soul": 99}
_ON_PLAY = "【AUTO】 When this card is placed on the stage from your hand, "
_ON_REVERSE = "【AUTO】 When this card becomes 【REVERSE】, "
#: No library card is colourless, and no WSDB card is purple.
_COLORLESS = "【CONT】 This card can be played from your hand without fulfilling color requirements."


def _counted(count: int, noun: str = "card") -> str:
    return f"{count} {noun}" + ("" if count == 1 else "es" if noun == "climax" else "s")


def _salvage(count: int, optional: bool, kind: str | None) -> str:
    cards = "up to " * optional + _counted(count, kind or "card")
    return f"choose {cards} in your waiting room, and return {'it' if count == 1 else 'them'} to your hand."


def _text(template: tuple[Any, ...], card: dict[str, Any]) -> str | None:
    match card["kind"], *template:
        case _, "Vanilla":
            return ""
        case "character", "ContinuousPower", amount:
            return f"【CONT】 This card gets {amount:+} power."
        case "character", "ContinuousCannotAttack":
            return "【CONT】 This card cannot attack."
        case "character", "AutoOnPlayDraw", count:
            return f"{_ON_PLAY}draw {_counted(count)}."
        case "character", "AutoOnPlaySalvage", count, optional, kind:
            return _ON_PLAY + _salvage(count, optional, kind)
        case "character", "AutoOnPlayRevealDeckTop", count:
            return f"{_ON_PLAY}look at the top {_counted(count)} of your deck."
        case "character", "AutoOnPlayStockCharge", count:
            return f"{_ON_PLAY}put the top {_counted(count)} of your deck into your stock."
        case "character", "AutoOnPlayMillTop", count:
            return f"{_ON_PLAY}put the top {_counted(count)} of your deck into your waiting room."
        case "character", "AutoOnPlayHeal", count:
            return f"{_ON_PLAY}choose {_counted(count)} in your clock, and put them into your waiting room."
        case "character", "AutoOnAttackDealDamage", amount, True:
            return f"【AUTO】 When this card attacks, deal {amount} damage to your opponent."
        case "character", "AutoEndPhaseDraw", count:
            return "\n".join(
                f"【AUTO】 At the beginning of {whose} end phase, draw {_counted(count)}."
                for whose in ("your", "your opponent's")
            )
        case "character", "AutoOnReverseDraw", count:
            return f"{_ON_REVERSE}draw {_counted(count)}."
        case "character", "AutoOnReverseSalvage", count, optional, kind:
            return _ON_REVERSE + _salvage(count, optional, kind)
        case "character", "CounterBackup", power if card["counter_timing"]:
            cost = (
                f"({card['cost']}) " * bool(card["cost"])
                + "Put this card from your hand into your waiting room"
            )
            return f"【ACT】 【COUNTER】 Backup {power}, Level {card['level']} [{cost}]"
        case "event", "EventDealDamage", amount, True:
            return f"Deal {amount} damage to your opponent."
    return None


def _row(card: dict[str, Any], card_id: int, number: str) -> list[Any]:
    """The fields of a library file's card, in order."""
    lines = [_COLORLESS] * (card["color"] is None)
    for template in card["abilities"] + [("AbilityDef",)] * len(card["ability_defs"]):
        text = _text(template, card)
        # The compiler cannot read this, so it refuses the card and quotes the template's name.
        lines.append(f"weiss-sim {card['kind']} template {template[0]}" if text is None else text)
    faults = [f"its {name} is {card[name]}" for name, most in _MOST.items() if not 0 <= card[name] <= most]
    faults += ["it has over two trigger icons"] * (len(card["triggers"]) > 2)
    return [
        *(card_id, number, f"Card {card['id']}", card["kind"], card["color"] or "purple"),
        *(min(max(card[name], 0), most) for name, most in _MOST.items()),
        card["triggers"][:2],
        [f"Trait {trait}" for trait in card["traits"]],
        "\n".join(filter(None, lines)),
        ", ".join(faults),
    ]


def convert(cards: list[dict[str, Any]]) -> tuple[bytes, dict[int, str]]:
    """The card set's file, and each WSDB id's card number. Ids too high to keep get the lowest free ones."""
    numbers = {card["id"]: f"WSDB/V1-{card['id']}" for card in cards}
    if len(numbers) < len(cards) or 0 in numbers:
        raise UsageError("its card ids must be distinct, and none may be 0")
    if not 1 <= len(cards) <= _LAST_ID:
        raise UsageError(f"it has {len(cards):,} cards, and must have 1 to {_LAST_ID:,}")
    free = (card_id for card_id in range(1, _LAST_ID + 1) if card_id not in numbers)
    rows = [
        _row(card, card["id"] if card["id"] <= _LAST_ID else next(free), numbers[card["id"]])
        for card in sorted(cards, key=lambda card: card["id"])
    ]
    body = msgspec.json.encode(sorted(rows))
    return b"weiss-card-set 1 %08x\n" % zlib.crc32(body) + body, numbers
