"""A release's corrections and a user's, on new libraries and on old ones."""

import json
import zlib
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from weiss_client._shared.errors import UsageError
from weiss_server.cards import Card, Library

SAMPLES = Path(__file__).with_name("data")
#: Numbers that the release corrects. The cards that bear them here are invented.
LEVELLED = "5HY/WE43-E33"  # from level 1 and cost 0 to level 2 and cost 1
DOUBTED = "DG/S03-TE11"  # faulty while it is green
REWORDED = "SAO/S20-E107"  # from +1000 to +500
SOULLESS = "GBS/S63-E087"  # from soul 0 to 1
ONCE_FAULTY = "FS/S34-TE08"  # a climax that version 1 marked faulty, and that now has two soul triggers
OWN = "TST/T01-001"
BOOST = "【CONT】 During your turn, this card gets +1000 power."


@pytest.fixture
def table(tmp_path):
    def write(text, name="mine.toml"):
        (tmp_path / name).write_text(text)
        return [tmp_path / name]

    return write


@pytest.fixture
def version_1(library_path):
    """Writes a version 1 library of cards that differ from a plain one in the given facts."""

    def write(*changes):
        plain = Card(0, "", "", "character", "red", 0, 0, 1000, 1, (), (), "")
        cards = [
            replace(plain, id=256 + at, number=number, name=f"Card {number}", **facts)
            for at, (number, facts) in enumerate(changes)
        ]
        body = msgspec.json.encode(cards)
        library_path.write_bytes(b"weiss-library 1 %08x\n" % zlib.crc32(body) + body)
        return Library.load(library_path), cards

    return write


def test_a_version_2_file_loads_and_is_written_the_same():
    data = (SAMPLES / "version-2.lib").read_bytes()
    library = Library.from_bytes(data)
    assert library.cards == Library.load(SAMPLES / "version-1.lib").cards
    assert (library.contents.cards[0].power, library.find(OWN).power) == (7000, 7500)
    assert library.to_bytes() == data


def test_a_version_1_library_gets_the_corrections_with_no_import(version_1):
    library, held = version_1(
        (LEVELLED, {"level": 1}),
        (REWORDED, {"text": BOOST}),
        (DOUBTED, {"color": "green"}),
        (SOULLESS, {"soul": 0, "fault": "the character has no soul"}),
        (
            ONCE_FAULTY,
            {"kind": "climax", "power": 0, "soul": 0, "fault": "the climax's triggers are not all listed"},
        ),
    )
    for opened in (library, Library.from_bytes(library.to_bytes())):
        levelled, reworded, doubted, soulless, climax = opened.imported
        assert (opened.program(levelled).level, opened.program(levelled).cost) == (2, 1)
        assert "+500" in opened.program(reworded).abilities[0].text
        assert "sources differ on its colour" in str(opened.unread(doubted)[0])
        assert (opened.program(soulless).soul, opened.program(climax).triggers) == (1, ("soul", "soul"))
        assert [opened.stored(card) for card in opened.imported] == held


def test_a_version_2_library_holds_no_correction_of_the_release(add_cards, entry, table):
    library, report = add_cards(
        entry(LEVELLED, level=1), corrections=table(f'[cards]\n"{LEVELLED}" = {{ power = 9 }}')
    )
    card = library.find(LEVELLED)
    assert (card.level, card.cost, card.power) == (2, 1, 9)
    assert library.stored(card) == replace(card, level=1, cost=0)
    assert report.mended == [f"{LEVELLED}: level corrected to 2; cost corrected to 1; power corrected to 9"]
    assert library.stored(library.cards[0]) == library.cards[0]


def test_a_library_alone_is_just_its_cards(version_1):
    _, held = version_1((LEVELLED, {"level": 1}), (DOUBTED, {"color": "green", "traits": ("Hot-blooded",)}))
    library = Library(held, alone=True)
    assert list(library.cards) == [library.stored(card) for card in library.cards] == held
    assert [library.program(card).level for card in held] == [1, 0]


