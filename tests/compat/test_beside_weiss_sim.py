"""Programs run unchanged under the real weiss-sim and under compat, and find the same."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

#: Each of these raises an error that points to `wc.match`.
LEAGUE = [
    *["AgentSummary", "ClockGreedSummary", "FirstPlayerBiasSummary", "MatchRecord", "rank_agents"],
    *["records_from_step", "round_robin_schedule", "sample_population_schedule", "summarize_records"],
    *["summarize_clock_greed_from_replay", "summarize_first_player_bias"],
]
#: Every name that 1.2.0 has and compat lacks or has otherwise. docs/compat.md says the same in words.
OMITTED = {
    *LEAGUE,
    *["ACTION_SPACE_SIZE", "OBS_ENCODING_VERSION", "OBS_LEN", "SPEC_HASH", "export_card_table_json"],
    # Their constructors take other arguments, or take them in another order.
    *["ResetBatch", "StepBatch", "WeissEnv", "CurriculumOverrides", "RewardOverrides"],
    # It imports these for its own use.
    *["rl.ACTOR_NONE", "rl.EnvPool"],
}
UNREPORTED_CONFIG = {
    *["internal_runtime_mode", "needs_runtime_legal_ids", "reveal_opponent_hand_stock_counts"],
    *["reward_timeout_policy", "runtime_mode"],
}


def lacking(real, ours, path=()):
    """The paths to what `real` has and `ours` has not. Compat serves two versions, so its dicts have more."""
    if isinstance(real, dict) and isinstance(ours, dict):
        return [found for key in real for found in lacking(real[key], ours.get(key, ...), (*path, key))]
    if isinstance(real, list) and isinstance(ours, list) and len(real) == len(ours):
        return [
            found
            for at, pair in enumerate(zip(real, ours, strict=True))
            for found in lacking(*pair, (*path, at))
        ]
    return [] if real == ours else [(path, real, ours)]


def run(program, environment, *arguments):
    command = [sys.executable, Path(__file__).with_name(program), *arguments]
    return json.loads(subprocess.check_output(command, env=environment))


@pytest.fixture(scope="module")
def stand_in():
    folder = subprocess.check_output([sys.executable, "-m", "weiss_client.compat"], text=True).strip()
    return os.environ | {"PYTHONPATH": folder}


def test_a_program_for_0_2_0(peer, stand_in, server, test_data):
    cards = test_data("weiss-sim/cards-v1.wsdb")
    real = run("program_0.py", peer("0.2.0"), cards)
    calls = {name.rpartition(".")[2] for name in real["results"]}
    ours = run("program_0.py", stand_in | {"WEISS_ADDRESS": server.address}, cards, *calls)
    assert sum(name.startswith("EnvPool.") for name in real["interface"]) == 85
    # The fields of `RlStep` are in 1.2.0's order.
    assert [
        found for found in lacking(real, ours) if not ("RlStep" in found[0][1] and found[0][-1] == "position")
    ] == []


def test_a_program_for_1_2_0(peer, stand_in, real_server, catalog):
    real = run("program_1.py", peer("1.2.0"))
    ours = run(
        "program_1.py", stand_in | {"WEISS_ADDRESS": real_server.address, "WEISS_SIM_CATALOG": catalog}
    )
    assert sum(name.startswith("EnvPool.") for name in real["interface"]) == 111
    names = lacking(real.pop("interface"), ours["interface"])
    assert {path[0].removeprefix("weiss_sim.") for path, *_ in names} == OMITTED
    assert real["env_calls"].pop("config").keys() - ours["env_calls"]["config"].keys() == UNREPORTED_CONFIG
    assert lacking(real, ours) == []
