import json
import re

import msgspec
import pytest
from click.testing import CliRunner

from weiss_server.cards import Library, resolve_deck
from weiss_server.cards import program as p
from weiss_server.cards.program.tree import walk
from weiss_server.cards.reports.readable import describe_card, outline
from weiss_server.cli import main

DRAW = "【AUTO】 When this card attacks, you may draw 2 cards."


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, color=True)
    assert result.exit_code == code, result.output
    return result


@pytest.fixture
def cards(add_cards, entry, library_path):
    """Runs a `cards` command on a small library, and gives what it prints."""
    add_cards(
        entry("A/S1-1", DRAW, name="Éclair", level=2, attributes=["Night Owl"], trigger=["SOUL"]),
        entry("A/S1-2", "【CONT】 Hum 2 tunes.", DRAW, name="[red]Odd\x1b[2J\x9b", color="BLUE"),
        entry("B/S2-1", "【CONT】 Hum 3 tunes.", "【CONT】 Sing."),
        entry("B/S2-2", type="Climax"),
    )
    return lambda *arguments: run("cards", *arguments, "--cards", library_path).stdout


def test_import_reports_its_progress_and_each_entry(tmp_path, entry, library_path):
    source = tmp_path / "set.json"
    source.write_text(json.dumps([entry("A/1-1", trigger=["BLUE"]), entry("A/1-2", color="mauve")]))
    result = run("cards", "import", source, "--out", library_path)
    assert "mended: A/1-1" in result.stdout and "left out: set.json, entry 2: A/1-2" in result.stdout
    assert "Reading set files: 1 of 1" in result.stderr
    assert run("cards", "ids", "--cards", library_path).stdout == "weiss-ids 1\n256 A/1-1\n"


def test_a_long_import_names_every_loss_and_only_a_few_mended_cards(tmp_path, entry, library_path):
    source = tmp_path / "set.json"
    kinds = {
        "mended": {"trigger": ["BLUE"]},
        "faulty": {"trigger": ["MAUVE"]},
        "left out": {"color": "mauve"},
    }
    entries = [entry(f"A/{at}-{n}", **facts) for at, facts in enumerate(kinds.values()) for n in range(20)]
    source.write_text(json.dumps(entries))

    def counts(*options):
        text = run("cards", "import", source, "--out", library_path, *options).stdout
        assert "20 mended, 20 unsupported for faulty data, 20 left out" in text
        named = [len(re.findall(f"^{kind}: .*A/", text, re.MULTILINE)) for kind in kinds]
        return named, text.count("and 15 more, which --verbose lists")

    assert counts() == ([5, 5, 20], 2)
    assert counts("--verbose") == ([20, 20, 20], 0)


def test_coverage(cards):
    assert json.loads(cards("coverage", "--json", "--top", 1)) == {
        "total": 4,
        "exact": 2,
        "decks": None,
        "sets": {name: {"total": 2, "exact": 1, "decks": None} for name in ("A/S1", "B/S2")},
        "titles": {name: {"total": 2, "exact": 1, "decks": None} for name in ("A", "B")},
        "unread": [{"clause": "【CONT】 Hum N tunes", "example": "A/S1-2", "cards": 2, "alone": 1}],
    }
    assert cards("coverage").endswith("2 of 4 imported cards are exact (50.0%)\n")


def test_coverage_gives_the_share_of_drawn_decks(add_cards, entry, library_path):
    def set_of(name, unsupported, rarity="", climaxes=2):
        """Fifteen exact commons and the climaxes, and one more card that is unsupported."""
        yield from (entry(f"{name}-{n}", rarity="C") for n in range(15))
        yield from (entry(f"{name}-9{n}", type="Climax") for n in range(climaxes))
        yield entry(f"{name}-50", "【CONT】 Hum.", type=unsupported, rarity=rarity)

    add_cards(
        *set_of("A/S1", "Climax"),
        *set_of("A/S2", "Character", "C"),
        *set_of("B/S3", "Character", "ＲＲ/SP"),
        *set_of("B/S4", "Character", climaxes=1),
    )
    report = json.loads(run("cards", "coverage", "--json", "--cards", library_path).stdout)
    shares = {name: tally["decks"] for name, tally in (report["sets"] | report["titles"]).items()}
    assert shares["A/S1"] == pytest.approx(1 / 3, abs=0.03)
    assert shares["A/S2"] == pytest.approx(1 / 16, abs=0.02)
    # A card that is five times as likely as the others is hardly ever the one left over.
    assert shares["B"] == shares["B/S3"] < 0.002 and shares["B/S4"] is None
    assert shares["A"] == pytest.approx((shares["A/S1"] + shares["A/S2"]) / 2)
    assert report["decks"] == pytest.approx((2 * shares["A"] + shares["B"]) / 3)
    text = run("cards", "coverage", "--cards", library_path).stdout
    assert text.endswith(f"{report['decks']:.1%} of decks drawn from one set are playable\n")
    assert re.search(rf"\nA +34 +36 +94.4% +{shares['A']:.1%}\n", text)