def test_the_release_leaves_a_fact_that_the_source_has_changed(add_cards, entry):
    library, _ = add_cards(
        entry(LEVELLED, level=3), entry(DOUBTED, color="RED"), entry("FS/S64-E044", "2 or more other")
    )
    levelled, doubted, worded = map(library.find, (LEVELLED, DOUBTED, "FS/S64-E044"))
    assert (levelled.level, levelled.cost, doubted.fault, worded.text) == (3, 1, "", "2 or more other")


def test_a_users_corrections_win_and_survive_another_import(add_cards, entry, table):
    entries = [entry(LEVELLED, level=1), entry(DOUBTED, color="GREEN"), entry(REWORDED, BOOST)]
    entries.append(entry(OWN, trigger=["SUOL"], attributes=["Owel"]))
    mine = table(f"""
        triggers.SUOL = "soul"
        traits.Owel = ["Owl"]
        [cards]
        "{LEVELLED}" = {{ level = 1 }}
        "{DOUBTED}" = {{ color = "green" }}
        "{REWORDED}" = {{ reword = {{ "+500" = "+700" }} }}
    """)
    first, _ = add_cards(*entries, corrections=mine)
    library, report = add_cards(*entries)
    assert (library.cards, report.updated, report.faulty) == (first.cards, 0, [])
    assert (library.find(LEVELLED).level, library.find(LEVELLED).cost) == (1, 1)
    assert "+700" in library.find(REWORDED).text
    assert (library.find(OWN).triggers, library.find(OWN).traits) == (("soul",), ("Owl",))


def test_a_correction_reaches_an_earlier_card_and_an_empty_one_removes_it(add_cards, entry, table):
    add_cards(entry(OWN))
    library, report = add_cards(entry("A/1-1"), corrections=table(f'cards."{OWN}".power = 9'))
    assert (library.find(OWN).power, report.updated) == (9, 1)
    library, _ = add_cards(entry("A/1-1"), corrections=table(f'cards."{OWN}" = {{}}'))
    assert (library.find(OWN).power, library.own_corrections.cards) == (1000, {})


def test_another_fact_does_not_settle_a_doubt(add_cards, entry, table):
    library, _ = add_cards(entry(DOUBTED, color="GREEN"), corrections=table(f'cards."{DOUBTED}".power = 9'))
    assert library.unread(library.find(DOUBTED))
    library, _ = add_cards(entry(DOUBTED, color="GREEN"), corrections=table(f'cards."{DOUBTED}".fault = ""'))
    assert not library.unread(library.find(DOUBTED))


def test_corrections_written_into_version_1_are_kept(version_1, add_cards, entry):
    library, _ = version_1(
        (LEVELLED, {"level": 3}),
        (DOUBTED, {"color": "blue"}),
        (SOULLESS, {"soul": 0}),
        ("A/1-1", {"fault": "I doubt it"}),
        ("A/1-2", {"power": 4500}),
        ("A/1-3", {"text": BOOST}),
        ("A/1-4", {}),
        ("5HY/W90-E006", {}),
    )
    assert (library.find(LEVELLED).level, library.find(SOULLESS).soul) == (3, 0)
    assert [card.number for card in library.imported if card.fault] == ["A/1-1"]
    entries = [
        *(entry(LEVELLED, level=1), entry(DOUBTED, color="GREEN"), entry(SOULLESS, soul=0), entry("A/1-1")),
        *(entry("A/1-2", power="-"), entry("A/1-3", BOOST.replace("gets", "gtes"))),
        *(entry("A/1-4", trigger=["PLAID"]), entry("5HY/W90-E006")),
    ]
    for _ in range(2):
        again, report = add_cards(*entries)
        assert (again.cards, report.replaced, again.contents.inherited) == (library.cards, [], frozenset())


