"""`make`, `fast` and `inspect`."""

from __future__ import annotations

import json
import secrets
from typing import Any

from .._shared.inputs import integer, plain
from ._cards import DbPath, info, library
from ._decks import DeckInput, legal_deck
from ._env import WeissEnv
from ._errors import ConfigConflictError, raised_as
from ._pool import EnvPool
from ._presets import STARTER
from ._settings import one_of
from ._specs import ACTION_SPACE_SIZE, SPEC_HASH

_CHOICES = {
    "mode": ("fast", "inspect"),
    "rules_profile": ("approx", "strict"),
    "card_pool": ("parsed_only", "all"),
    "observation_visibility": ("public", "full"),
    "legal_repr": ("ids_u16", "ids_u32", "mask_u8", "both"),
    "obs_dtype": ("i16", "i32"),
    "error_policy": ("replace", "raise", "terminate"),
}
_PASSED_ON = ("seed", "max_decisions", "max_ticks", "error_policy", "observation_visibility")


def _json(settings: Any) -> str | None:
    """Of overrides, a mapping or JSON text."""
    if settings is None or isinstance(settings, str):
        return settings
    given = plain(settings.to_dict() if hasattr(settings, "to_dict") else settings, "a setting")
    return json.dumps(given, default=repr)


def _config(given: dict[str, Any]) -> dict[str, Any]:
    """`make`'s options, checked and with their defaults."""
    is_fast = one_of(given["mode"], "mode", _CHOICES["mode"]) == "fast"
    defaults = (
        {"legal_repr": "ids_u16", "obs_dtype": "i16"}
        if is_fast
        else {"legal_repr": "both", "obs_dtype": "i32"}
    )
    config: dict[str, Any] = {
        name: given[name] for name in ("max_decisions", "max_ticks", "control_seat", "seed")
    }
    config |= {
        name: one_of(given[name] or defaults.get(name), name, words) for name, words in _CHOICES.items()
    }
    if config["legal_repr"] == "ids_u16":
        config["ids_safety"] = one_of(given["ids_safety"] or "checked", "ids_safety", ("checked", "unsafe"))
    elif given["ids_safety"]:
        raise ValueError("ids_safety is for legal_repr='ids_u16'")
    if given["reward"] is not None and given["reward_json"] is not None:
        raise ValueError("give reward or reward_json, and not both")
    if given["control_seat"] is not None:
        integer(given["control_seat"], "control_seat", 0, 1)
    drawn = {"seed": secrets.randbits(63), "seed_source": "entropy"} if given["seed"] is None else {}
    return {"ids_safety": None, "seed_source": "user"} | config | drawn


def make(
    *, mode: str = "fast", deck: DeckInput | None = None, opponent_deck: DeckInput | None = None,
    db_path: DbPath = None, rules_profile: str = "approx", card_pool: str = "parsed_only",
    curriculum: Any = None, reward: Any = None, reward_json: Any = None, end_condition_policy: Any = None,
    observation_visibility: str = "public", reveal_opponent_hand_stock_counts: bool | None = None,
    legal_repr: str | None = None, obs_dtype: str | None = None, ids_safety: str | None = None,
    num_envs: int | str = 1, num_threads: int | str | None = "auto", seed: int | None = None,
    max_decisions: int = 2000, max_ticks: int = 100_000, error_policy: str = "replace",
    control_seat: int | None = None,
) -> WeissEnv:  # fmt: skip
    with raised_as(ConfigConflictError):
        config = _config(locals())
        texts = {"curriculum": _json(curriculum), "reward": _json(reward or reward_json)}
        texts["end_condition_policy"] = _json(end_condition_policy)
        options: dict[str, Any] = {name: config[name] for name in _PASSED_ON} | {
            f"{name}_json": texts[name] for name in texts
        }
        workers = None if num_threads in ("auto", None) else integer(num_threads, "num_threads", 1, 256)
        with library(db_path, workers) as found:
            own = legal_deck(found, STARTER if deck is None else deck)
            other = own if opponent_deck is None else legal_deck(found, opponent_deck)
            decks = {
                "player": [card.id for card in own.elements()],
                "opponent": [card.id for card in other.elements()],
            }
            if num_envs == "auto":
                num_envs = min(max(4 * len(found.server.status()["workers"]), 32), 128)
            envs = integer(num_envs, "num_envs", 1, 2**31 - 1)
            pool = EnvPool.new_rl_train(
                envs, db_path, deck_lists=[*decks.values()], num_threads=workers, **options
            )
            config.update(
                db=info(found.table), resolved_decks=decks, num_envs=envs, num_threads=pool.num_threads
            )
    config.update({name: json.loads(text or "null") for name, text in texts.items()})
    return WeissEnv(pool, config | {"spec_hash": SPEC_HASH, "action_space": ACTION_SPACE_SIZE})


def _in_mode(mode: str, options: dict[str, Any]) -> WeissEnv:
    if "mode" in options:
        raise ConfigConflictError(f"{mode} takes no mode; make does")
    return make(mode=mode, **options)


def fast(**kwargs: Any) -> WeissEnv:
    return _in_mode("fast", kwargs)


def inspect(**kwargs: Any) -> WeissEnv:
    return _in_mode("inspect", kwargs)
