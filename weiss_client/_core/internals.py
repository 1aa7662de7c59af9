"""What the adapters, replays, compat and the command line may do with a pool, beyond its public methods.

Nothing outside this package touches a private member of `Pool`.
"""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from numpy.typing import ArrayLike

from .._replay_format.schema import Replay
from .._shared import protocol
from .._shared.episodes import Card, Episode
from .._shared.native import lib
from .._shared.players import BUILTIN
from .backlog import Backlog
from .batch import Batch
from .connection import Connection
from .networks import Fixed, WorkerPolicy, reference
from .pool import Pool
from .recording import Recorder

if TYPE_CHECKING:
    from .server import Server


def inspect(pool: Pool, env_ids: ArrayLike | None = None, events: bool = False) -> list[dict[str, Any]]:
    """Each env's `episode` number, `seed` and `fingerprint`.

    With `events`, also the `events` of a replay of its record, and the `replayed_fingerprint`.
    """
    return list(pool._ask(protocol.Inspect(pool._id, pool._listed(pool._select(env_ids)[0]), events)))


def last_card_id(pool: Pool) -> int:
    """The highest id that an observation can show."""
    return pool._last_card_id


def saturations(pool: Pool) -> int:
    """A number that grows whenever a value has not fitted an observation."""
    return pool._open_ring().saturations()


def examine(server: "Server", pool: Pool | None, counts: dict[str, int]) -> protocol.Examined:
    """What the pool's library, or else the daemon's, makes of so many copies of these card numbers."""
    reply = server._connection.request(protocol.Examine(pool._id if pool else None, counts))
    return msgspec.convert(reply, protocol.Examined)


def changed_options(pool: Pool) -> dict[str, object]:
    """The options that `set_opponent` and `set_decks` have replaced."""
    return dict(pool._lineup.changes)


def rows_now(pool: Pool, env_ids: ArrayLike) -> Batch:
    """The envs' rows as their games stand, which say nothing of the last step."""
    ids, rows = pool._select(env_ids)
    return pool._run(lib.Collect, BUILTIN["first"], rows, ids, None, 1)[0]


def hold(pool: Pool, policy: WorkerPolicy) -> Fixed:
    """A network at its present version, which lasts while the pool is open and takes no step."""
    found = reference(policy, "policy")
    return Fixed(str(found.name), player=pool._ask(protocol.FindPolicy(pool._id, found)))


def record_with(pool: Pool, recorder: Recorder) -> None:
    """Has the recorder write finished games from now on. The pool must have been opened with a `record`."""
    with pool._turn():
        pool._settle()
        if not pool._backlog:
            make_replay = functools.partial(_make_replay, pool._connection, pool._id)
            pool._backlog = Backlog(pool._open_ring(), make_replay, recorder)
            pool._connection.savers[pool._id] = functools.partial(pool._backlog.finish_in_turn, pool._lock)
        pool._backlog.recorder = recorder
        pool._open_ring().set_record_rate(recorder.options.rate)


def replay_so_far(pool: Pool, env: int) -> Replay:
    """A replay of the env's game, up to the decision that it is at."""
    pool._open_ring()
    return _make_replay(pool._connection, pool._id, env, None)


def resimulate(
    pool: Pool,
    groups: list[tuple[dict[int, Card], list[Episode]]],
    envs: list[int] | None,
    at_end: bool = False,
) -> list[protocol.Resimulated]:
    """Plays each group's episodes again with its cards. `protocol.Resimulate` says what is staged."""
    reply = pool._ask(protocol.Resimulate(pool._id, groups, envs, at_end))
    return msgspec.convert(reply, list[protocol.Resimulated])


def restore_staged(pool: Pool, env_ids: ArrayLike | None = None) -> Batch:
    """Starts the envs from what `resimulate` has staged."""
    ids, rows = pool._select(env_ids)
    return pool._run(lib.Restore, 0, rows, ids, None)


def record_so_far(pool: Pool, env: int) -> list[Path]:
    """Has the pool's recorder write the env's unfinished game, and returns the files."""
    assert pool._backlog
    paths = (recorder := pool._backlog.recorder).name(env, inspect(pool, [env])[0]["episode"], set())
    recorder.write(replay_so_far(pool, env), paths)
    return paths


def _make_replay(connection: Connection, pool: int, env: int, episode: Any) -> Replay:
    """It has no need of the `Pool`, so it also serves one that has been collected."""
    return msgspec.convert(connection.request(protocol.MakeReplay(pool, env, episode)), Replay)
