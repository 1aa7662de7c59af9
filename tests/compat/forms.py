"""What the programs that run under both packages report of a value: its type, dtype and shape."""

import dataclasses
import inspect

import numpy as np
import weiss_sim

ENVS, STEPS = 3, 2
ACTIONS = weiss_sim.ACTION_SPACE_SIZE
SIZES = {
    weiss_sim.OBS_LEN: "OBS_LEN",
    ACTIONS: "ACTION_SPACE_SIZE",
    ENVS * ACTIONS: "ENVS * ACTION_SPACE_SIZE",
    ENVS * -(-ACTIONS // 64): "ENVS * mask words",
}


def public(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


def size(count):
    """The number of legal actions depends on the deal."""
    return SIZES.get(count, "legal" if ENVS + 1 < count <= 6 * ENVS else count)


def form(value):
    if isinstance(value, np.ndarray):
        return [
            str(value.dtype),
            [size(count) for count in value.shape[:1]],
            [SIZES.get(n, n) for n in value.shape[1:]],
        ]
    if isinstance(value, tuple):
        return [form(item) for item in value]
    if isinstance(value, list):
        return [size(len(value)), *map(form, value[:1])]
    if isinstance(value, dict):
        return dict.fromkeys(map(str, value))
    if dataclasses.is_dataclass(value):
        fields = (field.name for field in dataclasses.fields(value) if field.name[0] != "_")
        return [type(value).__name__, {name: form(getattr(value, name)) for name in fields}]
    if type(value).__name__.startswith(("BatchOut", "EnvPool")):
        members = ((name, getattr(value, name)) for name in public(value))
        return [type(value).__name__, {name: form(item) for name, item in members if not callable(item)}]
    return type(value).__name__


def signature(function):
    """Each parameter, with its position if it can be given by that, and any default."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "cls")]
    return {
        p.name: ({"position": at} if p.kind is p.POSITIONAL_OR_KEYWORD else {})
        | ({} if p.default is p.empty else {"default": repr(p.default)})
        for at, p in enumerate(parameters)
    }


def call(function, pool, out=None, **more):
    """Calls it, in freshly dealt games, with arguments that suit its parameters' names."""
    pool.reset_into_nomask(weiss_sim.BatchOutMinimalNoMask(ENVS))
    steps = more.get("steps", STEPS)
    given = {
        "pool": pool,
        "out": out,
        "steps": steps,
        "actions": np.zeros(ENVS, np.uint16 if "choose" in function.__name__ else np.uint32),
        "action_logp": np.zeros(ENVS, np.float32),
        "action_ids": [0] * ENVS,
        "seeds": np.arange(ENVS * (steps if "rollout" in function.__name__ else 1), dtype=np.uint64),
        "logits": np.zeros((ENVS, ACTIONS), np.float32),
        "indices": [1],
        "env_indices": np.arange(ENVS, dtype=np.uint32),
        "episode_seeds": [5],
        "done_mask": np.arange(ENVS) == 1,
        "codes": np.arange(ENVS, dtype=np.uint8),
        "ids": np.zeros(ENVS * ACTIONS, np.uint16),
        "offsets": np.zeros(ENVS + 1, np.uint32),
        "meta": np.zeros((ENVS * ACTIONS, 4), np.uint16),
        "context": np.zeros((ENVS * ACTIONS, 15), np.int32),
        "enabled": True,
        "error_policy": "Strict",
        "profile_name": "base",
        "env_index": 0,
        "perspective": 1,
        "decision_kind": 2,
    } | more
    result = function(**{name: given[name] for name in signature(function) if name in given})
    if function.__name__.startswith("legal_action_ids") and isinstance(result, tuple):
        assert len(result[0]) == result[1][-1]
    return [form(result), form(out)]
