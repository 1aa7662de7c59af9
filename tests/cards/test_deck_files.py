"""Every format of deck file, however it is saved, gives the same deck or a message that names the line."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from weiss_client._shared.errors import DeckError
from weiss_server.cards import Library, resolve_deck

LIBRARY = Library.builtin()
AGGRO = resolve_deck(LIBRARY, "aggro", "aggro")
COUNTS = dict(Counter(card.number for card in AGGRO))
COPIES = [card.number for card in AGGRO]
NAME = '"Édith, #1 of the (3) Owls 2'


def listed(form, end="\n"):
    return end.join(form.format(count=count, number=number, name=NAME) for number, count in COUNTS.items())


def by_name(form):
    return "\n".join(form.format(count=count, name=card.name) for card, count in Counter(AGGRO).items())


def cockatrice(cards, prologue=""):
    side = '<zone name="side"><card number="1" name="WSV/B01-060"/></zone>'
    return (
        f'{prologue}<cockatrice_deck version="1">{side}<zone name="main">\n{cards}</zone></cockatrice_deck>'
    )


FORMATS = {
    "encore csv": "Code,Quantity,Name\n" + listed("{number},{count},{name}"),
    "encore text": "WSV/B01-001 rush\nCharacters \n"
    + listed("{number}\t{count}\t{name}")
    + "\nEvents \nClimaxes ",
    "encore json": json.dumps(
        {
            "name": "Owls",
            "cards": [{"cardcode": f"{number} "} for number in COPIES[1:]]
            + [{"set": "WSV", "side": "B", "release": "01", "sid": COPIES[0][-3:]}],
        }
    ),
    "deck log": json.dumps(
        {
            "list": [{"card_number": number, "num": count - 1} for number, count in COUNTS.items()],
            "sub_list": [{"card_number": f"{number}SP", "num": 1} for number in COUNTS],
        }
    ),
    "blake": "# WeissSim Deck\nName: 4 WSV/B01-001\nDate: 09:30  01/02/2024\nSleeve: \nTag: 2\n\nCards:\n"
    + "\n".join(COPIES),
    "bare list": "\n".join(COPIES),
    "registry": "|".join([*COPIES, "\0"]),
    "cockatrice": cockatrice(
        listed('<card number="{count}" name="{number} - Owl"/>'), '<?xml version="1.0" encoding="UTF-8"?>\n'
    ),
    "wsdecks": '[ "4", WSV/B01-001 ]\nLevel 0:\n'
    + listed("    {number} 7 # {name} {count}")
    + "\nClimax:\n\nhttps://example.org/deck/a1-2/",
    "wsmtools": json.dumps({"Name": "Owls", "Remarks": None, "Ratios": COUNTS}, indent=2),
    "blog": "8 Standby Owls\nLevel 0 – 16\n"
    + listed("{count} x {name} ({number})").replace(NAME, "Owl", 1)
    + "\n8 Climaxes\nEnjoy!",
    "blog, number first": listed("{count} {number} {name}").replace(NAME, "Owl", 1),
    "spreadsheet": "My deck;;\n;;\nLevel;Name;Qty;Card No.\n"
    + listed('3;"Owl; 2";{count},0;{number}')
    + "\nTotal;;50;",
    "quoted": "Code,Quantity\n\n" + listed('"{number}",{count},,'),
    "comments": "# 4 WSV/B01-060\n" + listed("{number}\t{count}  # not 2 WSV/B01-060"),
    "long comments": "# Remarks\n" * 20_000 + listed("{count} {number}"),
    "row numbers": "#,Code,Qty\n" + listed("7,{number},{count}"),
    "count after": listed("- {number} x{count}"),
    "count joined": listed("{count}x{number}"),
    "full width": listed("{count}　{number}").replace("4　", "４　"),
    "image files": "\n".join(f"{number.replace('/', '_')}.jpg" for number in COPIES),
    "image paths": listed("{count} C:\\deck\\{number}.PNG").replace("/", "_").replace("-", "_"),
    "names, count last": f"{AGGRO[0].name}\nLevel 0 – 16 cards\n" + by_name("{name} x{count}"),
    "names, count first": by_name("- {count}x {name}"),
    "names, count in brackets": by_name("{name} ({count})"),
    "names, one a line": "\n".join(card.name for card in AGGRO),
    "names in a table": "Level,Name,Qty\n" + by_name('3,"{name}",{count}'),
    "names among numbers": f"{AGGRO[9].name}\n" + "\n".join([*COPIES[1:], f"1 {AGGRO[0].name}"]),
    "json counts": json.dumps(COUNTS),
    "json list": json.dumps(COPIES),
}
SAVINGS = {
    "as written": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "lower case": lambda text: text.lower().encode(),
    "blank rows": lambda text: text.replace("\n", "\n \n").encode(),
    "code fence": lambda text: f"```text\n{text}\n```\n".replace("\0", "").encode(),
    "en infix": lambda text: text.replace("WSV/", "WSV/EN-").encode(),
    "code page": lambda text: text.replace("４　", "4 ").replace("　", " ").encode("cp1252"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_deck(name):
    for saving, save in SAVINGS.items():
        assert resolve_deck(LIBRARY, save(FORMATS[name]), saving) == AGGRO


SIGNS = ["{count}× {number}", "{count}×{number}", "{number} ×{count}", "{number}×{count}"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "cp932"])
@pytest.mark.parametrize("form", [*SIGNS, "{count} × {number} “Owl”"])
def test_a_multiplication_sign_is_read_in_every_encoding(form, encoding):
    assert resolve_deck(LIBRARY, listed(form, "\r\n").encode(encoding), "deck") == AGGRO


@pytest.mark.parametrize("form", ["{count}　{number}", "{count}× {number} 表", "{number},{count},ソ"])
def test_a_deck_from_japanese_windows(form):
    assert resolve_deck(LIBRARY, f"デッキ\n{listed(form)}".encode("cp932"), "deck") == AGGRO


@pytest.mark.parametrize(
    ("line", "saved", "read"),
    [("４ {}", "cp932", "cp1252"), ("4× {}", "cp1252", "cp932"), ("{}×4", "cp1252", "cp932")],
)
def test_a_count_in_the_wrong_code_page_is_not_taken_for_one_copy(line, saved, read):
    """The other lines have 49 cards, so one copy would make a legal deck that nobody wrote."""
    garbled = line.format(COPIES[0]).encode(saved).decode(read)
    with pytest.raises(DeckError, match=r"line 1: the count is garbled.*save the file as UTF-8"):
        resolve_deck(LIBRARY, "\n".join([garbled, *COPIES[1:]]).encode(), "deck")


@pytest.mark.parametrize("data", [bytes(range(256)), b"4 WSV/B01-001 \x81 "])
def test_a_file_that_is_not_text(data):
    with pytest.raises(DeckError, match=r"not text in UTF-8.*save it as UTF-8"):
        resolve_deck(LIBRARY, data, "deck")


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
REFUSED = {
    FORMATS["bare list"] + "\n4 Barn Owl": "line 51: found no card number in '4 Barn Owl'",
    "four WSV/B01-001": "1 card, not 50; no counts were found",
    "4 WSV-B01-001": r"line 1: unknown card WSV-B01-001 \(did you mean WSV/B01-001",
    "4 WVS/B01-001": r"did you mean WSV/B01-001",
    "-1 WSV/B01-001\n2.5 WSV/B01-002": "line 1: the count is not a whole number.*line 2: the count is not",
    "4 WSV/B01-001 4 WSV/B01-002": "line 1: expected one card",
    "Code,Quantity\nWSV/B01-001,\nWSV/B01-002,two": "line 2: .* is missing.*line 3: .*'two', not a whole",
    '{"Ratios": {"WSV/B01-001": 4, "WSV/B01-001": 2}}': "'WSV/B01-001' twice",
    '{"Ratios": {"WSV/B01-001": true}}': "entry 1: the count",
    '{"cards": [{"cardcode": "WSV/B01-001"}, {}]}': "entry 2: it has no card number",
    '{"cards": [\n': "not valid JSON.*line 2",
    '{"name": "Owls"}': 'no "cards"',
    "[" * 100_000: "nested too deeply",
    json.dumps({"presets": {"starter": [7] * 50}}): "weiss-sim",
    cockatrice('<card number="x" name="WSV/B01-001"/>'): "line 2: the count",
    cockatrice("<card>"): "line 2: it is not valid XML",
    cockatrice('<card name="&e9;"/>', f'<!DOCTYPE d [<!ENTITY e0 "ha">{LAUGHS}]>'): "DOCTYPE",
    cockatrice("&e;", '<!DOCTYPE d [<!ENTITY e SYSTEM "other.xml">]>'): "DOCTYPE",
    "<!DOCTYPE html><html></html>": "not a Cockatrice deck",
    "https://example.org/view/1ABCD": "a link or a Deck Log code",
    "PK\x03\x04": "save it as CSV",
    "a\n" * 500_000: "over 50,000 characters",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: repr(text[-40:]))
def test_refused(text):
    with pytest.raises(DeckError, match=f"(?s){REFUSED[text]}"):
        resolve_deck(LIBRARY, text.encode(), "deck")


def test_numbers_of_any_shape_are_found_among_other_words(add_cards, entry):
    library, _ = add_cards(entry("owl1"))
    deck = "Deck2\n1 OWL1 Barn Owl\n" + "\n".join(COPIES[1:])
    assert resolve_deck(library, deck.encode(), "deck")[-1].number == "owl1"


def test_players_files(real_cards, test_data):
    library = real_cards.blanking()
    decks = {}
    for path in test_data("decks/as-saved").iterdir():
        cards = resolve_deck(library, path.read_bytes(), path.name)
        assert decks.setdefault(path.name.partition(".")[0], cards) == cards
    assert len(decks) == 3


@pytest.mark.parametrize(
    ("found", "tidied"),
    [("hololive.mixed-numbers", "hol-1"), ("log-horizon.japanese-numbers", "lh-1")],
)
def test_found_lists_are_the_decks_that_their_players_meant(real_cards, test_data, found, tidied):
    library = real_cards.blanking()
    paths = f"as-found/{found}.txt", f"players/{tidied}.txt"
    first, second = (resolve_deck(library, test_data(f"decks/{path}").read_bytes(), path) for path in paths)
    assert first == second


PIECES = [b"\n", b"\0", b"\r", b'"', b",", b"[", b"{", b"<", b"#", b"null", b"1e999", b"\\ud800", b"\x1b[2J"]
SPLICES = st.tuples(st.integers(0, 3000), st.integers(0, 40), st.sampled_from(PIECES) | st.binary(max_size=8))


def check_outcome(data):
    try:
        assert len(resolve_deck(LIBRARY, data, "deck")) == 50
    except DeckError as error:
        assert str(error).replace("\n", "").isprintable()


@settings(deadline=None, max_examples=300, derandomize=True)
@given(
    st.sampled_from([name for name in FORMATS if name != "long comments"]),
    st.lists(SPLICES, min_size=1, max_size=4),
)
def test_a_damaged_file_gives_a_deck_or_a_printable_error(name, splices):
    data = FORMATS[name].encode()
    for at, removed, inserted in splices:
        at %= len(data) + 1
        data = data[:at] + inserted + data[at + removed :]
    check_outcome(data)


@settings(deadline=None, derandomize=True)
@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode))
def test_junk_gets_a_printable_error(data):
    check_outcome(data)
