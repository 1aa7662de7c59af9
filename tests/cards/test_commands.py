import json

from click.testing import CliRunner

from weiss_server.cards.commands import cards, deck


def run(group, *arguments):
    return CliRunner().invoke(group, list(map(str, arguments)), catch_exceptions=False, color=True).output


def test_import_then_coverage_and_show(tmp_path, entry, library_path):
    source = tmp_path / "set.json"
    odd = entry("A/1-2", "【CONT】 Hum.", name="[red]Odd\x1b[2J")
    source.write_text(json.dumps([entry("A/1-1", "【CONT】 Great Performance", trigger=["BLUE"]), odd, {}]))

    imported = run(cards, "import", source, "--out", library_path)
    assert "mended: A/1-1" in imported and "left out: set.json, entry 3" in imported
    assert json.loads(run(cards, "coverage", "--cards", library_path, "--json")) == {"total": 2, "exact": 1}
    assert "great_performance" in run(cards, "show", "a/1-1", "--cards", library_path)
    shown = run(cards, "show", "A/1-2", "--cards", library_path)
    assert "[red]Odd" in shown and "\x1b" not in shown and "not understood" in shown


def test_deck_check_prints_a_deck_file(tmp_path):
    listing = run(deck, "check", "memory")
    assert listing.endswith("legal: 50 cards, all exact\n")
    (tmp_path / "copy.txt").write_text(listing)
    assert run(deck, "check", tmp_path / "copy.txt") == listing
