"""The type stubs are made from the live module. Run this file to rewrite them."""

import dataclasses
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import weiss_client.compat as compat

FOLDER = Path(compat.__file__).parent
NOTICE = "# Written by `python tests/compat/test_stubs.py`.\n"
IMPORTS = """
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import cards as cards
from . import rl as rl
from . import weiss_sim as weiss_sim
from ._cards import DbPath, DeckList
from ._decks import DeckInput as DeckInput
from .._core.arguments import Array
from ._layouts import Out
"""


def function_stub(name, function):
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            parameters.append(str(parameter).replace("'", ""))
            continue
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        if parameter.name in ("self", "cls"):
            parameters.append(parameter.name)
        else:
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            parameters.append(f"{parameter.name}: {parameter.annotation}{default}")
    returned = function.__annotations__["return"]
    return f"def {name}({', '.join(parameters)}) -> {returned}: ..."


def class_stub(kind):
    fields = {name: annotation for name, annotation in kind.__annotations__.items() if name[0] != "_"}
    is_data, base = dataclasses.is_dataclass(kind), kind.__base__.__name__
    lines = [
        f"{name}: {annotation}" + " = None" * (is_data and hasattr(kind, name))
        for name, annotation in fields.items()
    ]
    base = f"({base})" * (base in compat.__all__)
    if "Buffers" in kind.__name__ and not base:
        lines.append("def __getattr__(self, name: str) -> Any: ...")
    for name in vars(kind) if base else dir(kind):
        if name not in fields and (name[0] != "_" or (name == "__init__" and not is_data)):
            member = inspect.getattr_static(kind, name)
            if isinstance(member, property | classmethod | staticmethod):
                lines.append(f"@{type(member).__name__}")
                member = member.fget if isinstance(member, property) else member.__func__
            lines.append(function_stub(name, member))
    heading = f"@dataclass(frozen={kind.__dataclass_params__.frozen})\n" if is_data else ""
    return heading + "\n    ".join([f"class {kind.__name__}{base}:", *lines])


#: Their members mention no class that is made from the layout table, so they can stand as they are.
PLAIN = ("_batches", "_catalog", "_cards", "_decks", "_env", "_errors", "_legal", "_make", "_views", "cards")


def stub(name, value):
    if (home := getattr(value, "__module__", "").rpartition(".")[2]) in PLAIN:
        return f"from .{home} import {name} as {name}"
    if inspect.isclass(value):
        return class_stub(value)
    return function_stub(name, value) if callable(value) else f"{name}: {type(value).__name__}"


def text(module):
    members = {name: getattr(module, name) for name in module.__all__}
    if module is compat:
        stubs = [stub(name, value) for name, value in members.items() if name not in ("cards", "DeckInput")]
        lines = [IMPORTS, *sorted(stubs, key=lambda text: not text.startswith("from "))]
    else:
        lines = [f"from . import {name} as {name}" for name in members if name in compat.__all__]
        lines += [stub(name, value) for name, value in members.items() if name not in compat.__all__]
    source = NOTICE + "\n".join(lines) + "\n"
    for command in (["check", "--select=I", "--fix-only", "--quiet"], ["format"]):
        command = [sys.executable, "-m", "ruff", *command, f"--stdin-filename={module.__file__}i"]
        source = subprocess.check_output(command, input=source, text=True, cwd=FOLDER)
    return source


MODULES = [compat, compat.rl, compat.weiss_sim]


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_the_stub_is_current(module):
    assert Path(f"{module.__file__}i").read_text() == text(module)


if __name__ == "__main__":
    for module in MODULES:
        Path(f"{module.__file__}i").write_text(text(module))
