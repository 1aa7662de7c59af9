import json

import pytest

from weiss_server.cards import Library, import_cards
from weiss_server.cards.compiler import compile_card
from weiss_server.cards.database import read_card


def make_entry(code="TST/T01-001", *text, **fields):
    facts = {"type": "Character", "color": "RED", "level": "0", "cost": "0", "power": "1000", "soul": 1}
    if fields.get("type", "Character") != "Character":
        facts |= {"power": "-", "soul": 0}
    return {"code": code, "name": f"Card {code}", "ability": list(text), **facts, **fields}


@pytest.fixture(scope="session")
def entry():
    """Makes an entry in the database's form."""
    return make_entry


@pytest.fixture(scope="session")
def compiled():
    """Compiles an invented card from its lines of text."""

    def compile_text(*text, **fields):
        return compile_card(read_card(make_entry("TST/T01-001", *text, **fields))[0])

    return compile_text


@pytest.fixture
def library_path(tmp_path):
    return tmp_path / "cards.lib"


@pytest.fixture
def add_cards(tmp_path, library_path):
    """Imports entries into `library_path`, and gives the library and the report."""

    def add(*entries, corrections=(), encoding="utf-8"):
        source = tmp_path / "set.json"
        source.write_text(json.dumps(entries, ensure_ascii=False), encoding=encoding)
        report = import_cards(source, library_path, corrections)
        return Library.load(library_path), report

    return add
