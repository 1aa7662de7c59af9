"""Walking and rewriting programs."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from msgspec.structs import astuple

from .terms import Part

T = TypeVar("T")
Kinds = tuple[type[Part], ...]


def walk(root: object, skip: Kinds = ()) -> Iterator[Part]:
    """Every part in `root`, a part or a tuple of them, in order. Those of a type in `skip` stay shut."""
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, Part):
            yield node
            if not isinstance(node, skip):
                pending += astuple(node)[::-1]
        elif isinstance(node, tuple):
            pending += node[::-1]


def rewrite(root: T, change: Callable[[Part], Part], skip: Kinds = ()) -> T:
    """A copy of `root` with `change` applied to each part that `walk` would give, innermost first."""

    def visit(node: Any) -> Any:
        if isinstance(node, tuple):
            return tuple(map(visit, node))
        if not isinstance(node, Part):
            return node
        if not isinstance(node, skip):
            node = type(node)(*map(visit, astuple(node)))
        return change(node)

    return cast(T, visit(root))
