"""A library's cards, as arrays for a model."""

from typing import Any

import numpy as np

from .._shared.spec import SPEC


def card_table(reply: dict[str, Any]) -> dict[str, Any]:
    """Spreads the daemon's columns, which have one entry a card, over arrays indexed by card id."""
    ids, enums = reply["id"], SPEC["enums"]
    size = max(ids) + 1

    def by_id(values: Any, dtype: type, blank: object = 0) -> Any:
        given: Any = np.array(values, dtype)
        column = np.full((size, *given.shape[1:]), blank, given.dtype)
        column[ids] = given
        return column

    trait_names = list(dict.fromkeys(trait for traits in reply["traits"] for trait in traits))
    trait_ids = {name: number for number, name in enumerate(trait_names, 1)}
    most = max(map(len, reply["traits"]))
    counts = {icons: [*map(icons.count, enums["icon"])] for icons in set(map(tuple, reply["triggers"]))}
    table = {
        "digest": reply["digest"],
        "present": by_id([True] * len(ids), np.bool_),
        **{name: by_id(reply[name], np.str_, "") for name in ("number", "name")},
        "text": by_id(reply["text"], np.object_, ""),
        **{
            name: by_id([enums[name].index(value) for value in reply[name]], np.int8, -1)
            for name in ("kind", "color")
        },
        **{name: by_id(reply[name], np.int32) for name in ("level", "cost", "power", "soul")},
        "triggers": by_id([counts[tuple(icons)] for icons in reply["triggers"]], np.int8),
        "traits": by_id(
            [[*map(trait_ids.get, names), *[0] * (most - len(names))] for names in reply["traits"]], np.int32
        ),
        "trait_names": ["", *trait_names],
    }
    if "abilities" in reply:
        abilities = np.frombuffer(reply["abilities"], np.float32).reshape(len(ids), -1)
        table |= {"abilities": by_id(abilities, np.float32), "ability_names": reply["ability_names"]}
    return table
