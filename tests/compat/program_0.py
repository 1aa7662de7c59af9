"""A weiss-sim 0.2.0 program, which prints what it finds as JSON: program_0.py CARDS.wsdb [CALL]..."""

import inspect
import json
import sys

import numpy as np
import weiss_sim
from forms import ENVS, STEPS, call, form, public, signature

DECK = [*range(1, 11)] * 4 + [11] * 2 + [12, 13] * 4
SETUP = ENVS, sys.argv[1], [DECK, DECK]
#: The calls that 0.2.0 has, which the test learns from the real package.
WANTED = sys.argv[2:]
ACTIONS = weiss_sim.ACTION_SPACE_SIZE
#: By the suffix of their methods.
VARIANTS = {"_i16_legal_ids": "I16LegalIds", "_i16": "I16", "_nomask": "NoMask", "": ""}


def is_wanted(name):
    return not name.startswith(("new_", "enable_replay")) and (name in WANTED or not WANTED)


def interface():
    found = {}
    for prefix, module in {"": weiss_sim, "rl.": weiss_sim.rl, "weiss_sim.": weiss_sim.weiss_sim}.items():
        for name in public(module):
            value = getattr(module, name)
            if name in ("annotations", "json", "np", "dataclass") or (
                prefix == "rl." and name not in RL_NAMES
            ):
                continue
            found[prefix + name] = (
                signature(value)
                if callable(value) and name not in ("EnvPool", "DeckInput") and not name.endswith("Error")
                else type(value).__name__
            )
            for member in public(value) if inspect.isclass(value) and name.startswith("EnvPool") else []:
                method = getattr(value, member)
                found[f"{prefix}{name}.{member}"] = signature(method) if callable(method) else "property"
    return found


RL_NAMES = [name for name in public(weiss_sim) if name.startswith(("Rl", "reset_rl", "step_rl", "pass_"))]


def call_by_name(function):
    name = function.__name__
    variant = next(variant for suffix, variant in VARIANTS.items() if suffix in name)
    pool = weiss_sim.EnvPool.new_rl_train(
        *SETUP, debug_event_ring_capacity=8, output_masks=variant != "I16LegalIds"
    )
    pool.set_output_mask_bits_enabled(variant != "I16LegalIds")
    if "debug" in name:
        out = weiss_sim.BatchOutDebug(ENVS, 8)
    elif "rollout" in name:
        out = getattr(weiss_sim, "BatchOutTrajectory" + variant)(STEPS, ENVS)
    else:
        out = getattr(weiss_sim, "BatchOutMinimal" + variant)(ENVS)
    return call(getattr(pool, name, function), pool, out)


def results():
    found = {}
    functions = [getattr(weiss_sim.EnvPool, name) for name in public(weiss_sim.EnvPool)]
    for function in functions + [getattr(weiss_sim, name) for name in RL_NAMES if name.islower()]:
        if callable(function) and is_wanted(function.__name__):
            found[function.__name__] = call_by_name(function)
    for steps in (None, STEPS):
        for options in ({"profile": "fast"}, {}, {"use_i16": True}, {"output_masks": False}):
            pool, buffers = weiss_sim.make_eval_pool(*SETUP, rollout_steps=steps, **options)
            found[f"{options} {steps}"] = form(buffers)
            for name in public(buffers):
                if callable(method := getattr(buffers, name)) and is_wanted(name):
                    found[f"{type(buffers).__name__}.{name}"] = call(method, pool)
    bundle = weiss_sim.spec_bundle()
    observation, action = bundle["observation"], bundle["action"]
    block = observation["player_blocks"][0]
    parts = bundle, observation, action, action["families"][0], dict(action["constants"]), block
    parts += block["slices"][0], observation["header_fields"][0], observation["tail_slices"][0]
    return found | {"specs": form(parts), "build_info": form(weiss_sim.build_info())}


def flags(buffers):
    names = ("rewards", "terminated", "truncated", "decision_id", "engine_status")
    return [getattr(buffers, name).tolist() for name in names] + [
        (buffers.actor < 0).tolist(),
        (buffers.decision_kind < 0).tolist(),
        buffers.masks.any(axis=1).tolist(),
    ]


def behaviour():
    """Values that do not depend on the deal."""
    found = {"actions": [weiss_sim.decode_action_id(action) for action in [*range(527), ACTIONS]]}
    mixed = np.array([400, 1, 0], np.uint32)
    for policy in ("lenient", "lenient_noop"):
        pool, buffers = weiss_sim.make_eval_pool(*SETUP, error_policy=policy)
        buffers.reset()
        found[policy] = [pool.describe_action_ids(mixed.tolist()), flags(buffers.step(mixed))]
        found[policy] += [
            flags(buffers.step(np.array([400, 0, 0], np.uint32))),
            flags(buffers.reset_indices([1])),
        ]
        found[policy] += [pool.episode_index_batch().tolist(), pool.max_card_id()]
    pool, buffers = weiss_sim.make_eval_pool(*SETUP, max_decisions=2)
    found["truncation"] = [flags(buffers.step(np.zeros(ENVS, np.uint32)))[:3] for _ in range(3)]
    pool, buffers = weiss_sim.make_train_pool(*SETUP, seed=7)
    buffers.reset()
    random, endings = np.random.default_rng(0), []
    while len(endings) < 6:
        buffers.step_random_legal(random.integers(2**63, size=ENVS, dtype=np.uint64))
        done = buffers.terminated | buffers.truncated
        endings += abs(buffers.rewards[done]).tolist()
        buffers.reset_done(done)
    return found | {"endings": endings[:6]}


print(json.dumps({"interface": interface(), "results": results(), "behaviour": behaviour()}))
