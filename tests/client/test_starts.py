"""What a game starts from: decks, libraries, seeds and positions. Its record replays from the same."""

from collections import Counter
from types import MappingProxyType

import numpy as np
import pytest
from client.batches import CONCEDE, GAME_FIELDS, differences, ended, position
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, side

import weiss_client as wc
from weiss_client._core import internals
from weiss_server.cards import Library, resolve_deck

PILES = ["deck", "hand", "clock", "level", "stock", "waiting_room", "memory", "climax"]
POSITION = position(
    side(
        top=[CX, RED, BLUE],
        hand=[RED, LEVEL_1],
        stage=[PLAIN, None, {"card": LEVEL_2, "state": "rest", "markers": [BLUE]}],
        clock=[BLUE, RED],
        level=[LEVEL_1, {"card": RED, "face_down": True}],
        stock=[CX, PLAIN],
        waiting_room=[RED, CX],
        memory=[BLUE],
        climax=[CX],
    ),
    side(hand=[BLUE], stage={4: RED}),
    turn=5,
)


def numbers(deck):
    return [card.number for card in resolve_deck(Library.builtin(), deck, deck)]


def dealt(pool, env):
    """Each seat's cards, in a new game of a pool with full visibility."""
    return [sorted(player["deck"] + player["hand"]) for player in pool.view(env)["players"]]


def lists(*decks):
    return [sorted(numbers(deck)) for deck in decks]


def test_the_default_decks(open_pool):
    pool = open_pool(1, visibility="full")
    pool.reset()
    assert dealt(pool, 0) == lists("aggro", "control")


def test_every_form_of_a_deck_deals_the_same_game(open_pool, tmp_path):
    cards, file = numbers("standby"), tmp_path / "my deck.txt"
    counts = Counter(cards)
    file.write_text("".join(f"{count} {number}\n" for number, count in counts.items()))
    expected = open_pool(2, decks=("standby", "standby")).reset()
    forms = [
        file,
        str(file),
        cards,
        tuple(reversed(cards)),
        np.array(cards),
        counts,
        MappingProxyType(counts),
    ]
    for form in [*forms, {number: np.int64(count) for number, count in counts.items()}]:
        assert differences(open_pool(2, decks=(form, form)).reset(), expected) == []
        assert (
            differences(open_pool(2).reset(decks=[(form, "standby"), [form, form]]), expected, GAME_FIELDS)
            == []
        )


@pytest.mark.parametrize("count", [1, 2, 3])
def test_envs_take_a_list_of_pairs_in_turn(open_pool, count):
    pairs = [("aggro", "memory"), ("standby", "control"), ("memory", "memory")][:count]
    pool, expected = open_pool(40, decks=pairs, visibility="full"), [lists(*pair) for pair in pairs]
    pool.reset()
    assert [dealt(pool, env) for env in range(40)] == [expected[env % count] for env in range(40)]


def test_decks_of_a_reset_last_through_later_games(open_pool):
    pool = open_pool(40, visibility="full", max_decisions=1)
    pool.reset()
    pool.reset([30, 1, 2], decks=[("memory", "standby"), None, ("control", "aggro")])
    expected = [lists("memory", "standby"), lists("aggro", "control"), lists("control", "aggro")]
    assert pool.step_with("first").truncated.all()
    assert [dealt(pool, env) for env in (30, 1, 2)] == expected
    pool.reset()
    assert [dealt(pool, env) for env in (30, 1, 2)] == expected


def test_a_pool_can_bring_its_own_library(server, open_pool, library_with):
    deck = ["TST/S01-001", *numbers("aggro")[1:]]
    pool = open_pool(1, cards=library_with(), decks=(deck, "aggro"), visibility="full")
    pool.reset()
    assert dealt(pool, 0)[0] == sorted(deck)
    assert pool.card_table()["number"][-1] == "TST/S01-001"
    assert pool.card_table()["digest"] != server.card_table()["digest"]
    with pytest.raises(wc.DeckError, match="TST/S01-001"):
        open_pool(1, decks=(deck, "aggro"))


def test_a_drawn_seed_is_shown_and_repeats_the_games(open_pool):
    pool, other = open_pool(4, seed=None), open_pool(4, seed=None)
    assert pool.seed != other.seed
    assert differences(pool.reset(), open_pool(4, seed=pool.seed).reset()) == []


