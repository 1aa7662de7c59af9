"""A network's inputs, which the library works out from rows of layout 2."""

from typing import Any, NamedTuple

import numpy as np

from .._shared import native
from .._shared.errors import UsageError
from .._shared.native import ffi, lib
from .._shared.spec import SPEC
from .arguments import Array
from .batch import Batch
from .dtypes import ACTION_RECORD, TOKEN_ROW
from .trajectory import Trajectory


def describe(width: int = 1, cards: int = 1) -> dict[str, Any]:
    """The network's sizes, and the `shapes` of the tensors that workers read."""
    return dict(native.call(lib.weiss_describe, {"network": {"width": width, "cards": cards}}))


SIZES = describe()


class Features(NamedTuple):
    """The leading axes are flattened. A card goes by its index in `cards`."""

    #: These have an entry for each row.
    state: Array
    bag_starts: Array
    action_counts: Array
    #: The cards of each row's bags, one bag after another.
    bagged: Array
    #: These have an entry for each legal action.
    action: Array
    named: Array
    #: The id of each different card. The first is 0, which is no card.
    cards: Array


def card_facts(table: dict[str, Any]) -> Array:
    """What the features need to know of each card id."""
    columns = {kind: table["kind"] == code for code, kind in enumerate(SPEC["enums"]["kind"])}
    columns["backup"] = 1000 * table["abilities"][:, table["ability_names"].index("power:backup")]
    facts = np.column_stack([columns[name] if name in columns else table[name] for name in SIZES["facts"]])
    return np.where(table["present"][:, None], facts, 0).astype(np.float32)


def encode(rows: Batch | Trajectory, facts: Array) -> Features:
    """`facts` are those of `card_facts`."""
    if not isinstance(rows, Batch | Trajectory) or rows.legal_actions is None or rows.legal_offsets is None:
        raise UsageError(
            "PolicyNet reads a Batch or a Trajectory of a pool with spec_version=2 and legal='ids'"
        )
    counts = np.diff(rows.legal_offsets.astype(np.int64)).ravel()
    obs, records = (
        np.require(rows.obs, np.uint8, ["C", "A"]),
        np.require(rows.legal_actions, ACTION_RECORD, "C"),
    )
    facts = np.require(facts, np.float32, ["C", "A"])
    is_whole = obs.size == len(counts) * TOKEN_ROW.itemsize and counts.sum() == len(records)
    is_aligned = not (obs.ctypes.data % 4 or records.ctypes.data % 2)
    if not (is_whole and is_aligned and counts.min(initial=0) >= 0):
        raise UsageError(
            "obs, legal_offsets and legal_actions do not belong together: select rows with [...]"
        )
    if not (facts.shape[1:] == (len(SIZES["facts"]),) and 0 < len(facts) <= 1 << 16):
        raise UsageError(f"the cards' facts cannot have the shape {facts.shape}")
    if (highest := records["card"].max(initial=0)) >= len(facts):
        raise UsageError(f"the rows have the card id {highest}, so their library is not the network's")
    made = {
        "state": np.empty((len(counts), SIZES["state_features"]), np.float32),
        "bag_starts": np.empty(len(counts) * SIZES["bags"], np.int64),
        "bagged": np.empty(len(counts) * SIZES["max_bagged"], np.int64),
        "action": np.empty((len(records), SIZES["action_features"]), np.float32),
        "named": np.empty(len(records), np.int64),
        "cards": np.empty(len(facts), np.int64),
    }
    arrays = made | {"obs": obs, "counts": counts, "records": records, "facts": facts}
    sizes = {"rows": len(counts), "actions": len(records), "ids": len(facts)}
    job = ffi.new("WeissEncoding *", sizes | {name: array.ctypes.data for name, array in arrays.items()})
    lib.weiss_network_encode(job)
    used = {"bagged": made["bagged"][: job.used[0]], "cards": made["cards"][: job.used[1]]}
    return Features(action_counts=counts, **made | used)
