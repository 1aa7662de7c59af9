"""Importing from a folder, a zip or a git repository, within the limits."""

import json
import struct
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from weiss_client._shared.errors import UsageError
from weiss_server.cards import Library, import_cards
from weiss_server.cards.importing import sources
from weiss_server.cards.importing.id_lists import format_ids


@pytest.fixture
def tree(entry):
    """A download of the database, with the other JSON that such a folder holds."""
    return {
        "db-main/DB/b.json": json.dumps([entry("B/1-1")]),
        "db-main/DB/a.JSON": json.dumps([entry("A/1-1"), entry("A/1-2")]),
        "db-main/DB/._a.json": "\0",
        "db-main/package.json": "{}",
        "__MACOSX/DB/a.json": "\0",
    }


def write_tree(folder, tree):
    for name, text in tree.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def write_zip(path, tree, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in tree.items():
            archive.writestr(name, text)
    return path


def commit(folder):
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (
        ["init"],
        ["add", "."],
        ["commit", "--no-gpg-sign", "-m", "Add sets"],
        ["rev-parse", "HEAD"],
    ):
        output = subprocess.run(git + command, check=True, capture_output=True, text=True).stdout
    return output.strip()


def declare_size(path, size):
    """Rewrites the unpacked size of every member in the zip's directory."""
    first, *records = path.read_bytes().split(b"PK\x01\x02")
    records = [record[:20] + struct.pack("<I", size) + record[24:] for record in records]
    path.write_bytes(b"PK\x01\x02".join([first, *records]))


def test_every_kind_of_source_gives_the_same_library(tmp_path, tree):
    download = write_tree(tmp_path / "download", tree)
    clone = download / "db-main"
    head = commit(clone)
    given = [download, clone, clone / "DB", write_zip(tmp_path / "db.bin", tree), clone.as_uri()]
    reports = [import_cards(source, tmp_path / f"{at}.lib") for at, source in enumerate(given)]
    assert len({(tmp_path / f"{at}.lib").read_bytes() for at in range(len(given))}) == 1
    assert [(report.total, report.commit) for report in reports] == [(3, "")] * 4 + [(3, head)]


def test_a_link_in_a_repository_is_not_followed(tmp_path, entry, library_path):
    write_tree(tmp_path, {"outside.json": json.dumps([entry()]), "repo/README": ""})
    (tmp_path / "repo" / "set.json").symlink_to(tmp_path / "outside.json")
    commit(tmp_path / "repo")
    with pytest.raises(UsageError, match=r"set\.json in file:.* is not JSON"):
        import_cards((tmp_path / "repo").as_uri(), library_path)


def test_a_failed_clone_is_named(tmp_path, library_path, monkeypatch):
    with pytest.raises(UsageError, match=r"cannot clone file:.*not appear to be a git repository"):
        import_cards(tmp_path.as_uri(), library_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="git is not installed"):
        import_cards(tmp_path.as_uri(), library_path)
    assert sources.describe("https://me:secret@example.org/db") == "https://example.org/db"


@pytest.mark.parametrize(
    ("members", "declared", "message"),
    [
        (1, 65 << 20, "over the limit of 64 MB"),
        (5, 60 << 20, "256 MB in one import"),
        (1, 100, "damaged"),
    ],
)
def test_a_zip_bomb_is_refused(tmp_path, library_path, members, declared, message):
    path = write_zip(tmp_path / "db.zip", {f"{n}.json": " " * 100_000 for n in range(members)})
    declare_size(path, declared)
    with pytest.raises(UsageError, match=message):
        import_cards(path, library_path)
    assert not library_path.exists()


def test_a_zip_with_unbounded_compression_is_refused(tmp_path, tree, library_path):
    with pytest.raises(UsageError, match="unpack the zip first"):
        import_cards(write_zip(tmp_path / "db.zip", tree, zipfile.ZIP_BZIP2), library_path)


def test_a_large_set_file_stops_the_import_before_any_is_read(tmp_path, library_path):
    write_tree(tmp_path, {"a.json": "not JSON"})
    with (tmp_path / "b.json").open("wb") as file:
        file.truncate((64 << 20) + 1)
    with pytest.raises(UsageError, match=r"b\.json is over the limit of 64 MB"):
        import_cards(tmp_path, library_path)


@pytest.mark.parametrize(("count", "message"), [(100_001, "100,000 entries"), (3_000_001, "JSON values")])
def test_a_flood_of_entries_is_refused(tmp_path, library_path, count, message):
    with pytest.raises(UsageError, match=message):
        import_cards(write_tree(tmp_path, {"a.json": "[" + "0," * count + "0]"}), library_path)


def test_text_past_the_limits_is_left_out(add_cards, entry):
    def nested(depth):
        return "【CONT】 This card " + 'gets "【CONT】 This card ' * depth + "cannot attack." + '"' * depth

    texts = ["a" * 4000, nested(8), "a" * 4001, nested(9), "a" * 20_000]
    library, report = add_cards(*(entry(f"A/1-{at}", text) for at, text in enumerate(texts)))
    assert [card.number for card in library.imported] == ["A/1-0", "A/1-1"]
    for line, limit in zip(report.left_out, ["4,000 characters", "8 deep", "16,000 characters"], strict=True):
        assert line.endswith(limit)


def test_an_id_list_rebuilds_a_library_that_grew_in_steps(add_cards, entry, tmp_path, tree, library_path):
    add_cards(entry("B/1-1"))
    grown, _ = add_cards(entry("A/1-2"))
    ids = tmp_path / "ids.txt"
    ids.write_text(format_ids(grown.imported))
    assert ids.read_text() == "weiss-ids 1\n256 B/1-1\n257 A/1-2"
    source, rebuilt = write_tree(tmp_path / "download", tree), tmp_path / "rebuilt.lib"
    assert import_cards(source, rebuilt, ids=ids).digest == import_cards(source, library_path).digest
    assert [card.number for card in Library.load(rebuilt).imported] == ["B/1-1", "A/1-2", "A/1-1"]

    for text, message in [
        ("weiss-ids 1\n256 A/1-1", "the library gives it to B/1-1"),
        ("weiss-ids 1\n256 B/1-1\n257 A/1-2\n258 A/1-1\n259 C/1-1", "lacks 1 .* C/1-1"),
        ("weiss-ids 1\n256 B/1-1\n258 A/1-2", "line 3: expected the id 257"),
        ("weiss-ids 2", "does not start with"),
    ]:
        ids.write_text(text)
        with pytest.raises(UsageError, match=message):
            import_cards(source, rebuilt, ids=ids)


def test_imports_at_once_lose_nothing(tmp_path, entry, library_path):
    write_tree(tmp_path, {f"{n}.json": json.dumps([entry(f"A/1-{n}")]) for n in range(8)})
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: import_cards(tmp_path / f"{n}.json", library_path), range(8)))
    assert len(Library.load(library_path).imported) == 8