def test_show_puts_each_program_under_its_line(cards):
    exact, odd = cards("show", "a/s1-1", "A/S1-2").split("\n\n")
    assert exact.startswith("A/S1-1 Éclair (id 256): exact") and "[red]Odd" in odd and "\x1b" not in odd
    hum, draw = odd.split("\n> ")[1:]
    assert "! not understood" in hum and "Auto" not in hum
    assert draw.startswith(DRAW) and "May" in draw and "Number(2)" in draw and exact.count(draw.strip()) == 1


def test_show_names_every_part_of_a_program():
    library = Library.builtin()
    for card in library.cards:
        shown = "\n".join(line for line in describe_card(library, card)[3:] if not line.startswith(">"))
        bodies = tuple(ability.body for ability in library.program(card).abilities)
        names = [type(part).__name__ for part in walk(bodies)]
        assert re.findall(r"\b[A-Z]\w+", re.sub(r'"(\\.|[^"\\])*"', "", shown)) == names
        assert ("counter: true" in shown.split("\n")) == library.program(card).counter


def test_an_outline_shows_just_the_fields_that_are_set():
    class Novel(msgspec.Struct):
        cards: object
        into: int | None = None
        up_to: bool = False

    assert outline(Novel(p.Named("Barn Owl"), into=0)) == ['Novel(cards: Named("Barn Owl"), into: 0)']


def test_a_draw_is_seeded_and_exact(cards, library_path):
    draws = [
        re.findall(r"(\S+) .*: exact\n", cards("show", "--draw", 2, "--seed", n)) for n in [*range(8), 0]
    ]
    assert draws[0] == draws[-1]
    assert set(map(tuple, draws)) == {("A/S1-1", "B/S2-2"), ("B/S2-2", "A/S1-1")}
    assert "only 2 are exact" in run("cards", "show", "--draw", 3, "--cards", library_path, code=1).stderr


@pytest.mark.parametrize(
    ("query", "found"),
    [
        (["eclair"], ["A/S1-1"]),
        (["TUNES", "draw 2"], ["A/S1-2"]),
        (["--set", "a/s1", "--colour", "Blue"], ["A/S1-2"]),
        (["--set", "S2", "--kind", "climax"], ["B/S2-2"]),
        (["--set", "A", "--level", 2, "--level", 3], ["A/S1-1"]),
        (["--trait", "night owl", "--trigger", "soul", "--cost", 0], ["A/S1-1"]),
        (["--set", "A", "--set", "B", "--exact"], ["A/S1-1", "B/S2-2"]),
        (["--unsupported"], ["A/S1-2", "B/S2-1"]),
        (["--limit", 1], ["A/S1-1"]),
        (["no such words"], []),
    ],
)
def test_search(cards, query, found):
    text, as_json = cards("search", *query), cards("search", *query, "--json")
    assert [line.split()[0] for line in text.splitlines()] == found
    assert [card["number"] for card in json.loads(as_json)] == found
    assert (text + as_json).replace("\n", "").isprintable()


def test_deck_check_prints_a_deck_file(tmp_path):
    listing = run("deck", "check", "memory").stdout
    assert listing.endswith("legal: 50 cards, all exact\n")
    (tmp_path / "copy.txt").write_text(listing)
    assert run("deck", "check", tmp_path / "copy.txt").stdout == listing


def test_deck_check_says_what_it_converted(add_cards, entry, tmp_path, library_path):
    add_cards(entry("A/W91-E001"), entry("A/W91-E002"), entry("A/W91-E003", name="Snowy Owl"))
    rest = "\n".join(card.number for card in resolve_deck(Library.builtin(), "aggro", "")[4:])
    (tmp_path / "deck.txt").write_text(f"A/W91-001\nA/W91-001\nA_W91-E002.jpg\nsnowy owl x1\n{rest}")
    assert run("deck", "check", tmp_path / "deck.txt", "--cards", library_path).stdout.splitlines()[-4:] == [
        "# line 1: read the Japanese A/W91-001 as A/W91-E001",
        "# line 3: read the image A_W91-E002.jpg as A/W91-E002",
        "# line 4: read the name 'snowy owl' as A/W91-E003",
        "# legal: 50 cards, all exact",
    ]


def test_deck_check_blanks_only_when_asked(cards, tmp_path, library_path):
    first, rest = run("deck", "check", "memory").stdout.split("\n", 1)
    (tmp_path / "deck.txt").write_text(f"{first.split()[0]} B/S2-1\n{rest}")
    check = ["deck", "check", tmp_path / "deck.txt", "--cards", library_path]
    assert "line 1: B/S2-1 (Card B/S2-1) is unsupported" in run(*check, code=1).stderr
    assert run(*check, "--allow-unsupported").stdout.splitlines()[-3:] == [
        "# blanked: B/S2-1 (Card B/S2-1): 【CONT】 Hum 3 tunes.",
        "# blanked: B/S2-1 (Card B/S2-1): 【CONT】 Sing.",
        "# legal: 50 cards, abilities blanked: 2",
    ]
