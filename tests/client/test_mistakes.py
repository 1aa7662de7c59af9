"""Each mistake gets an error that names its cause, and everything carries on as if it had not been made."""

import shutil

import numpy as np
import pytest
from client.batches import CONFIRM, NUM_ACTIONS, PASS, differences, fingerprints, position
from table import CX, PLAIN, side

import weiss_client as wc
from weiss_server.cards import Library, resolve_deck

AGGRO = [card.number for card in resolve_deck(Library.builtin(), "aggro", "aggro")]
ENDLESS = []
ENDLESS.append(ENDLESS)
NO_HOME = "~no-such-user-of-weiss/file"


@pytest.fixture(scope="module")
def bystanders(server):
    with wc.connect(server.address) as other, server.pool(3, seed=1) as pool:
        yield pool, other.pool(3, seed=1)


@pytest.fixture
def pool(server, bystanders):
    """A pool that must still match another trainer's after the test, in a daemon with no new pools."""
    pool, twin = bystanders
    for each in bystanders:
        each.reset(episode_seeds=[1, 2, 3])
    before = {report["id"] for report in server.status()["pools"]}
    yield pool
    assert fingerprints(pool) == fingerprints(twin)
    assert differences(pool.step_with("random"), twin.step_with("random")) == []
    assert {report["id"] for report in server.status()["pools"]} <= before


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        *(("num_envs", value, "num_envs") for value in (0, -1, 2.0, "8", None, True)),
        *(("seed", value, "seed") for value in (-1, 2**64, 0.5, "1")),
        ("spec_version", 3, "spec_version.*one of: 1, 2"),
        *(
            ("obs_dtype", value, "obs_dtype.*'int16', 'int32'")
            for value in ("float32", np.int64, None, 5, {"names": 1})
        ),
        ("legal", "masks", "legal.*'mask'"),
        ("legal", "\udc80", "not valid text"),
        ("autoreset", True, "autoreset.*'same_step'"),
        ("opponent", "best", "opponent.*'heuristic'"),
        ("opponent", 7, "opponent.*a function"),
        *(("first_player", value, "first_player") for value in (2, "0", None)),
        ("copy", "no", "copy.*bool"),
        ("skip_forced", None, "skip_forced.*bool"),
        ("on_illegal", "skip", "on_illegal.*'ignore'"),
        ("visibility", "all", "visibility.*'full'"),
        *(("max_decisions", value, "max_decisions") for value in (0, 10**9, None)),
        ("rules", {"allow_conceed": True}, "allow_conceed.*did you mean 'allow_concede'"),
        ("rules", {"max_moves_per_turn": 256}, "max_moves_per_turn.*255"),
        ("rules", {"disabled_icons": ["gait"]}, "disabled_icons.*'gate'"),
        ("rules", wc.Rules(enable_encore="no"), "enable_encore"),
        ("rules", '{"allow_concede": true}', "rules.*str"),
        ("rules", ENDLESS, "nested too deeply"),
        ("reward", {"xyz": 1}, "xyz.*terminal_win"),
        *(("reward", {"terminal_win": value}, "terminal_win") for value in (np.nan, np.inf, "1", 10**400)),
        ("cards", "/no/such/library", "/no/such/library.*No such file"),
        ("cards", NO_HOME, "no-such-user"),
        ("cards", "a\0b", "null"),
        ("cards", __file__, "`cards`.*library"),
        ("cards", 7, "cards.*int"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_wrong_option(server, pool, name, value, cause):
    with pytest.raises(wc.UsageError, match=cause):
        server.pool(**{"num_envs": 1, name: value})


@pytest.mark.parametrize("envs", [10**7, 2**63, 10**30])
def test_too_many_envs(server, pool, envs):
    with pytest.raises(wc.WeissError, match="num_envs"):
        server.pool(envs)


def test_more_shared_memory_than_there_is(server, pool, tmp_path):
    if (needed := 131_072 * 2_000_000) < shutil.disk_usage("/dev/shm").free:
        pytest.skip(f"this machine has {needed:,} bytes of shared memory")
    with pytest.raises(wc.CapacityError, match=r"MB of shared memory.*/dev/shm has"):
        server.pool(131_072, max_decisions=1_000_000, record=tmp_path)


@pytest.mark.parametrize(
    ("deck", "cause"),
    [
        ("agro", "'agro' is not a built-in deck .*aggro"),
        ("/", "Is a directory"),
        (NO_HOME, "no-such-user"),
        ("a\0b", "null"),
        (AGGRO[1:], "seat 1's deck.*49 cards"),
        ([], "0 cards"),
        ([*AGGRO[1:], "XYZ/S01-001"], "XYZ/S01-001"),
        ([*AGGRO[:-1], AGGRO[0]], "5 copies"),
        ([*AGGRO[1:], "WSV/B01-060"], "9 climaxes"),
        ([*AGGRO[1:], 7], "must be a string"),
        ([*AGGRO[1:], object()], "seat 1's deck.*object"),
        ({PLAIN: -4}, f"count of {PLAIN}"),
        ({PLAIN: 10**30}, "seat 1's deck"),
        ({(PLAIN, CX): 1}, "string"),
        (None, "seat 1's deck.*NoneType"),
        (set(AGGRO), "seat 1's deck.*set"),
        (ENDLESS, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else type(value).__name__,
)
def test_a_wrong_deck(server, pool, deck, cause):
    with pytest.raises(wc.DeckError, match=cause):
        server.pool(1, decks=("aggro", deck))
    with pytest.raises(wc.DeckError, match=cause):
        pool.reset([0, 1], decks=[("memory", "memory"), ("aggro", deck)])


@pytest.mark.parametrize(
    "decks", ["aggro", ("aggro",), ("aggro",) * 3, [], [("aggro", "aggro"), "aggro"], AGGRO]
)
def test_decks_that_are_not_pairs(server, pool, decks):
    with pytest.raises(wc.DeckError, match="a pair of decks"):
        server.pool(1, decks=decks)


def test_a_wrong_deck_file_is_named_with_its_line(server, pool, tmp_path):
    (file := tmp_path / "mine.txt").write_text("\n".join([*AGGRO[1:], "XYZ/S01-001"]))
    with pytest.raises(wc.DeckError, match=r"mine.txt.*line 50.*XYZ/S01-001"):
        server.pool(1, decks=(file, file))


def test_an_unsupported_card(server, pool, library_with):
    cards = library_with(ability=["【AUTO】 When this card attacks, sing a song."])
    with pytest.raises(wc.DeckError, match=r"(?s)TST/S01-001.*sing"):
        server.pool(1, cards=cards, decks=("aggro", ["TST/S01-001", *AGGRO[1:]]))


@pytest.mark.parametrize("action", [PASS, -1, NUM_ACTIONS, 65536, 2**32])
def test_an_illegal_action(pool, action):
    with pytest.raises(wc.IllegalAction, match=rf"action {action} .* env 2.*\[0, 1"):
        pool.step([CONFIRM, CONFIRM, action])


LOGITS = np.zeros((3, NUM_ACTIONS))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda pool: pool.step([0, 0]), r"actions.*\(3,\).*\(2,\)"),
        (lambda pool: pool.step([[0], [0], [0]]), r"actions.*\(3, 1\)"),
        (lambda pool: pool.step(0), r"actions.*shape \(\)"),
        (lambda pool: pool.step([0, [0], 0]), "actions cannot be read"),
        (lambda pool: pool.step([0.0] * 3), "actions.*integer.*float64"),
        (lambda pool: pool.step([False] * 3), "actions.*integer.*bool"),
        (lambda pool: pool.step(None), "actions.*integer"),
        (lambda pool: pool.step(np.full(3, 2**64 - 1, np.uint64)), f"actions.*{2**64 - 1}"),
        (lambda pool: pool.step([0] * 3, [0, 1]), r"actions.*\(2,\)"),
        (lambda pool: pool.step([0, 0], [1, 1]), "env id 1 is repeated"),
        (lambda pool: pool.step([0, 0], [0, 3]), "env id 3 is not between 0 and 2"),
        (lambda pool: pool.step([0], [-1]), "env id -1"),
        (lambda pool: pool.step([0], 1), "env_ids.*one dimension"),
        (lambda pool: pool.reset([True, False, True]), "env_ids.*bool"),
        (lambda pool: pool.reset([0, 1, 2, 0]), "repeated"),
        (lambda pool: pool.reset([3], decks=[("aggro", "aggro")]), "env id 3"),
        (lambda pool: pool.reset(episode_seeds=[1]), "episode_seeds.*3 envs.*length 1"),
        (lambda pool: pool.reset(episode_seeds=7), "episode_seeds.*int"),
        (lambda pool: pool.reset(episode_seeds=[1, 2, -3]), "episode_seeds.*-3"),
        (lambda pool: pool.reset(decks=("aggro", "control")), "decks.*3 envs"),
        (lambda pool: pool.reset([0, 1], decks=("aggro", "control")), r"decks\[0\] must be a pair"),
        (lambda pool: pool.reset([0], positions=position(side(), side())), "positions.*dict"),
        (lambda pool: pool.step_with("best"), "policy.*heuristic.*best"),
        (lambda pool: pool.step_with(len), "policy"),
        (lambda pool: pool.rollout(0, "random"), "steps.*0"),
        (lambda pool: pool.rollout("random", 5), "steps.*random"),
        (lambda pool: pool.step_logits(LOGITS[:, :527]), rf"logits.*\(3, {NUM_ACTIONS}\).*527"),
        (lambda pool: pool.step_logits(LOGITS, [0]), "logits.*shape"),
        (lambda pool: pool.step_logits(LOGITS.astype(int)), "logits.*int64"),
        (lambda pool: pool.view(3), "env_id.*0 to 2.*3"),
        (lambda pool: pool.view([0]), "env_id"),
        (lambda pool: pool.render(0, 2), "seat.*2"),
    ],
)
def test_a_wrong_call(pool, call, cause):
    with pytest.raises(wc.UsageError, match=cause):
        call(pool)


