"""Invented cards for stored games, and a way to compare rows between libraries."""

import numpy as np

import weiss_client as wc

_CHARACTER = {"type": "Character", "color": "RED", "level": 0, "cost": 0, "soul": 1}
OWL = _CHARACTER | {
    "code": "TST/S01-001",
    "name": "Owl",
    "power": 3500,
    "ability": [
        "【CONT】 You can put any number of cards with the same card name as this card into your deck.",
        "【AUTO】 At the beginning of your climax phase, you may draw 1 card.",
    ],
}
SHEEP = _CHARACTER | {
    "code": "TST/S01-002",
    "name": "Sheep",
    "power": 2000,
    "ability": [
        OWL["ability"][0],
        "【AUTO】 At the beginning of your climax phase, choose 1 of your characters, and that character "
        "gets +1000 power until end of turn.",
    ],
}
STRANGER = _CHARACTER | {"code": "AAA/S01-001", "name": "Stranger", "power": 500}
DECK = {OWL["code"]: 23, SHEEP["code"]: 23, "WSV/B01-015": 4}

_NAMING = ("climax", "card", "cards", "source", "subject", "picked")
_CARD_CELLS = [
    cell
    for name, field in wc.get_spec()["fields"].items()
    if name.endswith("_card") or name.partition(".")[2] in _NAMING
    for cell in range(field["offset"], field["offset"] + field["length"])
]


def with_ids(obs, table, ids):
    """Observations from the library of `table`, with the ids that `ids` gives to the cards' numbers."""
    renamed = obs.copy()
    renamed[..., _CARD_CELLS] = np.array([ids.get(number, 0) for number in table["number"]])[
        obs[..., _CARD_CELLS]
    ]
    return renamed


def ids_of(table):
    return {number: id for id, number in enumerate(table["number"]) if number}
