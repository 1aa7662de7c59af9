"""The Gymnasium spaces of one seat, which PettingZoo and Stable-Baselines3 use too."""

from typing import Any

import numpy as np
from gymnasium import spaces

from .._shared.spec import SPEC


def observations(dtype: np.dtype[Any]) -> spaces.Box:
    limits = np.iinfo(dtype)
    return spaces.Box(limits.min, limits.max, (SPEC["obs_length"],), dtype.type)


def actions() -> "spaces.Discrete[np.int64]":
    return spaces.Discrete(SPEC["num_actions"])
