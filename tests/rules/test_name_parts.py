"""A part of a card's name, in any letter case and in two languages (2.1.2)."""

import json

import pytest
from table import character

from weiss_server.cards import program as p
from weiss_server.cards.grammar.name_parts import JAPANESE, english, exceptions
from weiss_server.cards.program.tree import walk

FAN = '【CONT】 This card gets +1000 power for each of your other characters with "{}" in its card name.'
NOVA_FAN = character("Stargazer", FAN.format("NOVA"))
NOVA, SUPERNOVA = character("Little Nova"), character("Supernova")
FANS = {
    part: character(f"Admirer {at}", FAN.format(part))
    for at, part in enumerate(["Yuuki(ユウキ)", "Yuuki", "Pito (ピト)", "Rin(凛)", "Rin(リン)"])
}


def test_letter_case_does_not_matter(game):
    assert game("main", stage=[NOVA_FAN, NOVA]).you.power(0) == 4000
    assert game("main", stage=[NOVA_FAN, SUPERNOVA]).you.power(0) == 3000


def test_a_family_name_is_not_the_given_name_that_is_spelt_alike(real_game):
    assert real_game("main", stage=["SAO/S47-E008", "SAO/S47-E020"]).you.power(0) == 4500


@pytest.mark.parametrize(
    ("part", "card", "counts"),
    [
        ("Yuuki(ユウキ)", "SAO/S47-E020", False),
        ("Yuuki(ユウキ)", "SAO/S80-E001", True),
        ("Yuuki", "SAO/S47-E020", True),
        ("Pito (ピト)", "GGO/S59-E075", True),
        ("Rin(凛)", "FS/S34-E061", True),
        ("Rin(リン)", "FS/S34-E061", False),
    ],
)
def test_the_japanese_half_decides(real_game, part, card, counts):
    assert real_game("main", stage=[FANS[part], card]).you.power(0) == 3000 + 1000 * counts


def test_each_exception_is_borne_out_and_reaches_a_program(real_cards, test_data):
    lines = test_data("cards/other-sources/japanese.jsonl").read_text(encoding="utf-8").split("\n")
    japanese = {card["number"]: card["name"] for card in map(json.loads, filter(None, lines))}
    texts = [(card, card.text.replace(" (", "(")) for card in real_cards.imported if "(" in card.text]
    texts = [(card, text) for card, text in texts if JAPANESE.search(text)]
    reached = 0
    for quoted, known in exceptions().items():
        half, other = english(quoted), quoted.rpartition("(")[2][:-1]
        for number in known.never:
            assert half.lower() in real_cards.find(number).name.lower(), (quoted, number)
            assert other not in japanese.get(number, ""), (quoted, number)
        assert all(other in japanese.get(number, other) for number in known.also), quoted
        asked = (card for card, text in texts if f"{half}({other})" in text)
        askers = [card for card in asked if not real_cards.unread(card)]
        for card in askers:
            assert p.NameHas(half, known.also, known.never) in walk(real_cards.program(card)), card.number
        reached += len(askers)
    assert reached > 200
