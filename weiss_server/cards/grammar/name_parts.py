"""Names that a text gives in two languages, as in "Ann(アン)". The card data has only English names."""

import re
import tomllib
from functools import cache
from pathlib import Path

import msgspec

from .. import program as p
from .scope import require

JAPANESE = re.compile("[\u3040-\u30fa\u30fc-\u9fff]")
_TWO_LANGUAGES = re.compile(r"(.*?) ?\(([^()]*[^ -~][^()]*)\)")


class Exceptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The numbers of the cards on which the English half gives the wrong answer. See `p.NameHas`."""

    also: tuple[str, ...] = ()
    never: tuple[str, ...] = ()


@cache
def exceptions() -> dict[str, Exceptions]:
    table = (Path(__file__).parents[1] / "data" / "name_parts.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(table), dict[str, Exceptions])


def english(quoted: str) -> str:
    halves = _TWO_LANGUAGES.fullmatch(quoted)
    half = halves[1] if halves else quoted
    require(half and not JAPANESE.search(half), "the data has no Japanese names")
    return half


def name_has(quoted: str) -> p.NameHas:
    """The test for a part of a name, which carries the cards that its Japanese half adds or rules out."""
    halves = _TWO_LANGUAGES.fullmatch(quoted)
    known = exceptions().get(f"{halves[1]}({halves[2]})") if halves else None
    return p.NameHas(english(quoted), known.also, known.never) if known else p.NameHas(english(quoted))
