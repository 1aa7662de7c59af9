"""Functions that reset or step a pool, and return its rows as a frozen dataclass."""

from . import _steps

globals().update(_steps.PUBLIC)
__all__ = sorted(_steps.PUBLIC)
