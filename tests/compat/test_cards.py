import gzip
import json
import subprocess
import sys
import zlib

import numpy as np
import pytest
from compat.wsdb_files import CLIMAX, COLORLESS, EVENT, card, decks, signed, write

import weiss_client as wc
import weiss_client.compat as weiss_sim
from weiss_client.compat import _wsdb, _wsdb_cards
from weiss_client.compat._specs import cells
from weiss_server.cards import Library

PLAYED = {
    "gets -500 power": b"\x01" + signed(-500),
    "cannot attack": [2],
    "from your hand, draw 2 cards": [4, 2],
    "up to 2 climaxes in your waiting room": [5, 2, 1, 1, CLIMAX],
    "look at the top 2 cards": [7, 2],
    "1 card of your deck into your stock": [8, 1],
    "3 cards of your deck into your waiting room": [9, 3],
    "1 card in your clock": [10, 1],
    "attacks, deal 2 damage": [11, 2, 1],
    "end phase, draw 1 card": [12, 1],
    "【REVERSE】, draw 1 card": [13, 1],
    "【REVERSE】, choose 1 card in your waiting room": [14, 1, 0, 0],
    "Backup 1500, Level 1 [(1) ": b"\x17" + signed(1500),
}
# Every effect, targets with and without a slot, a cost and five filters.
EFFECTS = [0, 1, 1, 2, 1, 2, 208, 15, 1, 3, 4, 5, 6, 7, 8, 9, 10, 1, 11, 1, 2, 12, 3, 13]
EFFECTS += [14, 1, 1, 15, 0, 2, 16, 1, 2, 3, 0, 17, 18, 208, 15, 19, 1, 20]
DEFINITION = [1, 1, 21, 21, *EFFECTS, 3, 3, 1, 7, 2, 8, 1, 1, 0, 0, 0, 0, 0, 1, 0, 1, 172, 2, 1, 2, 0, 1, 3]
REFUSED = {
    "ContinuousAttackCost": [3, 1],
    "AutoOnPlaySearchDeckTop": [6, 3, 1, 0],
    "AutoOnAttackDealDamage": [11, 2, 0],
    "EventDealDamage": [15, 1, 1],
    "ActivatedPlaceholder": [16],
    "ActivatedTargetedPower": [17, 208, 15, 1, 3, 2],
    "ActivatedPaidTargetedPower": [18, 1, 208, 15, 1, 6],
    "ActivatedTargetedMoveToHand": [19, 1, 9],
    "ActivatedPaidTargetedMoveToHand": [20, 1, 1, 9],
    "ActivatedChangeController": [21, 1, 2],
    "ActivatedPaidChangeController": [22, 1, 1, 2],
    "CounterDamageReduce": [24, 1],
    "CounterDamageCancel": [25],
    "AbilityDef": [26, *DEFINITION],
    "Unsupported": [27, 172, 2],
}


@pytest.fixture
def every_template(tmp_path):
    templates = enumerate([*PLAYED.values(), *REFUSED.values()], 1)
    cards = [card(card_id, level=1, cost=1, abilities=[template]) for card_id, template in templates]
    cards += [card(50, EVENT, abilities=[[15, 2, 1]]), card(51, defs=[DEFINITION])]
    return write(tmp_path / "cards.wsdb", *cards)


def library_of(path):
    return Library.from_bytes(_wsdb_cards.convert(_wsdb.read(path.read_bytes()))[0])


def test_the_plain_templates_compile(every_template):
    library = library_of(every_template)
    for card_id, words in [*enumerate(PLAYED, 1), (50, "Deal 2 damage")]:
        found = library.find(f"WSDB/V1-{card_id}")
        assert (found.id, library.unread(found)) == (card_id, ())
        assert words in found.text


def test_a_card_with_more_is_refused_by_name(make, every_template):
    for card_id, name in [*enumerate(REFUSED, len(PLAYED) + 1), (51, "AbilityDef")]:
        with pytest.raises(ValueError, match=rf"Card {card_id}\) is unsupported.*{name}"):
            make(1, every_template, decks(card_id))


def test_weiss_sim_reads_the_files_that_these_tests_write(peer, tmp_path):
    loadable = [
        shape for name, shape in REFUSED.items() if name not in ("ActivatedPlaceholder", "Unsupported")
    ]
    path = write(tmp_path / "cards.wsdb", card(1, abilities=[*PLAYED.values(), *loadable], defs=[DEFINITION]))
    code = f"import weiss_sim as w; print(w.EnvPool.new_debug(1, '{path}', {decks(1)}).max_card_id())"
    assert subprocess.check_output([sys.executable, "-c", code], env=peer("0.2.0")) == b"112\n"


