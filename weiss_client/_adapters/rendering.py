"""The render modes that frameworks ask for."""

from .._core.arguments import Array
from .._core.pool import Pool
from .._shared.errors import UsageError
from .._shared.inputs import printable
from .picture import picture

MODES = ["ansi", "human", "rgb_array"]


def check_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        given = printable(repr(mode), 100)
        raise UsageError(f"render_mode must be None, {', '.join(map(repr, MODES))}, not {given}")
    return mode


def render(pool: Pool, env: int, mode: str | None) -> str | Array | None:
    """The board, as the seat of the env's latest row sees it. "human" prints it."""
    if mode == "rgb_array":
        return picture(pool.view(env))
    if mode == "human":
        print(pool.render(env))
    return pool.render(env) if mode == "ansi" else None
