"""A weiss-sim 1.2.0 program, which prints what it finds as JSON."""

import dataclasses
import inspect
import json
import tempfile
from pathlib import Path

import numpy as np
import weiss_sim
from forms import ACTIONS, ENVS, STEPS, call, form, public, signature
from weiss_sim.errors import WeissSimError

#: The first card of the catalog is a promo that the community database lacks.
DECKS = [([*range(2, 15)] * 4)[:50]] * 2
RULES = {"rules_profile": "approx", "card_pool": "all"}
LAYOUTS = ["i16_legal_ids_nometa", "i16_legal_ids", "i16", "nomask", "mask"]
cards = weiss_sim.cards


def interface():
    found = {}
    names = {
        "": (weiss_sim, weiss_sim.__all__),
        "cards.": (cards, public(cards)),
        "weiss_sim.": (weiss_sim.weiss_sim, public(weiss_sim.weiss_sim)),
        "rl.": (weiss_sim.rl, [name for name in public(weiss_sim.rl) if name in weiss_sim.__all__]),
    }
    for prefix, (module, listed) in names.items():
        for name in listed:
            value = getattr(module, name)
            if inspect.isclass(value) and issubclass(value, Exception):
                found[prefix + name] = [base.__name__ for base in value.__mro__]
            elif name in ("EnvPool", "DeckInput", "cards") or not callable(value):
                found[prefix + name] = value if isinstance(value, int | str) else None
            else:
                found[prefix + name] = signature(value)
            for member in public(value) if inspect.isclass(value) and not prefix else []:
                if not hasattr(Exception, member) and member not in getattr(
                    value, "__dataclass_fields__", ()
                ):
                    method = getattr(value, member)
                    found[f"{name}.{member}"] = signature(method) if callable(method) else None
    return found


def quick_start():
    """A high-level loop, a low-level one, sampling with log-probabilities, and building a deck."""
    with weiss_sim.fast(num_envs=ENVS, seed=0) as sim:
        first = sim.reset()
        found = {"reset": form(first), "picks": form(picks := first.legal.sample_uniform(seed=1))}
        found["step"] = form(sim.step(picks * 0))
    pool, buffers = weiss_sim.make_pool(
        mode="train", num_envs=ENVS, deck_lists=DECKS, deck_ids=[1, 2], seed=0, layout="i16_legal_ids_nometa"
    )
    found["buffers"] = form(buffers.reset())
    out = buffers.step(np.full(pool.envs_len, weiss_sim.PASS_ACTION_ID, np.uint32))
    found["passing"] = [out.terminated.tolist(), out.rewards.tolist(), out.decision_id.tolist()]
    logits, seeds = np.zeros((ENVS, ACTIONS), np.float32), np.arange(ENVS, dtype=np.uint64)
    counts = np.diff(out.legal_offsets)
    found["sampled"] = form(sampled := buffers.step_sample_from_logits_with_logp(logits, seeds))
    found["logp"] = np.allclose(sampled[2], -np.log(counts))
    builder = cards.builder(initial="starter_deck_ws02_v1")
    report = builder.validate(**RULES)
    return found | {
        "report": [report.ok, report.errors, report.summary["unique_cards"]],
        "ids": builder.build(**RULES),
    }


def pool_calls():
    found = {}
    for name in public(weiss_sim.EnvPool):
        if callable(getattr(weiss_sim.EnvPool, name)) and not name.startswith(
            ("new_", "enable_", "validate")
        ):
            layout = next((one for one in LAYOUTS if name.endswith(one)), "mask")
            # Its uniform rollouts fail with more than one step.
            steps = (1 if "uniform" in name else STEPS) if "rollout" in name else None
            pool, buffers = weiss_sim.make_pool(
                "eval", ENVS, deck_lists=DECKS, layout=layout, rollout_steps=steps
            )
            out = weiss_sim.make_batch_out_debug(pool) if "debug" in name else buffers.out
            found[name] = call(getattr(pool, name), pool, out, error_policy="raise", steps=steps)
    for layout in LAYOUTS:
        pool, buffers = weiss_sim.make_pool("eval", ENVS, deck_lists=DECKS, layout=layout)
        functions = [getattr(buffers, name) for name in public(buffers) if not name.startswith("set_")]
        functions += [
            getattr(weiss_sim, name) for name in weiss_sim.__all__ if "_rl" in name and layout != "i16"
        ]
        for function in filter(callable, functions):
            name = function.__name__
            buffers.reset()
            if ("logp" not in name or "ids" in layout) and not name.endswith(("_into", "_ids", "_nomask")):
                found[f"{layout} {name}"] = call(function, pool, layout=layout)
        found[layout] = form(buffers)
    return found