def test_a_rollout_that_is_too_large(pool, open_pool):
    with pytest.raises(wc.CapacityError, match=r"2,147,483,647.*limits.rollout_steps is 1,000,000"):
        pool.rollout(2**31 - 1, "random")
    with pytest.raises(wc.CapacityError, match=r"rollout.*1,000,000 steps.*memory"):
        open_pool(2048).rollout(10**6, "random")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("main", "object"),
        ({}, "players"),
        ({"players": [side()]}, "players.*length"),
        (position(side(), side(), "battle"), "phase.*'attack'"),
        (position(side(), side(), turn=0), "turn"),
        (position(side(), side(), turn_player=2), "turn_player"),
        (position(side(), side(waiting=[PLAIN])), r"players\[1\].*did you mean 'waiting_room'"),
        (position(side(hand=["XYZ/S01-001"]), side()), r"players\[0\].hand.*XYZ/S01-001"),
        (position(side(hand=PLAIN), side()), "hand.*array"),
        (position(side(hand=[object()]), side()), "object"),
        (position(side(hand=36), side()), "more than 50"),
        (position(side(stage=[CX]), side()), "not a character"),
        (position(side(climax=[PLAIN]), side()), "not a climax"),
        (position({"stage": [PLAIN] * 6}, side()), "stage.*5"),
        (position(side(stage=[{"card": PLAIN, "state": "tapped"}]), side()), "state.*'rest'"),
        (ENDLESS, "nested too deeply"),
    ],
)
def test_a_wrong_position(pool, given, cause):
    with pytest.raises(wc.UsageError, match=rf"positions.*{cause}"):
        pool.reset([0, 1], positions=[position(side(), side()), given])


