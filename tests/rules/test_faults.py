"""A game that outgrows a table, or never asks anything, is truncated alone."""

from table import PLAIN, character, side

SWARM = character(
    "Swarm",
    *["【AUTO】 If this card is in your memory, at the beginning of your main phase, draw 1 card."] * 2,
)


def fault_of(server, batch, row):
    enums = server.spec()["enums"]
    assert batch.truncated[row] and not batch.terminated[row]
    assert (batch.winner[row], batch.rewards[row].tolist()) == (-1, [0, 0])
    assert enums["end_reason"][batch.end_reason[row]] == "engine_fault"
    return enums["engine_status"][batch.engine_status[row]]


def test_too_many_waiting_abilities_overflow(server, invented_library):
    with server.pool(2, cards=invented_library, autoreset="disabled", skip_forced=False) as pool:
        batch = pool.reset(positions=[{"players": [side(memory=[SWARM] * n), side()]} for n in (25, 24)])
        assert fault_of(server, batch, 0) == "overflow"
        assert batch.engine_status[1] == 0
        assert [entry["faults"] for entry in server.status()["pools"] if entry["num_envs"] == 2] == [1]


def test_a_game_with_nothing_to_decide_is_cut_off(server):
    rules = {"allow_character": False, "enable_clock_phase": False, "enable_refresh_penalty": False}
    with server.pool(2, rules=rules) as pool:
        batch = pool.reset(positions=[{"players": [side(deck=[PLAIN] * 20)] * 2}, None])
        assert fault_of(server, batch, 0) == "loop"
        assert batch.engine_status[1] == 0
        assert not pool.step_with("random").engine_status.any()
