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
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import rl as rl
from . import weiss_sim as weiss_sim
from ._cards import DbPath, DeckList

__version__: str
"""


def function_stub(name, function, out=""):
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        if parameter.name in ("self", "cls"):
            parameters.append(parameter.name)
        else:
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            parameters.append(f"{parameter.name}: {parameter.annotation}{default}")
    returned = function.__annotations__["return"]
    return f"def {name}({', '.join(parameters)}) -> {returned.replace('Out', out) if out else returned}: ..."


def class_stub(kind):
    fields = {name: annotation for name, annotation in kind.__annotations__.items() if name[0] != "_"}
    lines = [f"{name}: {annotation}" for name, annotation in fields.items()]
    frozen = dataclasses.is_dataclass(kind)
    for name in dir(kind):
        if name not in fields and (name[0] != "_" or (name == "__init__" and not frozen)):
            member = inspect.getattr_static(kind, name)
            if isinstance(member, property | classmethod):
                lines.append(f"@{type(member).__name__}")
                member = member.fget if isinstance(member, property) else member.__func__
            lines.append(function_stub(name, member, fields.get("out")))
    return "@dataclass(frozen=True)\n" * frozen + "\n    ".join([f"class {kind.__name__}:", *lines])


def stub(name, value):
    if inspect.isclass(value):
        return class_stub(value)
    return function_stub(name, value) if callable(value) else f"{name}: {type(value).__name__}"


def text(module):
    members = {name: getattr(module, name) for name in module.__all__}
    if module is compat:
        lines = [IMPORTS, *(stub(name, value) for name, value in members.items())]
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
