"""Stands in for weiss-sim, in programs whose imports cannot be changed."""

import sys

from weiss_client import compat

_PARTS = ["", ".api", ".config_types", ".deck_builder", ".errors", ".league", ".runner", ".types"]
sys.modules.update({f"weiss_sim{part}": compat for part in _PARTS})
sys.modules.update({"weiss_sim.rl": compat.rl, "weiss_sim.weiss_sim": compat.weiss_sim})
