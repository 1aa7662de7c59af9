"""Which of the rules' Rust modules may use which. import-linter does the same for Python."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "engine" / "rules" / "src"


def used_by(module):
    """Every path into the crate, as `play` or `catalog::code`. rustfmt keeps one module to a `use`."""
    code = "".join(path.read_text() for path in (SOURCE / module).rglob("*.rs"))
    code = re.sub(r"//.*", "", code)
    assert "crate::{" not in code
    return set(re.findall(r"crate::(\w+(?:::[a-z_]+)?)", code))


@pytest.mark.parametrize(
    ("module", "forbidden"),
    [
        ("program", "catalog|state|ability|play"),
        ("catalog", "state|ability|play"),
        ("state", "catalog::lower|ability|play|redeal|stored|observation|view|bots"),
    ],
)
def test_a_layer_uses_none_above_it(module, forbidden):
    used = used_by(module)
    assert used
    assert [path for path in used if re.match(forbidden, path)] == []
