"""The TOML file, and the examples of it."""

import re
import tomllib
from pathlib import Path

import pytest
from msgspec import structs

import weiss_client as wc
from weiss_server.daemon.config import Config, Limits, load_config

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "weiss.toml"


def test_the_default_example_has_every_key_at_its_default(file):
    assert load_config(CONFIGS / "default.toml", {}) == Config()
    file.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", (CONFIGS / "default.toml").read_text()))
    table = tomllib.loads(file.read_text())
    assert set(table) == set(Config.__struct_fields__)
    assert table["limits"] == structs.asdict(Limits())
    assert load_config(file, {}).workers == table["workers"]


def test_the_shared_host_example_serves_real_cards(serve, real_library, reference_deck, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "weiss").mkdir()
    (home / "weiss" / "cards.lib").symlink_to(real_library)
    daemon = serve(
        "--config", CONFIGS / "shared-host.toml", "--workers=1", at=home / "weiss" / "daemon", HOME=str(home)
    )
    assert len(daemon.server.pool(2, decks=[reference_deck("quintuplets-aggro")] * 2).reset()) == 2


def test_paths_start_from_the_files_folder(file, monkeypatch):
    monkeypatch.setenv("HOME", "/home/someone")
    file.write_text('address = "run"\ncards = "~/cards.lib"')
    config = load_config(file, {})
    assert (config.address, config.cards) == (str(file.parent / "run"), "/home/someone/cards.lib")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_as_any_editor_saves_it(file, encoding, newline):
    file.write_text("# café\nworkers = 3\n[limits]\nenvs = 9\n", encoding, newline=newline)
    assert load_config(file, {}) == Config(workers=3, limits=Limits(envs=9))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"worker = 2", "'worker'.*did you mean 'workers'"),
        (b"[server]\nworkers = 2", "'server'.*the keys are address"),
        (b"[limits]\nworkers = 2", "limits: unknown key 'workers'"),
        (b"workers = 0", "workers.*>= 1"),
        (b"workers = 100000", "workers.*<= 1024"),
        (b'workers = "2"', "workers.*`int`.*`str`"),
        (b"workers = true", "workers.*`bool`"),
        (b"workers = " + b"9" * 5000, "not valid TOML"),
        (b"limits = 5", "limits.*`int`"),
        (b"[limits]\nenvs = -1", "limits.envs"),
        (b'log_level = "loud"', "log_level.*'debug'"),
        (b'address = ""', "address"),
        (b'address = "a\\u0000b"', "address.*null"),
        (b'cards = "~no-such-user-of-weiss/x"', "cards.*unknown home"),
        (b"\nworkers: 2", "not valid TOML.*line 2"),
        (b"workers = 1\nworkers = 2\n", "not valid TOML.*line 2"),
        (b"# \x81 ", "not valid TOML"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
        (b"#" * (2 << 20), "limit of 1 MB"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_wrong_file_is_named_with_the_cause(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(wc.UsageError, match=f"weiss.toml.*{cause}"):
        load_config(file, {})