def test_an_env_needs_a_reset_first(open_pool):
    pool = open_pool(2)
    pool.reset([0])
    for call in (lambda: pool.step([0, 0]), lambda: pool.rollout(2, "first"), lambda: pool.view(1)):
        with pytest.raises(wc.UsageError, match=r"env 1 .*reset\(\)"):
            call()
    assert pool.step([CONFIRM], [0]).actions[0] == CONFIRM


def test_closed_pools_and_servers_say_so(server):
    with wc.connect(server.address) as other:
        closed, left_open = other.pool(1), other.pool(1)
        closed.close(), closed.close()
        with pytest.raises(wc.UsageError, match="pool has been closed"):
            closed.reset()
    other.close()
    for call in (left_open.reset, left_open.card_table, other.status, lambda: other.pool(1)):
        with pytest.raises(wc.UsageError, match="has been closed"):
            call()


@pytest.mark.parametrize(
    ("address", "cause"),
    [(5555, "directory.*int"), ("/" + "x" * 200, "shorter"), (NO_HOME, "no-such-user"), ("a\0b", "null")],
)
def test_a_wrong_address(address, cause):
    with pytest.raises(wc.UsageError, match=cause):
        wc.connect(address)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"workers": 0}, "^workers must be an integer"),
        ({"workers": "two"}, "^workers must be an integer"),
        ({"cards": 7}, "^cards.*int"),
        ({"cards": "a\0b"}, "null"),
        ({"cards": "/no/such/library"}, "/no/such/library.*No such file"),
    ],
)
def test_a_wrong_launch(arguments, cause):
    with pytest.raises(wc.UsageError, match=cause):
        wc.launch(**arguments)
