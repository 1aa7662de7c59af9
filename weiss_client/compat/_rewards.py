"""weiss-sim's reward, which goes to the seat that sent the action."""

from __future__ import annotations

import numpy as np

from .._core.arguments import Array
from .._core.batch import Batch
from .._shared.spec import SPEC
from ._settings import RewardSettings
from ._specs import cells, is_family

_IS_IDLE = is_family("main_move", "mulligan_select")
_LEVEL, _REVERSED = SPEC["enums"]["zone"].index("level"), 1 + SPEC["enums"]["state"].index("reverse")


def _standing(obs: Array, side: str) -> Array:
    """Less the side's level, and its characters that are not reversed."""
    states = obs[:, cells(f"{side}.stage_state")]
    upright = np.count_nonzero((states > 0) & (states != _REVERSED), axis=1)
    return np.stack([-obs[:, cells(f"{side}.pile_sizes").start + _LEVEL], upright])


class Rewards:
    def __init__(self, settings: RewardSettings, envs: int) -> None:
        self._settings, self.shapes = settings, settings.enable_shaping
        #: Seat 0's lead in levels and on the board, in each env's latest row.
        self._leads = np.zeros((2, envs), np.int64)
        #: The envs of the latest step if it paid, and their terminal, damage, level, board and idle parts.
        self.parts: tuple[Array | slice, Array] | None = None

    def restart(self, rows: Array | slice) -> None:
        self._leads[:, rows] = 0

    def pay(self, batch: Batch, rows: Array | slice, senders: Array) -> Array:
        settings, parts = self._settings, np.zeros((5, len(senders)), np.float32)
        if self.shapes:
            sign = np.where(senders == 1, -1, 1)
            parts[1] = batch.rewards[:, 0] * sign
            if settings.level_reward or settings.board_reward:
                lead = _standing(batch.obs, "own") - _standing(batch.obs, "opponent")
                lead *= np.where(batch.actor == 1, -1, 1)
                parts[2:4] = (lead - self._leads[:, rows]) * sign
                parts[2:4] *= [[settings.level_reward], [settings.board_reward]]
                self._leads[:, rows] = lead
            parts[4] -= settings.no_progress_penalty * _IS_IDLE.take(batch.actions, mode="clip")
            # A game's last reward has no shaping.
            parts[:, batch.actor < 0] = 0
        for row in batch.final_games["row"].tolist():
            if batch.truncated[row]:
                parts[0, row] = 0 if batch.engine_status[row] else settings.terminal_timeout
            elif (winner := batch.winner[row]) < 0:
                parts[0, row] = settings.terminal_draw
            else:
                parts[0, row] = settings.terminal_win if winner == senders[row] else settings.terminal_loss
        self.parts = rows, parts
        return parts.sum(0) if self.shapes else parts[0]  # type: ignore[no-any-return]