def env_calls():
    found, logits, passes = {}, np.zeros((ENVS, ACTIONS), np.float32), [0] * ENVS
    for options in (
        {},
        {"mode": "inspect"},
        {"legal_repr": "mask_u8"},
        {"legal_repr": "ids_u32", "obs_dtype": "i32"},
    ):
        sim = weiss_sim.make(num_envs=ENVS, seed=0, **options)
        legal = sim.reset().legal
        found[str(options)] = form(
            (
                *(
                    legal.mask_for_action_space(ACTIONS),
                    legal.first_legal(),
                    legal.argmax_logits(logits),
                    legal.mask_logits(logits),
                ),
                *(
                    legal.sample_logits(logits, 1),
                    legal.choose("random"),
                    str(legal.ids(0).dtype),
                    legal.num_envs,
                ),
                *(
                    sim.step_auto(),
                    sim.reset(seed=1, indices=[1]),
                    sim.reset_done([True] * ENVS),
                    sim.rollout(1),
                ),
                *(sim.reset(), sim.step_argmax_logits(logits), sim.reset(), sim.step_by_seat(passes, passes)),
                *(sim.current_to_play_seat(), sim.auto_reset_on_engine_errors(), sim.render(), sim.spec()),
            )
        )
    vector, single = sim.as_gym(), weiss_sim.fast(seed=0).as_single_env()
    found["gym"] = form((vector.reset(seed=0), vector.step(passes), vector.action_masks()))
    found["single"] = form((single.reset(seed=0), single.step(0)[:4], single.legal.sample_uniform(seed=0)))
    view = weiss_sim.human_decision_view(sim.pool)
    table = weiss_sim.export_card_table()
    found["tables"] = form((table, table["rows"][0], weiss_sim.db_info(), view, view["summary"]))
    found["config"] = form(sim.effective_config())
    return found


def failure(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except (WeissSimError, ValueError, TypeError) as error:
        return next(
            kind.__name__
            for kind in type(error).__mro__
            if kind.__module__.split(".")[-1] != "errors" or kind.__name__ in weiss_sim.__all__
        )


def behaviour():
    """Values that do not depend on the deal."""
    found = {"factorized": [weiss_sim.decode_factorized_action_id(action) for action in [*range(527), 999]]}
    found["encoded"] = [weiss_sim.encode_factorized_action(*one) for one in [("attack", 1, 2), ("pass", 1)]]
    found["presets"] = {
        name: cards.export_deck(name, include_meta=False, **RULES) for name in cards.presets()
    }
    found["cards"] = [dataclasses.astuple(cards.get(card))[:5] for card in (2, "3", "jj/s66-e039")]
    found["search"] = [card.id for card in cards.search("5HY/W101-E00", limit=3)]
    found["builder"] = cards.builder().add(2, 3).add("5HY/W101-E002").remove(2).set_count(5, 4).to_id_map()
    reports = [cards.validate_deck(deck, **RULES) for deck in ({2: 5}, {"zz": 1}, "nope", DECKS[0])]
    found["reports"] = [
        [(one.code, one.card_id, one.got, one.max_allowed) for one in report.errors] for report in reports
    ]
    found["issues"] = weiss_sim.EnvPool.validate_deck_issues([[2] * 5, DECKS[0]])
    with tempfile.TemporaryDirectory() as folder:
        path = cards.save_deck(Path(folder, "deck.json"), DECKS[0], format="id_map", **RULES)
        found["saved"] = sorted(cards.resolve_deck(cards.load_deck(path), **RULES))
    wrong = [{"num_envs": 0}, {"curriculum": {"x": 1}}, {"reward": {}, "reward_json": "{}"}, {"deck": "nope"}]
    wrong += [
        {"deck": [2]},
        {"control_seat": 2},
        {"legal_repr": "both", "ids_safety": "unsafe"},
        {"mode": "fast"},
    ]
    found["errors"] = [failure(weiss_sim.fast, **options) for options in wrong]

    reward = weiss_sim.RewardOverrides(terminal_timeout=-0.25)
    sim = weiss_sim.fast(num_envs=2, seed=0, max_decisions=2, reward=reward, control_seat=0)
    first = sim.reset()
    found["meta"] = first.legal.meta(0)[:2].tolist()
    second = first.to_play_seat == 0
    for step in range(3):
        batch = sim.step([0, 0])
        names = ("reward", "truncated", "decision_count", "decision_id", "episode_index", "done_indices")
        found[f"step {step}"] = [getattr(batch, name).tolist() for name in names]
        found[f"step {step}"].append(
            (batch.terminal_during_internal_opponent == second & (step == 1)).tolist()
        )
    found["errors"] += [failure(sim.step, [0]), failure(sim.reset, indices=[2]), failure(sim.as_single_env)]
    sim.close()
    found["errors"].append(failure(sim.reset))

    pool, buffers = weiss_sim.make_pool("train", 8, deck_lists=DECKS, rollout_steps=400)
    pool.rollout_heuristic_public_into_i16_legal_ids(400, out := buffers.out)
    chosen_from = [
        out.actions[step, env] in out.legal_ids[step, slice(*out.legal_offsets[step, env : env + 2])]
        for step, env in np.ndindex(out.actions.shape)
    ]
    ends = out.terminated[:-1]
    found["rollout"] = [all(chosen_from), bool(ends.any()), bool((out.actor >= 0).all())]
    found["rollout"] += [
        np.unique(out.decision_id[1:][ends]).tolist(),
        np.unique(abs(out.rewards[:-1][ends])).tolist(),
    ]
    found["rollout"].append(np.array_equal(out.episode_seed[1:] != out.episode_seed[:-1], ends))
    found["rollout"].append(
        np.array_equal(out.main_pass_action, (out.actions == 51) & (out.decision_kind == 2))
    )
    return found


parts = interface, quick_start, pool_calls, env_calls, behaviour
print(json.dumps({part.__name__: part() for part in parts}))
