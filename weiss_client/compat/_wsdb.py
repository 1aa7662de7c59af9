"""Reading a WSDB file of version 1: a header, then a list of cards in postcard's encoding.

That encoding does not describe itself, so even abilities that are not played need their shapes here.
"""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any

from .._shared.errors import UsageError
from ._settings import ICONS

MAGIC = b"WSDB"
Reader = Callable[[io.BytesIO], Any]


def _byte(stream: io.BytesIO) -> int:
    if not (data := stream.read(1)):
        raise ValueError("it ends too soon")
    return data[0]


def _unsigned(stream: io.BytesIO) -> int:
    value = 0
    for shift in range(0, 35, 7):
        byte = _byte(stream)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("a number is too long")


def _signed(stream: io.BytesIO) -> int:
    value = _unsigned(stream)
    return (value >> 1) ^ -(value & 1)


def _string(stream: io.BytesIO) -> str:
    length = _unsigned(stream)
    if len(data := stream.read(length)) < length:
        raise ValueError("it ends too soon")
    return data.decode()


def _choice(*values: Any) -> Reader:
    def read(stream: io.BytesIO) -> Any:
        if (index := _unsigned(stream)) >= len(values):
            raise ValueError(f"{index} is not one of {len(values)} variants")
        return values[index]

    return read


_flag = _choice(False, True)


def _optional(item: Reader) -> Reader:
    return lambda stream: item(stream) if _flag(stream) else None


def _list(item: Reader) -> Reader:
    return lambda stream: [item(stream) for _ in range(_unsigned(stream))]


def _fields(**fields: Reader) -> Reader:
    return lambda stream: {name: field(stream) for name, field in fields.items()}


def _variants(**variants: tuple[Reader, ...]) -> Reader:
    """Reads as a tuple of the variant's name and its values."""
    name_of = _choice(*variants)
    return lambda stream: (name := name_of(stream), *(field(stream) for field in variants[name]))


def _skipping(*shapes: tuple[Reader, ...]) -> Reader:
    return _variants(**{str(index): shape for index, shape in enumerate(shapes)})


_kind = _choice("character", "event", "climax")
# Two targets name a slot.
_target = _skipping(*((_byte,) if index in (3, 7) else () for index in range(16)))
_effect = _skipping(
    *[(_byte,), (_byte, _flag), (_signed, _flag), *[()] * 7, (_byte,), (_unsigned, _byte), (_byte,), ()],
    *[(_unsigned, _byte), (_unsigned, _byte), (_unsigned, _unsigned, _byte, _unsigned), ()],
    *[(_signed,), (_byte,), ()],
)
_definition = _fields(
    kind=_unsigned,
    timing=_optional(_unsigned),
    effects=_list(_effect),
    targets=_list(_target),
    cost=lambda stream: [_byte(stream) for _ in range(7)],
    target_card_type=_optional(_kind),
    target_trait=_optional(_unsigned),
    target_level_max=_optional(_byte),
    target_cost_max=_optional(_byte),
    target_limit=_optional(_byte),
)
_search = (_byte, _flag, _optional(_kind))
_template = _variants(
    Vanilla=(),
    ContinuousPower=(_signed,),
    ContinuousCannotAttack=(),
    ContinuousAttackCost=(_byte,),
    AutoOnPlayDraw=(_byte,),
    AutoOnPlaySalvage=_search,
    AutoOnPlaySearchDeckTop=_search,
    AutoOnPlayRevealDeckTop=(_byte,),
    AutoOnPlayStockCharge=(_byte,),
    AutoOnPlayMillTop=(_byte,),
    AutoOnPlayHeal=(_byte,),
    AutoOnAttackDealDamage=(_byte, _flag),
    AutoEndPhaseDraw=(_byte,),
    AutoOnReverseDraw=(_byte,),
    AutoOnReverseSalvage=_search,
    EventDealDamage=(_byte, _flag),
    ActivatedPlaceholder=(),
    ActivatedTargetedPower=(_signed, _byte, _target),
    ActivatedPaidTargetedPower=(_byte, _signed, _byte, _target),
    ActivatedTargetedMoveToHand=(_byte, _target),
    ActivatedPaidTargetedMoveToHand=(_byte, _byte, _target),
    ActivatedChangeController=(_byte, _target),
    ActivatedPaidChangeController=(_byte, _byte, _target),
    CounterBackup=(_signed,),
    CounterDamageReduce=(_byte,),
    CounterDamageCancel=(),
    AbilityDef=(_definition,),
    Unsupported=(_unsigned,),
)
_card = _fields(
    id=_unsigned,
    card_set=_optional(_string),
    kind=_kind,
    color=_choice("yellow", "green", "red", "blue", None),
    level=_byte,
    cost=_byte,
    power=_signed,
    soul=_byte,
    triggers=_list(_choice(*ICONS.values())),
    traits=_list(_unsigned),
    abilities=_list(_template),
    ability_defs=_list(_definition),
    counter_timing=_flag,
    raw_text=_optional(_string),
)


def read(data: bytes) -> list[dict[str, Any]]:
    stream = io.BytesIO(data)
    version = int.from_bytes(stream.read(8)[len(MAGIC) :], "little")
    if version > 1:
        raise UsageError(
            f"it is a WSDB file of version {version}, and only version 1 is read. For the same cards, run "
            "`weiss-server cards import` on the community database and pass that library as db_path; "
            "weiss_client.compat.card_numbers(deck, catalog) turns a deck's ids into card numbers"
        )
    try:
        if version != 1:
            raise ValueError("it has no version")
        cards: list[dict[str, Any]] = _list(_card)(stream)
        if stream.read(1):
            raise ValueError("it goes on after its last card")
    except ValueError as error:
        raise UsageError(f"it is a damaged WSDB file: {error} (byte {stream.tell()})") from None
    return cards
