"""The scenes find dead text in invented cards, and pass the same text once it can work."""

import json

import pytest
from engine.scenes import faults, play_scenes
from msgspec.structs import replace

from weiss_server.cards import Library, import_cards
from weiss_server.cards import program as p
from weiss_server.cards.program.tree import rewrite

GAMES = {"fewest": 1, "most": 1_000, "patient": 3_000}
ALARM_ACT = "【ACT】 [(1)] Put this card on any position of your stage."
ALARM = f'【CONT】 Alarm If this card is the top card of your clock, this card gets "{ALARM_ACT}".'
WITH_ADA = '【AUTO】 When this card attacks, if you have another "Ada", draw 1 card.'


@pytest.fixture
def play(run_example, tmp_path):
    """Plays the scenes of a character with this text. `others` holds the name and text of other ones."""

    def play(text, others=(), change=lambda part: part):
        facts = {"type": "Character", "color": "RED", "level": 0, "cost": 0, "power": 3000, "soul": 1}
        entries = [
            {"code": f"TST/S01-{number}", "name": name, "ability": [line], **facts}
            for number, (name, line) in enumerate([("Lead", text), *others], 1)
        ]
        (tmp_path / "set.json").write_text(json.dumps(entries))
        import_cards(tmp_path / "set.json", tmp_path / "cards.lib")
        library = Library.load(tmp_path / "cards.lib")
        program = library.program
        library.program = lambda card: rewrite(program(card), change)
        return play_scenes(run_example, library, [library.find("TST/S01-1")], GAMES)

    return play


@pytest.mark.parametrize(
    ("text", "live", "dead", "fault"),
    [
        (
            "【AUTO】 When this card attacks, if your level is {} or higher, draw 1 card.",
            3,
            4,
            "never resolves",
        ),
        ("【ACT】 [【REST】 {} of your characters] Draw 1 card.", 5, 6, "never resolves"),
        ("【AUTO】 Encore [Put {} cards from your clock into your waiting room]", 4, 7, "never resolves"),
        (
            "【AUTO】 [【REST】 {} of your characters] When this card attacks, you may pay the cost. "
            "If you do, draw 1 card.",
            4,
            5,
            "can never be paid for",
        ),
        (
            "【ACT】 [(1)] Draw 1 card. If you have {} or more characters, draw 1 card.",
            5,
            6,
            "has a condition that never holds",
        ),
        ("【CONT】 If you have {} or more other characters, this card gets +1 soul.", 4, 5, "never applies"),
        (
            "【AUTO】 When this card attacks, at the beginning of your next draw phase, "
            "if your level is {} or higher, draw 1 card.",
            2,
            4,
            "never resolves",
        ),
    ],
)
def test_text_that_asks_for_the_impossible_is_found(play, text, live, dead, fault):
    assert faults(play(text.format(live))) == []
    assert f"TST/S01-1: {fault}: {text.format(dead)}" in faults(play(text.format(dead)))


def test_an_act_that_is_granted_where_it_does_not_work_is_found(play):
    def only_on_stage(part):
        is_act = isinstance(part, p.Ability) and isinstance(part.body, p.Act)
        return replace(part, zones=("stage",)) if is_act else part

    assert faults(play(ALARM)) == []
    assert faults(play(ALARM, change=only_on_stage)) == [f"TST/S01-1: never resolves: {ALARM_ACT}"]


@pytest.mark.parametrize(
    ("others", "lacking"),
    [
        ([("Ada", "")], []),
        ([("Ada", "【AUTO】 Sing a song.")], ["TST/S01-2, which is unsupported"]),
        ([], ['"Ada", which no card has']),
    ],
)
def test_a_stand_in_plays_only_for_a_partner_that_cannot(play, others, lacking):
    [scene] = play(WITH_ADA, others)
    assert (scene.unused, scene.lacking) == ([], lacking)


def test_a_missing_partner_is_no_excuse_for_dead_text(play):
    text = WITH_ADA.replace(", draw", ", and your level is 4 or higher, draw")
    assert f"TST/S01-1: never resolves: {text}" in faults(play(text))


def test_a_partner_that_is_never_of_the_sort_asked_for_gets_no_stand_in(play):
    text = WITH_ADA.replace("another", "another blue")
    assert f"TST/S01-1: never resolves: {text}" in faults(play(text, [("Ada", "")]))
