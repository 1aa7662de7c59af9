"""The table of output layouts, from which the classes, the methods and the type stubs are made."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._core.arguments import Array
from .._shared.inputs import integer
from ._settings import one_of
from ._specs import ACTION_SPACE_SIZE, CONSTANTS, OBS_LEN, SPEC_HASH

#: An instance of a layout's class.
Out = Any
F = TypeVar("F", bound=Callable[..., Any])

#: The columns with one value a row, which every layout has.
ROW_COLUMNS = {
    "rewards": "float32",
    "terminated": "bool",
    "truncated": "bool",
    "actor": "int8",
    "decision_kind": "int8",
    "decision_id": "uint32",
    "engine_status": "uint8",
    "spec_hash": "uint64",
    "main_move_action": "bool",
    "main_pass_action": "bool",
}
FINGERPRINTS = ("state_fingerprint", "events_fingerprint", "mask_fingerprint")


@dataclass(frozen=True)
class Layout:
    #: What class names end with, and what method names end with.
    variant: str
    suffix: str
    obs_dtype: str
    #: "meta" is ids with their meta rows.
    legal: Literal["masks", "ids", "meta", None]
    kind: Literal["Minimal", "Trajectory", "Debug"] = "Minimal"

    @property
    def name(self) -> str:
        return f"BatchOut{self.kind}{self.variant}"

    @property
    def key(self) -> str:
        """What weiss-sim 1.2.0's `layout` calls it."""
        return self.suffix[1:] or "mask"

    def columns(self, envs: int = 1, events: int = 0) -> dict[str, tuple[str, tuple[int, ...]]]:
        """Each array's dtype and shape, without a trajectory's leading axis."""
        columns: dict[str, tuple[str, tuple[int, ...]]] = {"obs": (self.obs_dtype, (envs, OBS_LEN))}
        if self.legal == "masks":
            columns["masks"] = "uint8", (envs, ACTION_SPACE_SIZE)
        elif self.legal:
            columns["legal_ids"] = "uint16", (envs * ACTION_SPACE_SIZE,)
            columns["legal_offsets"] = "uint32", (envs + 1,)
        if self.legal == "meta":
            columns["legal_action_meta"] = (
                "uint16",
                (envs * ACTION_SPACE_SIZE, CONSTANTS["ACTION_META_WIDTH"]),
            )
        narrow = dict(ROW_COLUMNS)
        if self.kind == "Trajectory":
            narrow |= {"actions": "uint32"} | ({"episode_seed": "uint64"} if self.legal == "meta" else {})
        elif self.kind == "Debug":
            narrow |= dict.fromkeys(FINGERPRINTS, "uint64") | {"event_counts": "uint16"}
            columns["event_codes"] = "uint32", (envs, events)
            columns["reward_components"] = "float32", (envs, CONSTANTS["REWARD_COMPONENT_WIDTH"])
        return columns | {name: (dtype, (envs,)) for name, dtype in narrow.items()}

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return tuple(self.columns())

    @property
    def annotations(self) -> dict[str, str]:
        return {
            name: f"NDArray[np.{np.dtype(dtype).name.replace('bool', 'bool_')}]"
            for name, (dtype, _) in self.columns().items()
        }

    @cached_property
    def out(self) -> type:
        def allocate(out: Out, leading: tuple[int, ...], num_envs: int, events: int = 0) -> None:
            columns = self.columns(_count(num_envs, "num_envs"), events)
            out._arrays = {name: np.zeros(leading + shape, dtype) for name, (dtype, shape) in columns.items()}
            for name, array in out._arrays.items():
                setattr(out, name, array)
            out.spec_hash.fill(SPEC_HASH)

        def minimal(self: Out, num_envs: int) -> None:
            allocate(self, (), num_envs)

        def trajectory(self: Out, steps: int, num_envs: int) -> None:
            self.steps = _count(steps, "steps")
            allocate(self, (self.steps,), num_envs)

        def debug(self: Out, num_envs: int, event_capacity: int) -> None:
            allocate(self, (), num_envs, integer(event_capacity, "event_capacity", 0, 2**31 - 1))

        annotations = self.annotations | ({"steps": "int"} if self.kind == "Trajectory" else {})
        initialisers = {"Minimal": minimal, "Trajectory": trajectory, "Debug": debug}
        members = {"__init__": initialisers[self.kind], "__slots__": (*annotations, "_arrays")}
        return public_class(self.name, (), annotations, members)

    def call(self, pool: Any, method: str, *arguments: object) -> None:
        """Calls this layout's version of a pool's method."""
        if (found := getattr(pool, f"{method}_into{self.suffix}", None)) is None:
            raise ValueError(f"{method} needs a layout with legal ids, not {self.key!r}")
        found(*arguments)

    def arrays(self, out: Out, envs: int) -> dict[str, Array]:
        """The arrays of `out`, which must be of this layout and size."""
        if not isinstance(out, self.out):
            raise TypeError(f"out must be a {self.name}, not {type(out).__name__}")
        arrays: dict[str, Array] = out._arrays  # type: ignore[attr-defined]
        if (found := arrays["actor"].shape[-1]) != envs:
            raise ValueError(f"out was made for {found} envs, and the pool has {envs}")
        return arrays


def _count(value: int, name: str) -> int:
    return integer(value, name, 1, 2**31 - 1)


def public_class(
    name: str, bases: tuple[type, ...], annotations: dict[str, str], members: dict[str, Any]
) -> type:
    return type(name, bases, {"__module__": __package__, "__annotations__": annotations, **members})


def named(function: F, name: str, **annotations: str) -> F:
    """Names one layout's copy of a function as pickle will look for it, and narrows some annotations."""
    function.__module__, function.__qualname__ = str(__package__), name
    function.__name__ = name.rpartition(".")[2]
    function.__annotations__ = {
        key: annotations.get(key, old) for key, old in function.__annotations__.items()
    }
    return function


DENSE = Layout("", "", "int32", "masks")
NO_MASK = Layout("NoMask", "_nomask", "int32", None)
I16 = Layout("I16", "_i16", "int16", "masks")
I16_LEGAL_IDS = Layout("I16LegalIds", "_i16_legal_ids", "int16", "meta")
NO_META = Layout("I16LegalIdsNoMeta", "_i16_legal_ids_nometa", "int16", "ids")
DEBUG = replace(DENSE, kind="Debug")
#: Each layout of one step, with its layout of a rollout.
TRAJECTORIES = {layout: replace(layout, kind="Trajectory") for layout in (DENSE, NO_MASK, I16, I16_LEGAL_IDS)}
STEPS = {layout.key: layout for layout in (*TRAJECTORIES, NO_META)}
ALL = (*STEPS.values(), *TRAJECTORIES.values(), DEBUG)


def layout_of(key: str) -> Layout:
    return STEPS[one_of(key, "layout", STEPS)]


class Statuses:
    """What the buffers and `RlStep` say of their rows."""

    actor: Array
    engine_status: Array

    @property
    def engine_error(self) -> NDArray[np.bool_]:
        return np.not_equal(self.engine_status, 0)

    reset_recommended = engine_error

    @property
    def actor_known(self) -> NDArray[np.bool_]:
        return self.actor >= 0
