"""The names of policies, and the numbers by which the library knows who plays."""

import re
from typing import NamedTuple

from . import native
from .errors import UsageError
from .inputs import printable

_NUMBERS = native.call(native.lib.weiss_describe, {"players": {}})

#: A search's budget for a decision, by default and at most.
SIMULATIONS: int = _NUMBERS["simulations"]
MAX_SIMULATIONS: int = _NUMBERS["max_simulations"]
#: A network's number is a multiple of this. A search's is its budget, plus its network's or else `_SEARCH`.
BUDGETS: int = _NUMBERS["budgets"]
_SEARCH: int = _NUMBERS["search"]

#: Each built-in policy's number.
BUILTIN: dict[str, int] = dict(_NUMBERS["builtin"], search=_SEARCH + SIMULATIONS)
#: The numbers of the caller itself, and of any function of the caller's. A network's is higher.
CALLER: int = _NUMBERS["caller"]
FUNCTION: int = _NUMBERS["function"]

NETWORK_SUFFIX = ".safetensors"
MAX_NETWORK_BYTES = 128 << 20
#: What a network can be published as. It leaves `:`, `=` and `@` to the command line.
NAME = re.compile(r"\w[\w./+-]{0,99}")


class Search(NamedTuple):
    simulations: int
    #: The published name or the file of the network that guides it.
    network: str | None


def search_of(policy: object) -> Search | None:
    """The parts of a name of the form search[:SIMULATIONS[:NETWORK]]."""
    if not (
        isinstance(policy, str) and (found := re.fullmatch(r"search(?::(-?[0-9][^:]*)(?::(.+))?)?", policy))
    ):
        return None
    budget = found[1] or str(SIMULATIONS)
    if not (re.fullmatch("[0-9]{1,9}", budget) and 1 <= int(budget) <= MAX_SIMULATIONS):
        raise UsageError(
            f"a search takes a whole number of simulations from 1 to {MAX_SIMULATIONS}, "
            f"not {printable(budget, 30)}"
        )
    return Search(int(budget), found[2])


def builtin_number(policy: object) -> int | None:
    """That of a policy which the workers can always run."""
    if isinstance(policy, str) and policy in BUILTIN:
        return BUILTIN[policy]
    search = search_of(policy)
    return _SEARCH + search.simulations if search and not search.network else None


def builtin_name(player: int) -> str | None:
    search = f"search:{player - _SEARCH}" if is_search(player) and not network_in(player) else None
    return next((name for name, number in BUILTIN.items() if number == player), search)


def network_in(player: int) -> int | None:
    """The number of the network that a player is, or is guided by."""
    return network if (network := player - player % BUDGETS) > _SEARCH else None


def is_search(player: int) -> bool:
    return player > _SEARCH and player % BUDGETS > 0


def check_name(name: object) -> str:
    given = printable(repr(name), 120)
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        raise UsageError(
            f"a network's name must have 1 to 100 letters, digits and characters of _./+-, and start with "
            f"a letter or a digit, not {given}"
        )
    if name in BUILTIN:
        raise UsageError(f"{given} is the name of a built-in policy")
    if name.endswith(NETWORK_SUFFIX):
        raise UsageError(f"{given} would be taken for a file, so give the network another name")
    return name
