import numpy as np
import pytest

import weiss_client as wc
from weiss_client.gym import Env

FIELDS = wc.get_spec()["fields"]


def check(server, pairs, steps, **options):
    space = Env(server=server, **options).observation_space
    with server.pool(64, decks=pairs, seed=0, legal="none", **options) as pool:
        pool.reset()
        batches = [pool.rollout(steps, policy) for policy in ("random", "heuristic")]
        assert (
            space.high[FIELDS["hand.card"]["offset"]] == len(pool.card_table(abilities=False)["present"]) - 1
        )
    rows = np.concatenate(
        [obs.reshape(-1, 1088) for batch in batches for obs in (batch.obs, batch.final_obs)]
    )
    outside = np.flatnonzero((rows.min(axis=0) < space.low) | (rows.max(axis=0) > space.high))
    assert not [
        name for name, at in FIELDS.items() if any(0 <= i - at["offset"] < at["length"] for i in outside)
    ]
    return space, rows


@pytest.mark.parametrize("options", [{}, {"visibility": "full", "obs_dtype": "int32"}])
def test_play_stays_within_the_bounds(server, options):
    space, rows = check(server, [("aggro", "control"), ("memory", "standby")], 400, **options)
    assert (space.high < 1000).mean() > 0.8
    for name in ("own.stage_state", "game.own_turn", "game.attack_type", "choice.decision"):
        assert rows[:, FIELDS[name]["offset"]].max() == space.high[FIELDS[name]["offset"]], name


def test_real_cards_stay_within_the_bounds(real_server, reference_deck):
    check(real_server, (reference_deck("quintuplets-yotsuba"), reference_deck("quintuplets-aggro")), 400)