def test_an_episode_seed_fixes_one_game_in_any_env_of_any_pool(open_pool):
    pool, other, unseeded = (
        open_pool(3, max_decisions=50),
        open_pool(1, seed=9, max_decisions=50),
        open_pool(3),
    )
    first = pool.reset(episode_seeds=[2**64 - 1, None, 2**64 - 1]).obs
    assert np.array_equal(first[1], unseeded.reset().obs[1])
    assert np.array_equal(first[0], other.reset(episode_seeds=np.array([2**64 - 1], np.uint64)).obs[0])
    steps, same = pool.rollout(50, "random").obs, other.rollout(50, "random").obs
    assert np.array_equal(steps[:-1, 0], same[:-1, 0]) and np.array_equal(steps[:-1, 2], same[:-1, 0])
    assert np.array_equal(steps[-1], unseeded.reset().obs)


def test_a_position_is_laid_out_as_written_and_serves_one_episode(open_pool):
    pool = open_pool(1, visibility="full", max_decisions=1)
    pool.reset(positions=[POSITION])
    view = pool.view(0)
    assert (view["turn"], view["turn_player"], view["phase"]) == (5, 0, "main")
    for shown, given in zip(view["players"], POSITION["players"], strict=True):
        assert {pile: shown[pile] for pile in PILES} == {pile: given.get(pile, []) for pile in PILES}
    stage = view["players"][0]["stage"]
    assert [held and (held["card"], held["state"]) for held in stage[:3]] == [
        (PLAIN, "stand"),
        None,
        (LEVEL_2, "rest"),
    ]
    assert pool.step_with("first").truncated[0]
    assert dealt(pool, 0) == lists("aggro", "control")


def test_a_full_view_is_a_position(open_pool):
    pool, other = open_pool(1, visibility="full"), open_pool(1, visibility="full")
    first = pool.reset(positions=[POSITION])
    assert differences(other.reset(positions=[pool.view(0)]), first) == []
    assert other.view(0) == pool.view(0)


def test_full_views_of_real_play_are_positions(open_pool):
    pool, other = (
        open_pool(1, visibility="full", decks=("standby", "memory"), skip_forced=False) for _ in range(2)
    )
    pool.reset()
    compared = 0
    for _ in range(150):
        pool.step_with("heuristic")
        view = pool.view(0)
        if view["decision"]["kind"] == "main":
            other.reset(positions=[view])
            for shown, given in zip(other.view(0)["players"], view["players"], strict=True):
                assert {pile: shown[pile] for pile in PILES} == {pile: given[pile] for pile in PILES}
            compared += 1
    assert compared > 10


def test_a_refused_reset_leaves_nothing_for_the_next(open_pool):
    pool = open_pool(2)
    with pytest.raises(wc.UsageError, match="repeated"):
        pool.reset([0, 0], decks=[("memory", "memory")] * 2, positions=[POSITION] * 2)
    assert differences(pool.reset(), open_pool(2).reset()) == []


def replays(pool):
    histories = [internals.inspect(pool, [env], events=True)[0] for env in range(pool.num_envs)]
    assert len({history["fingerprint"] for history in histories}) > 1
    return all(history["fingerprint"] == history["replayed_fingerprint"] for history in histories)


@pytest.mark.parametrize("start", [None, POSITION], ids=["deal", "position"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"skip_forced": False},
        {"opponent": "heuristic"},
        {"autoreset": "disabled"},
        {"max_decisions": 30, "autoreset": "disabled"},
    ],
    ids=str,
)
def test_records_replay_to_the_live_game(open_pool, options, start):
    pool = open_pool(6, decks=[("aggro", "control"), ("standby", "memory")], **options)
    pool.reset(positions=[start] * 6)
    for steps in (1, 5, 40, 150, 400):
        pool.rollout(steps, "random")
        assert replays(pool)


@pytest.mark.parametrize("skip_forced", [True, False])
@pytest.mark.parametrize("action", [CONCEDE, -1], ids=["concession", "forfeit"])
def test_records_replay_a_game_given_up(open_pool, action, skip_forced):
    pool = open_pool(
        40, rules={"allow_concede": True}, on_illegal="lose", autoreset="disabled", skip_forced=skip_forced
    )
    pool.reset()
    masks = pool.rollout(60, "random").masks[-1]
    assert (masks.sum(axis=1) == 2).any() != skip_forced
    assert ended(pool.step([action] * 40)).all()
    assert replays(pool)
