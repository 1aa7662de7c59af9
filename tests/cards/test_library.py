import json
from pathlib import Path

import pytest

from weiss_client._shared.errors import DeckError, UsageError
from weiss_server.cards import Library, import_cards
from weiss_server.cards import program as p

SAMPLE = Path(__file__).with_name("data") / "version-1.lib"
GATE = "(: When this card triggers, you may choose 1 climax in your waiting room, and return it to your hand)"


def ids(library):
    return {card.number: card.id for card in library.imported}


def test_a_version_1_file_still_loads():
    library = Library.load(SAMPLE)
    owl = library.find("TST/T01-001")
    assert ids(library) == {"TST/T01-001": 256, "TST/T01-002": 257}
    assert (owl.name, owl.kind, owl.color, owl.level, owl.cost) == ("Barn Owl", "character", "blue", 2, 1)
    assert (owl.power, owl.soul, owl.triggers, owl.traits) == (7500, 1, ("soul",), ("Owl",))
    assert library.program(owl).abilities[0].keywords == ("encore",)


def test_a_path_may_be_text_and_start_at_home(monkeypatch):
    monkeypatch.setenv("HOME", str(SAMPLE.parent))
    assert ids(Library.load(f"~/{SAMPLE.name}")) == {"TST/T01-001": 256, "TST/T01-002": 257}
    with pytest.raises(UsageError, match="the library must be a path, not int"):
        Library.load(3)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.replace(b"library 1", b"library 3"), "version 3.*upgrade"),
        (lambda data: data.replace(b"7500", b"7000"), "damaged"),
        (lambda data: data[:-9], "damaged"),
        (lambda data: b"[]", "not a card library"),
    ],
)
def test_a_bad_file_is_named(damage, message):
    with pytest.raises(UsageError, match=message):
        Library.from_bytes(damage(SAMPLE.read_bytes()))


def test_ids_are_sorted_at_first_and_never_change(add_cards, entry):
    first, _ = add_cards(entry("B/1-2"), entry("B/1-1"))
    assert ids(first) == {"B/1-1": 256, "B/1-2": 257}
    second, report = add_cards(entry("A/1-1"), entry("B/1-2", power="2000"))
    assert ids(second) == ids(first) | {"A/1-1": 258}
    assert second.find("B/1-2").power == 2000
    assert (report.added, report.updated, report.total) == (1, 1, 3)
    assert second.digest != first.digest
    assert add_cards(entry("A/1-1", power="500"))[0].digest == second.digest


def test_built_in_cards_are_in_a_library_but_not_its_file(add_cards, entry, library_path):
    library, report = add_cards(entry(), entry("WSV/B01-001"))
    assert library.cards[:-1] == Library.builtin().cards
    assert b"WSV" not in library_path.read_bytes()
    assert "built-in" in report.left_out[0]


def test_an_import_past_the_last_id_writes_nothing(add_cards, entry, library_path):
    library, _ = add_cards(*(entry(f"A/1-{n}") for n in range(32_512)))
    assert library.cards[-1].id == 32_767
    before = library_path.read_bytes()
    with pytest.raises(UsageError, match="32,767"):
        add_cards(entry())
    assert library_path.read_bytes() == before


def test_a_broken_set_file_writes_nothing(tmp_path, entry, library_path):
    (tmp_path / "a.json").write_text(json.dumps([entry()]))
    (tmp_path / "b.json").write_text("[{")
    with pytest.raises(UsageError, match=r"b\.json is not JSON"):
        import_cards(tmp_path, library_path)
    assert not library_path.exists()


def test_another_file_is_not_overwritten(add_cards, entry, library_path):
    library_path.write_text("notes")
    with pytest.raises(UsageError, match="not a card library"):
        add_cards(entry())
    assert library_path.read_text() == "notes"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings(add_cards, entry, encoding):
    assert add_cards(entry(name="Éclair"), encoding=encoding)[0].imported[0].name == "Éclair"


def test_a_name_has_one_form(add_cards, entry):
    library, _ = add_cards(entry(name="E\u0301clair\0", color="ｒｅｄ", attributes=["E\u0301lan"]))
    card = library.imported[0]
    assert (card.name, card.color, card.traits) == ("\xc9clair", "red", ("\xc9lan",))


