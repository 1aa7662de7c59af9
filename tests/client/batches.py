"""Reading and comparing batches."""

import dataclasses
import zlib

import msgspec
import numpy as np

import weiss_client as wc
from weiss_client._core import internals
from weiss_client._core.batch import RAGGED
from weiss_client._shared.spec import SPEC

FIELDS = [field.name for field in dataclasses.fields(wc.Batch)]
LAYOUT_2_FIELDS = {"legal_actions", "more_effects", "final_more_effects"}
#: The fields with exactly one entry a row.
ROW_FIELDS = [name for name in FIELDS if name not in RAGGED]
#: Those that do not depend on how a pool numbers its decks, or on how many episodes it has had.
GAME_FIELDS = [name for name in FIELDS if name not in ("labels", "final_games")]
ENUMS = SPEC["enums"]
OBS_LENGTH, NUM_ACTIONS = SPEC["obs_length"], SPEC["num_actions"]
CONFIRM, PASS, CONCEDE = 0, 51, 526
DECKS = ["aggro", "control", "standby", "memory"]


def cells(obs, name):
    field = SPEC["fields"][name]
    return obs[..., field["offset"] : field["offset"] + field["length"]]


def cell(obs, name):
    return cells(obs, name)[..., 0]


def named(enum, codes):
    return {ENUMS[enum][code] for code in np.ravel(codes)}


def ended(batch):
    return batch.terminated | batch.truncated


def differences(first, second, fields=FIELDS):
    return [name for name in fields if not np.array_equal(getattr(first, name), getattr(second, name))]


def arrays(batch):
    return {name: array for name in FIELDS if (array := getattr(batch, name)) is not None}


def copied(batch):
    return dataclasses.replace(batch, **{name: array.copy() for name, array in arrays(batch).items()})


def fingerprints(pool):
    return [internals.inspect(pool, [env], events=True)[0]["fingerprint"] for env in range(pool.num_envs)]


def position(you, opponent, phase="main", **more):
    return {"turn": 3, "turn_player": 0, "phase": phase, "players": [you, opponent]} | more


def repacked(snapshot, change):
    """The snapshot after `change` has been made to its content."""
    heading, content = snapshot[:9], msgspec.msgpack.decode(zlib.decompress(snapshot[9:]))
    change(content)
    return heading + zlib.compress(msgspec.msgpack.encode(content))