def test_a_version_1_fact_that_the_source_replaces_is_named(version_1, add_cards, entry):
    version_1((OWN, {"power": 4500}), ("A/1-1", {"power": 4500}))
    library, report = add_cards(entry(OWN))
    assert [card.power for card in library.imported] == [1000, 4500]
    assert report.replaced == [f"{OWN} had power 4500"]
    assert add_cards(entry(OWN, power=500))[1].replaced == []


def test_a_table_that_version_1_wrote_in_may_be_given_again(version_1, add_cards, entry, table):
    version_1((OWN, {"text": BOOST}))
    mine = table(f'cards."{OWN}".reword = {{ gtes = "gets" }}')
    add_cards(entry("A/1-1"), corrections=mine)
    assert add_cards(entry(OWN, BOOST.replace("gets", "gtes")))[0].find(OWN).text == BOOST


def test_a_correction_may_be_in_any_letter_case(add_cards, entry, table):
    mine = table("""
        [Triggers]
        suol = "SOUL"
        [Traits]
        owel = ["Owl"]
        [Cards]
        "tst/t01-001" = { Level = 2, color = "Blue", kind = "Character", triggers = ["SOUL", "COME BACK"] }
    """)
    library, _ = add_cards(
        entry(OWN), entry("A/1-1", trigger=["Suol"], attributes=["Owel"]), corrections=mine
    )
    other, card = library.imported
    assert (card.level, card.color, card.triggers) == (2, "blue", ("soul", "comeback"))
    assert (other.triggers, other.traits) == (("soul",), ("Owl",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('cards."TST/T01-010".level = 1', "unknown card TST/T01-010 .did you mean TST/T01-001"),
        ('cards."WSV/B01-001".level = 1', "built in"),
        (f'cards."{OWN}".level = 1\ncards."{OWN.lower()}".cost = 1', "twice"),
        (f'cards."{OWN}" = {{ level = 1, LEVEL = 2 }}', "twice"),
        (f'cards."{OWN}".reword = {{ dwar = "power" }}', '"dwar" changes nothing'),
        (f'cards."{OWN}".reword = {{ power = "power" }}', '"power" changes nothing'),
        (f'cards."{OWN}".reword = {{ "" = "power" }}', f"{OWN}.*length"),
        (f'cards."{OWN}".rename = {{ Owl = "Hawk" }}', "nothing in its name"),
        (f'cards."{OWN}".lost_icon = "gate"', "no gap"),
        (f'cards."{OWN}".doubled = true', "not there twice"),
        (f'cards."{OWN}" = {{ kind = "event", power = 5 }}', "the event has no power"),
        (f'cards."{OWN}".triggers = ["plaid"]', f"{OWN}.*plaid"),
        (f'cards."{OWN}".was.level = 1', "only the release's"),
        ('triggers.PLAID = "soul"', 'no card has the trigger "plaid"'),
        ('traits.Owel = ["Owl"]', 'no card has the trait "owel"'),
        ("cards = 3", "not a corrections table"),
    ],
)
def test_a_correction_that_can_do_nothing_stops_the_import(
    add_cards, entry, table, library_path, text, message
):
    add_cards(entry(OWN, BOOST))
    before = library_path.read_bytes()
    with pytest.raises(UsageError, match=rf"mine\.toml.*{message}"):
        add_cards(entry("A/1-1"), corrections=table(text))
    assert library_path.read_bytes() == before


def test_only_a_change_is_reported_as_a_mend(add_cards, entry, table):
    assert add_cards(entry(OWN), corrections=table(f'cards."{OWN}".power = 1000'))[1].mended == []


def test_a_kept_correction_that_the_source_has_made_needless_is_named(add_cards, entry, table):
    add_cards(
        entry(OWN, BOOST.replace("gets", "gtes")), corrections=table(f'cards."{OWN}".reword.gtes = "gets"')
    )
    library, report = add_cards(entry(OWN, BOOST))
    assert (library.find(OWN).text, report.mended) == (BOOST, [])
    assert report.idle == [f'{OWN}: rewording "gtes" changes nothing in its text']


