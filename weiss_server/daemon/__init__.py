"""The daemon: it owns the shared memory, watches workers and trainers, and answers the control plane."""

from .lifecycle import serve

__all__ = ["serve"]