def test_ids_and_stats_are_the_files(make, tmp_path):
    special = card(7, CLIMAX, icons=[2, 5]), card(70_000, level=2, cost=1, power=9500), card(8, power=-1)
    path = write(tmp_path / "cards.wsdb", *special)
    buffers = make(32, path, decks(7))
    assert set(buffers.reset().obs[:, cells("hand.card")].flat) == {0, 7, *range(101, 113)}
    moved, climax = library_of(path).cards[:2]
    assert (moved.id, moved.name, moved.level, moved.cost, moved.power) == (1, "Card 70000", 2, 1, 9500)
    assert (climax.kind, climax.color, climax.triggers) == ("climax", "red", ("return", "gate"))
    assert 1 in make(32, path, decks(70_000)).reset().obs[:, cells("hand.card")]
    with pytest.raises(ValueError, match="power is -1"):
        make(1, path, decks(8))


def test_a_colorless_card_needs_no_color(server, tmp_path):
    path = write(tmp_path / "cards.wsdb", card(1, color=COLORLESS, level=1), card(2, color=0, level=1))
    (tmp_path / "set").write_bytes(_wsdb_cards.convert(_wsdb.read(path.read_bytes()))[0])
    pair = [[f"WSDB/V1-{card_id}" for card_id in deck] for deck in decks(1)]
    player = {"deck": pair[0][-9:], "level": ["WSDB/V1-101"], "hand": ["WSDB/V1-1", "WSDB/V1-2"]}
    with server.pool(1, cards=tmp_path / "set", decks=pair) as pool:
        masks = pool.reset(positions=[{"players": [player, player]}]).masks
    assert masks[0, [102, 107]].tolist() == [True, False]


def test_a_cut_file_does_not_load(every_template):
    data = every_template.read_bytes()
    for length in range(4, len(data), 3):
        with pytest.raises(wc.UsageError, match="damaged"):
            _wsdb.read(data[:length])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"WSDB\x02\0\0\0\0", "version 2.*cards import.*card_numbers"),
        (b"WSDB\x01\0\0\0\0", "has 0 cards"),
        (b"WSDB\x01\0\0\0\x02" + card(1) * 2, "distinct"),
        (b"WSDB\x01\0\0\0\x01" + card(1) * 2, "after its last card"),
        (b"weiss-card-set 1 %08x\n[]" % zlib.crc32(b"[]"), "ids do not rise"),
        (b"something else", "not a card library"),
        (None, "cannot read"),
    ],
)
def test_a_database_that_does_not_load(make, tmp_path, content, words):
    if content:
        (tmp_path / "db").write_bytes(content)
    with pytest.raises(RuntimeError, match=words):
        make(1, tmp_path / "db")


@pytest.mark.parametrize(
    ("pair", "words"),
    [(decks(99), "99, which is not an id"), ([[101] * 50] * 2, "50 copies"), (decks(1)[:1], "two decks")],
)
def test_a_bad_deck_is_an_error(make, every_template, pair, words):
    with pytest.raises(ValueError, match=words):
        make(1, every_template, pair)


def test_our_libraries_take_ids_and_numbers(make, server, tmp_path):
    (tmp_path / "cards.lib").write_bytes(Library().to_bytes())
    own = make().reset().obs[0]
    ids = np.concatenate([own[cells("own.cards")], own[cells("hand.card")]])
    ids = ids[ids > 0]
    numbers = server.card_table(abilities=False)["number"][ids].tolist()
    expected = make(decks=[numbers, numbers]).reset().obs
    for db_path in (None, tmp_path / "cards.lib"):
        assert np.array_equal(make(4, db_path, [ids, ids.tolist()]).reset().obs, expected)


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
def test_a_catalog_gives_card_numbers(tmp_path, pack):
    path = tmp_path / "catalog"
    data = pack(json.dumps([{"id": n, "card_no": f"TST/S01-00{n}", "name": "x"} for n in (1, 2)]).encode())
    path.write_bytes(data)
    assert weiss_sim.card_numbers(np.array([2, 1]), path) == ["TST/S01-002", "TST/S01-001"]
    with pytest.raises(ValueError, match="3, which is not an id"):
        weiss_sim.card_numbers([3], path)
    path.write_bytes(data[:-9])
    with pytest.raises(ValueError, match="not a weiss-sim card catalog"):
        weiss_sim.card_numbers([1], path)
