"""Walking and rewriting programs."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from .terms import Part

T = TypeVar("T")
Kinds = tuple[type[Part], ...]


def walk(root: object, skip: Kinds = ()) -> Iterator[Part]:
    """Every part in `root`, a part or a tuple of them, in order. Those of a type in `skip` stay shut."""
    if isinstance(root, tuple):
        for item in root:
            yield from walk(item, skip)
    elif isinstance(root, Part):
        yield root
        if not isinstance(root, skip):
            for name in root.__struct_fields__:
                if isinstance(value := getattr(root, name), Part | tuple):
                    yield from walk(value, skip)


def rewrite(root: T, change: Callable[[Part], Part], skip: Kinds = ()) -> T:
    """A copy of `root` with `change` applied to each part that `walk` would give, innermost first."""

    def visit(node: Any) -> Any:
        if isinstance(node, tuple):
            return tuple(map(visit, node))
        if not isinstance(node, Part):
            return node
        if not isinstance(node, skip):
            node = type(node)(*[visit(getattr(node, name)) for name in node.__struct_fields__])
        return change(node)

    return cast(T, visit(root))