def test_known_faults_are_mended(add_cards, entry):
    library, report = add_cards(
        entry("A/1-1", "－", color="Yellow", trigger=["BLUE"], attributes=["Owl・Night", "-・-", ""]),
        entry("A/1-2", type="Climax", level="CX", cost="－", trigger=["COME BACK"]),
    )
    owl, climax = library.imported
    assert (owl.color, owl.triggers, owl.traits, owl.text) == ("yellow", ("soul",), ("Owl", "Night"), "")
    assert (climax.level, climax.cost, climax.triggers) == (0, 0, ("comeback",))
    assert report.mended == ["A/1-1: trigger BLUE read as soul"]


def test_unusable_entries_are_left_out(add_cards, entry):
    bad = [
        7,
        entry("no spaces"),
        entry(color="mauve"),
        entry(level="two"),
        entry(cost=500),
        entry(ability=[1]),
    ]
    library, report = add_cards(entry("A/1-1"), entry("A/1-1", power=5), *bad)
    assert [card.power for card in library.imported] == [1000]
    assert [line.split(":")[0] for line in report.left_out] == [f"set.json, entry {n}" for n in range(2, 9)]


@pytest.mark.parametrize(
    ("fields", "fault", "correction"),
    [
        ({"power": "-"}, "no power", "power = 500"),
        ({"soul": 0}, "no soul", "soul = 0"),
        ({"trigger": ["PLAID"]}, "PLAID", "triggers = []"),
        ({"type": "Climax", "ability": [GATE]}, "gate trigger", 'triggers = ["soul", "gate"]'),
        ({"type": "Event", "power": "9000", "soul": 2}, "type may be wrong", 'kind = "character"'),
        (
            {"ability": ["【ACT】 [(1)] Choose 1 card with in its trigger icon in your hand."]},
            "not understood",
            'lost_icon = "gate"',
        ),
    ],
)
def test_faulty_data_is_unsupported_until_corrected(add_cards, entry, tmp_path, fields, fault, correction):
    library, _ = add_cards(entry(**fields))
    with pytest.raises(DeckError, match=fault):
        library.program(library.imported[0])
    table = tmp_path / "mine.toml"
    table.write_text(f'[cards."TST/T01-001"]\n{correction}\n')
    library, _ = add_cards(entry(**fields), corrections=[table])
    assert library.program(library.imported[0]).id == 256


def test_a_bad_correction_is_named(add_cards, entry, tmp_path):
    table = tmp_path / "mine.toml"
    table.write_text('[cards."TST/T01-001"]\npowr = 1\n')
    with pytest.raises(UsageError, match=r"mine\.toml.*powr"):
        add_cards(entry(), corrections=[table])


def test_names_in_text_are_matched_to_the_cards_that_have_them(add_cards, entry):
    library, _ = add_cards(
        entry("A/1-1", name="Ada, Night-Watcher"),
        entry("A/1-2", '【CONT】 All of your "Ada, night watcher" get +1 soul.'),
        entry("A/1-3", '【CONT】 All of your "Ada, Night-Wacher" get +1 soul.'),
        entry("A/1-4", '【CONT】 All of your "Night-Watcher, Ada" get +1 soul.'),
    )
    clause = library.program(library.find("A/1-2")).abilities[0].body.clauses[0]
    assert clause.targets.filter == p.Named("Ada, Night-Watcher")
    for number in ("A/1-3", "A/1-4"):
        with pytest.raises(DeckError, match='may mean "Ada, Night-Watcher"'):
            library.program(library.find(number))


def test_text_that_looks_for_a_named_card_where_it_cannot_be_is_unsupported(add_cards, entry):
    library, _ = add_cards(
        entry("A/1-1", name="Ada"),
        entry("A/1-2", name="Dawn Chorus", type="Climax", power="-", soul=0),
        entry("A/1-3", '【ACT】 [Put 1 "Dawn Chorus" underneath this card as a marker] Draw 1 card.'),
        entry("A/1-4", '【CONT】 If "Ada" is in your climax area, this card gets +1 soul.'),
        entry("A/1-5", '【ACT】 [Put 1 "Ada" underneath this card as a marker] Draw 1 card.'),
        entry("A/1-6", '【CONT】 If "Dawn Chorus" is in your climax area, this card gets +1 soul.'),
    )
    for number, name in [("A/1-3", "Dawn Chorus"), ("A/1-4", "Ada")]:
        with pytest.raises(DeckError, match=f'where it cannot be: "{name}"'):
            library.program(library.find(number))
    assert not any(library.unread(library.find(number)) for number in ("A/1-5", "A/1-6"))