FUZZING = settings(
    deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
FIELDS = ["code", "name", "type", "color", "level", "power", "soul", "trigger", "attributes", "ability"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=20),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=5,
)


@FUZZING
@given(st.lists(st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=2), max_size=5))
def test_any_entry_is_imported_or_reported(tmp_path, entry, library_path, changes):
    library_path.unlink(missing_ok=True)
    entries = [entry(), *(entry(f"A/1-{at}") | change for at, change in enumerate(changes))]
    report = import_cards(write_tree(tmp_path, {"a.json": json.dumps(entries)}), library_path)
    library = Library.load(library_path)
    assert len(library.imported) + len(report.left_out) == len(entries)
    assert all(line.isprintable() for line in report.left_out + report.mended + report.faulty)
    assert all(str(reason) for card in library.imported for reason in library.unread(card))


@FUZZING
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_damaged_zip_is_read_rightly_or_refused(tmp_path, entry, library_path, damage):
    library_path.unlink(missing_ok=True)
    path = write_zip(tmp_path / "db.zip", {zipfile.ZipInfo("a.json"): json.dumps([entry()])})
    data = bytearray(path.read_bytes())
    for at, value in damage:
        data[at % len(data)] = value
    path.write_bytes(data)
    try:
        import_cards(path, library_path)
    except UsageError:
        assert not library_path.exists()
    else:
        assert [(card.number, card.power) for card in Library.load(library_path).imported] == [
            ("TST/T01-001", 1000)
        ]
