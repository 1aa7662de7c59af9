"""Layout 2 cuts no effect off, however many there are."""

import numpy as np
import pytest
from client.batches import ended
from client.test_layout_2 import assert_says_the_same, both
from table import character, side

import weiss_client as wc

LECTURER = character(
    "Lecturer",
    "【CONT】 All of your other characters get the following ability. "
    '"【AUTO】 When this card attacks, this card gets +500 power until end of turn."',
)

JEERER = character(
    "Jeerer",
    "【AUTO】 When this card is placed on the stage from your hand, choose 1 of your opponent's characters, "
    "and that character gets -1 level until end of turn.",
)


def test_a_change_of_level_is_shown_until_the_turn_ends(server, invented_library):
    pool = server.pool(1, cards=invented_library, spec_version=2, skip_forced=False)
    batch = pool.reset(positions=[{"players": [side(hand=[JEERER]), side(stage=[LECTURER])]}])
    actions, shown = pool.spec()["actions"], []
    batch = pool.step([next(id for id in batch.masks[0].nonzero()[0] if "hand_index" in actions[id])])
    while batch.actor[0] == 0:
        row = wc.obs_fields(batch.obs)[0]
        shown.append((row["stage_level"][1, 0], row["stage_level_this_turn"][1, 0]))
        batch = pool.step_with("first")
    row = wc.obs_fields(batch.obs)[0]
    assert shown[-1] == (-1, -1) and not row["stage_level_this_turn"].any() and not row["stage_level"].any()


@pytest.mark.parametrize("copy", [True, False])
def test_effects_past_a_rows_room_travel_beside_it(server, invented_library, copy):
    pools = both(server, 3, cards=invented_library, copy=copy, max_decisions=12)
    crowded = {"players": [side(stage=[LECTURER] * 5)] * 2}
    printed, positions = pools[0].card_table(), [crowded, None, crowded]
    batches = [pool.reset(positions=positions) for pool in pools]
    assert np.bincount(batches[1].more_effects["row"]).tolist() == [25, 0, 25]
    assert_says_the_same(*batches, printed)
    obs, more = pools[1].observe([2, 1], more_effects=True)
    selected = batches[1][[2, 1]]
    assert (
        np.array_equal(obs, selected.obs) and np.array_equal(more, selected.more_effects) and len(more) == 25
    )
    assert_says_the_same(*(pool.step_with("random") for pool in pools), printed)
    flat, compact = (pool.rollout(20, "random") for pool in pools)
    assert ended(flat).any() and len(compact.final_more_effects)
    assert_says_the_same(flat, compact, printed)
    assert_says_the_same(flat[::-1, 1:], compact[::-1, 1:], printed)