def test_a_correction_stands_in_for_a_value_that_no_card_could_hold(add_cards, entry, table):
    broken = entry(OWN, color="mauve", level="two", trigger=["SOUL"] * 3)
    add_cards(broken, corrections=table(f'cards."{OWN}" = {{ color = "red", level = 2, triggers = [] }}'))
    library, report = add_cards(broken)
    assert (library.program(library.find(OWN)).level, report.left_out) == (2, [])


def test_a_name_and_a_doubled_text_can_be_corrected(add_cards, entry, table):
    mine = table(f'cards."{OWN}" = {{ doubled = true, rename = {{ Owel = "Owl" }} }}')
    library, _ = add_cards(entry(OWN, BOOST, BOOST, name="Barn Owel"), corrections=mine)
    assert (library.find(OWN).name, library.find(OWN).text) == ("Barn Owl", BOOST)


def test_a_count_of_trigger_icons_in_the_database_needs_its_icon(add_cards, entry, table):
    text = "【CONT】 This card gets +X power. X is equal to the number of trigger icons in your clock ×500."
    library, _ = add_cards(entry(OWN, text, sid="001"), entry("A/1-1", text))
    assert not library.unread(library.find("A/1-1"))
    assert "lost the icon" in str(library.unread(library.find(OWN))[0])
    library, _ = add_cards(
        entry(OWN, text, sid="001"), corrections=table(f'cards."{OWN}".lost_icon = "soul"')
    )
    assert "of 【SOUL】 trigger" in library.program(library.find(OWN)).abilities[0].text


@pytest.mark.parametrize(
    "words",
    [
        "if that card's trigger icon is {}, draw 1 card",
        "if that card is a climax with a {}in its trigger icon, draw 1 card",
        "if that card is a climax with {}trigger icon, draw 1 card",
        "draw X cards. X is equal to the number of {}in the trigger icons of that card",
    ],
)
def test_a_lost_icon_fills_each_kind_of_gap(add_cards, entry, table, words):
    text = f"【AUTO】 When this card's trigger check reveals a card, {words.format('')}."
    library, _ = add_cards(entry(OWN, text), corrections=table(f'cards."{OWN}".lost_icon = "gate"'))
    assert b'"icon":"gate"' in msgspec.json.encode(library.program(library.find(OWN)))


def without_text(entry, **fields):
    return {key: value for key, value in entry(OWN).items() if key != "ability"} | fields


def test_the_usual_other_names_of_keys_are_read(add_cards, entry):
    fields = {"Abilities": [BOOST], "triggers": ["SOUL"], "traits": ["Owl"], "notes": "mine"}
    library, _ = add_cards(without_text(entry, **fields), entry("TST/T01-002", **fields))
    for card in library.imported:
        assert (card.text, card.triggers, card.traits) == (BOOST, ("soul",), ("Owl",))
    assert len(library.imported) == 2


def test_a_card_that_search_printed_imports_as_it_was(add_cards, entry, library_path):
    first, _ = add_cards(entry(OWN, BOOST, "【AUTO】 Encore [(2)]", trigger=["SOUL"], attributes=["Owl"]))
    library_path.unlink()
    printed = json.loads(msgspec.json.encode(msgspec.structs.asdict(first.find(OWN)) | {"exact": True}))
    assert add_cards(printed)[0].cards == first.cards


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"effects": [BOOST]}, "key 'effects' is not known"),
        ({"ability": [], "trigger": [], "attributes": [], "abilites": [BOOST]}, 'rename it to "ability"'),
        ({"ability": [], "attributes": [], "icon": "SOUL"}, 'it has no "trigger"'),
        ({"ability": ["【AUTO】 Encore [(2)]"], "abilities": [BOOST]}, 'its "ability" twice'),
        ({"Power": 2000}, 'its "power" twice'),
    ],
)
def test_a_key_that_may_hold_a_lost_fact_leaves_the_card_out(add_cards, entry, fields, message):
    library, report = add_cards(entry("A/1-1"), without_text(entry, **fields))
    assert len(library.imported) == 1
    assert message in report.left_out[0]
