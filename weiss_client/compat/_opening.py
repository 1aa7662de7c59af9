"""Opening the native pool, from the arguments of an `EnvPool` constructor."""

from __future__ import annotations

import functools
from typing import Any, cast

from .._core.arguments import Array
from .._core.server import CardsOf, Server
from .._shared.errors import DeckError
from .._shared.inputs import integer, plain
from .._shared.options import MAX_WORKERS
from . import _decks, _settings
from ._cards import Library, library, looked_up
from ._errors import DeckSpecError
from ._games import Games
from ._layouts import F
from ._rewards import Rewards

_MOST_DECISIONS = 1_000_000


class _ByKeyword(list[Any]):
    """weiss-sim 1.2.0 takes `deck_lists` only by keyword, so a call that gives it by position is 0.2.0's."""


def of_either_version(constructor: F) -> F:
    @functools.wraps(constructor)
    def make(*arguments: Any, **options: Any) -> Any:
        if isinstance(decks := plain(options.get("deck_lists"), "deck_lists"), list):
            options["deck_lists"] = _ByKeyword(decks)
        return constructor(*arguments, **options)

    return cast(F, make)


def _native_decks(found: Library, deck_lists: object, is_newer: bool) -> list[Any]:
    decks = plain(deck_lists, "deck_lists", DeckError)
    if not isinstance(decks, list) or len(decks) != 2:
        raise DeckError("deck_lists must be a list of two decks, one for each seat")
    for seat, deck in enumerate(decks):
        if isinstance(deck, list) and not is_newer:
            decks[seat] = looked_up(deck, found.numbers(), f"seat {seat}'s deck", "the card database")
        elif isinstance(deck, list):
            try:
                decks[seat] = [card.card_no for card in _decks.counted(found, deck).elements()]
            except DeckSpecError as error:
                raise DeckError(f"seat {seat}'s deck: {error}") from None
    return decks


def number(given: dict[str, Any], name: str, low: int, high: int = 2**64 - 1) -> int:
    return integer(given[name], name, low, high)


def open_games(given: dict[str, Any], can_concede: bool) -> tuple[Server, Games, list[Any]]:
    """Also returns what `config_hash` covers."""
    deck_ids = plain(given["deck_ids"], "deck_ids")
    if deck_ids is not None and not (isinstance(deck_ids, list) and len(deck_ids) == 2):
        raise ValueError("deck_ids must be a list of two labels, one for each seat")
    _settings.check_end_condition(given["end_condition_policy_json"])
    visibility, reward = given["observation_visibility"] or "public", _settings.reward(given["reward_json"])
    options: dict[str, Any] = {
        "max_decisions": min(
            number(given, "max_decisions", 1), number(given, "max_ticks", 1), _MOST_DECISIONS
        ),
        "rules": _settings.rules(given["curriculum_json"], can_concede),
        "reward": reward.native(),
        "visibility": _settings.one_of(visibility, "observation_visibility", ("public", "full")),
        "autoreset": "disabled",
    }
    workers = None if given["num_threads"] is None else number(given, "num_threads", 1, MAX_WORKERS)
    with library(given["db_path"], workers) as found:
        server, is_newer = found.server, isinstance(given["deck_lists"], _ByKeyword) and not found.wsdb_ids
        error_policy = _settings.error_policy(
            given["error_policy"] or ("replace" if is_newer else "terminate")
        )
        options["decks"] = _native_decks(found, given["deck_lists"], is_newer)
        pool = server.pool(
            given["num_envs"],
            cards=found.cards,
            seed=number(given, "seed", 0),
            # One pool serves every layout and error policy, which are derived from these.
            legal="ids",
            on_illegal="lose",
            copy=False,
            # This leaves room for `enable_replay_sampling`.
            record={"directory": "replays", "rate": 0},
            **options,
        )

    def widened(envs: Array) -> Array:
        with server.pool(len(envs), cards=CardsOf(pool), obs_dtype="int32", **options) as wide:
            return wide.restore(None, pool.snapshot(envs)).obs

    return (
        server,
        Games(pool, widened, Rewards(reward, pool.num_envs), error_policy),
        [deck_ids, options, reward],
    )
