"""The names of policies, and the numbers by which the library knows who plays."""

import re

from . import native
from .errors import UsageError
from .inputs import printable

_NUMBERS = native.call(native.lib.weiss_describe, {"players": {}})

#: Each built-in policy's number.
BUILTIN: dict[str, int] = dict(_NUMBERS["builtin"])
#: The numbers of the caller itself, and of any function of the caller's. A network's is higher.
CALLER: int = _NUMBERS["caller"]
FUNCTION: int = _NUMBERS["function"]

NETWORK_SUFFIX = ".safetensors"
MAX_NETWORK_BYTES = 128 << 20
#: What a network can be published as. It leaves `:` and `@` to the command line.
NAME = re.compile(r"\w[\w./+=-]{0,99}")


def check_name(name: object) -> str:
    given = printable(repr(name), 120)
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        raise UsageError(
            f"a network's name must have 1 to 100 letters, digits and characters of _./+=-, and start with "
            f"a letter or a digit, not {given}"
        )
    if name in BUILTIN:
        raise UsageError(f"{given} is the name of a built-in policy")
    if name.endswith(NETWORK_SUFFIX):
        raise UsageError(f"{given} would be taken for a file, so give the network another name")
    return name
