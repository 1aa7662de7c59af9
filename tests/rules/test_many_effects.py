"""Layout 2 cuts no effect off, however many there are."""

import numpy as np
import pytest
from client.batches import ended
from client.test_layout_2 import assert_says_the_same, both
from table import character, side

LECTURER = character(
    "Lecturer",
    "【CONT】 All of your other characters get the following ability. "
    '"【AUTO】 When this card attacks, this card gets +500 power until end of turn."',
)


@pytest.mark.parametrize("copy", [True, False])
def test_effects_past_a_rows_room_travel_beside_it(server, invented_library, copy):
    pools = both(server, 3, cards=invented_library, copy=copy, max_decisions=12)
    crowded = {"players": [side(stage=[LECTURER] * 5)] * 2}
    printed, positions = pools[0].card_table(), [crowded, None, crowded]
    batches = [pool.reset(positions=positions) for pool in pools]
    assert np.bincount(batches[1].more_effects["row"]).tolist() == [20, 0, 20]
    assert_says_the_same(*batches, printed)
    assert_says_the_same(*(pool.step_with("random") for pool in pools), printed)
    flat, compact = (pool.rollout(20, "random") for pool in pools)
    assert ended(flat).any() and len(compact.final_more_effects)
    assert_says_the_same(flat, compact, printed)
