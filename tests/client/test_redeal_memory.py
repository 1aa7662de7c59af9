"""A redeal respects what a refresh showed, however much has been drawn since."""

import numpy as np
import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED

CLOCK_FIRST = 52
WORLDS = 600
REFRESHED = [CX] * 8 + [PLAIN] * 12 + [BLUE] * 11


def two_turns_after_a_refresh(open_pool, seed, old_hand):
    """Seat 1 refreshes and draws 5 cards unseen, and never touches its stock. Then seat 0 is to act."""
    pool = open_pool(1 + WORLDS, visibility="full", autoreset="disabled")
    opponent = {"deck": [RED], "waiting_room": REFRESHED, "hand": old_hand, "stock": [LEVEL_2] * 6}
    position = {"turn_player": 1, "phase": "draw", "players": [{"deck": [PLAIN] * 30}, opponent]}
    pool.reset([0], positions=[position], episode_seeds=[seed])
    while (view := pool.view(0))["turn"] < 6:
        clocks = view["turn_player"] == 1 and view["decision"]["kind"] == "clock"
        pool.step([CLOCK_FIRST if clocks else view["legal_actions"][0]["id"]], [0])
    return pool, view["players"][1]


def redealt(pool):
    pool.fork([0] * WORLDS, range(1, 1 + WORLDS), redeal=True)
    return [pool.view(env)["players"][1] for env in range(1, 1 + WORLDS)]


@pytest.mark.parametrize("seed", [1, 2])
def test_climaxes_stay_out_of_an_untouched_stock_and_the_deck_has_its_share(open_pool, seed):
    pool, real = two_turns_after_a_refresh(open_pool, seed, [LEVEL_1] * 3)
    worlds = redealt(pool)
    assert len(real["deck"]) == 25
    assert not any(CX in world["stock"] for world in worlds)
    assert all(set(world["deck"]) <= set(REFRESHED) for world in worlds)
    # What was in the hand and what was in the stock at the refresh was never seen.
    assert any(LEVEL_2 in world["hand"] for world in worlds)
    expected = (8 - real["clock"].count(CX)) * 25 / 30
    assert np.mean([world["deck"].count(CX) for world in worlds]) == pytest.approx(expected, abs=0.12)


def test_the_stock_holds_no_more_copies_than_stayed_out_of_the_refresh(open_pool):
    """Two copies come out of the hand. Nobody can tell whether they are among those that were drawn."""
    pool, real = two_turns_after_a_refresh(open_pool, 1, [BLUE, BLUE, LEVEL_1])
    assert real["clock"][-2:] == [BLUE, BLUE]
    assert max(world["stock"].count(BLUE) for world in redealt(pool)) in (1, 2)


def test_a_card_stocked_unseen_from_the_new_deck_can_be_any_of_it(open_pool):
    """The pool icon stocks the deck's top card unseen."""
    pool = open_pool(1 + WORLDS, visibility="full", autoreset="disabled")
    pooler = next(
        number
        for number, icons in zip(
            *map(pool.card_table(abilities=False).get, ("number", "triggers")), strict=True
        )
        if icons[pool.spec()["enums"]["icon"].index("pool")]
    )
    opponent = {"deck": [pooler], "waiting_room": REFRESHED, "stage": [PLAIN], "stock": [LEVEL_2] * 6}
    position = {"turn_player": 1, "phase": "attack", "players": [{"deck": [PLAIN] * 30}, opponent]}
    pool.reset([0], positions=[position])
    while (view := pool.view(0))["turn_player"] == 1:
        pool.step([view["legal_actions"][-1]["id"]], [0])
    stocked = np.array([world["stock"].count(CX) for world in redealt(pool)])
    expected = (8 - view["players"][1]["clock"].count(CX)) / 30
    assert stocked.max() == 1 and stocked.mean() == pytest.approx(expected, abs=0.06)
