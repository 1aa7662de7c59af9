"""A pool's finished games whose replays have yet to be written."""

import math
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from .._replay_format.schema import Replay
from .._shared.errors import CapacityError, ReplaysLost, ServerLost, WeissError
from .recording import Recorder
from .ring import Ring

#: With this many games waiting on a failure, the pool plays no more.
MAX_WAITING = 10_000
#: A game that the daemon has refused this often is tried again only when the pool closes.
_REFUSALS = 3
#: Seconds that a pool which is left open at exit waits for another thread's call.
_TURN_PATIENCE = 30.0


@dataclass(slots=True)
class _Game:
    recorder: Recorder
    env: int
    number: int
    #: Its record as JSON, which is far smaller than its replay.
    episode: bytes
    paths: list[Path] = field(default_factory=list)
    replay: Replay | None = None
    refusals: int = 0


class Backlog:
    """Ctrl-C may come anywhere in these methods, and the next one carries on. Each game is written once."""

    def __init__(self, ring: Ring, make_replay: Callable[[int, Any], Replay], recorder: Recorder) -> None:
        """`make_replay` makes a replay of an env's episode record."""
        self.recorder = recorder
        self._ring, self._make_replay = ring, make_replay
        #: By their places in the order of ending. `_taken` games have come here so far.
        self._games: dict[int, _Game] = {}
        self._taken = 0
        self._reserved: set[Path] = set()
        #: The latest failure while games have been waiting, and whether it holds up all of them.
        self._failure: str | None = None
        self._is_blocked = False

    def write_new(self) -> None:
        """After a call. If writing has just failed, its games wait for the next."""
        if self._take() and not self._is_blocked:
            self._write_waiting()

    def catch_up(self, timeout: float = math.inf) -> None:
        """Before a call: writes what an interruption or a failure has left."""
        if self._ring.call:
            self._ring.recover(timeout)
        if self._take():
            self._write_waiting()

    def make_room(self) -> None:
        """Before a call that may end games."""
        self.catch_up()
        if len(self._games) >= MAX_WAITING:
            raise CapacityError(
                f"{len(self._games):,} replays are waiting, so no game moves until they can be written: "
                f"{self._failure}"
            )

    def finish(self) -> None:
        """Before the pool is freed: tries every game once more, those of steps in flight too."""
        self._ring.drain()
        self._take()
        for place in list(self._games):
            try:
                self._write(place)
            except WeissError as error:
                self._failure, self._games[place].replay = str(error), None
                if isinstance(error, ServerLost):
                    break
        if count := len(self._games):
            lost = "1 replay is" if count == 1 else f"{count:,} replays are"
            raise ReplaysLost(f"{lost} lost: {self._failure}")

    def finish_in_turn(self, turn: "threading.RLock") -> None:
        """For a pool that nobody closed. `turn` is its lock, which a daemon thread may hold at exit."""
        if not turn.acquire(timeout=_TURN_PATIENCE):
            raise ReplaysLost("another thread is still using a pool, so its last replays may be lost")
        try:
            self.finish()
        finally:
            turn.release()

    def _take(self) -> bool:
        """Fetches the ring's finished games, and returns whether any game is waiting."""
        if games := self._ring.take_finished(self._taken):
            for place, game in enumerate(games, self._taken):
                episode = msgspec.json.encode(game["episode"])
                self._games[place] = _Game(self.recorder, game["env"], game["number"], episode)
            self._taken += len(games)
        return bool(self._games)

    def _write_waiting(self) -> None:
        """The steps that ended the games have been taken, so a failure here is only a warning."""
        known, self._is_blocked = self._failure, False
        for place, game in list(self._games.items()):
            if game.refusals < _REFUSALS:
                try:
                    self._write(place)
                except WeissError as error:
                    self._failure = str(error)
                    # The other games have the same disk and the same daemon.
                    self._is_blocked = game.replay is not None or isinstance(error, ServerLost)
                    if self._is_blocked:
                        break
                    game.refusals += 1
        if not self._games:
            self._failure = None
        elif not known:
            warnings.warn(f"a replay is kept to be tried again: {self._failure}", stacklevel=5)

    def _write(self, place: int) -> None:
        game = self._games[place]
        if game.replay is None:
            game.replay = self._make_replay(game.env, msgspec.json.decode(game.episode))
        if not game.paths:
            game.paths = game.recorder.name(game.env, game.number, self._reserved)
        self._reserved.update(game.paths)
        game.recorder.write(game.replay, game.paths)
        del self._games[place]
        self._reserved.difference_update(game.paths)
