"""Getting networks ready to send. The client reads the files, and the daemon checks them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias, runtime_checkable

from .._shared import protocol
from .._shared.errors import UsageError
from .._shared.inputs import printable, read_limited, user_path
from .._shared.players import BUILTIN, MAX_NETWORK_BYTES, NETWORK_SUFFIX, search_of


@runtime_checkable
class Publishable(Protocol):
    """Such as `weiss_client.torch.PolicyNet`."""

    def to_safetensors(self) -> bytes: ...


@dataclass(frozen=True)
class Fixed:
    """A network at one moment: a file's content, or the number of a version that the daemon holds."""

    name: str
    file: bytes | None = None
    player: int = 0


#: A built-in name, a published name, or the path of a network's file.
WorkerPolicy: TypeAlias = str | os.PathLike[str] | Fixed


def is_file(policy: object) -> bool:
    return isinstance(policy, os.PathLike) or (isinstance(policy, str) and policy.endswith(NETWORK_SUFFIX))


def split_file(policy: object) -> tuple[str, Path]:
    """What comes before the path in the name of a search that the file guides, and the path."""
    if (search := search_of(policy)) and search.network:
        return f"search:{search.simulations}:", user_path(search.network, "a network's file")
    return "", user_path(policy, "a network's file")


def read_file(policy: object) -> Fixed:
    prefix, file = split_file(policy)
    return Fixed(prefix + printable(str(file)), read_limited(file, MAX_NETWORK_BYTES))


def content_of(net: object) -> bytes:
    if isinstance(net, bytes | bytearray | memoryview):
        return bytes(net)
    if isinstance(net, Publishable):
        return net.to_safetensors()
    if isinstance(net, str | os.PathLike):
        return read_file(net).file or b""
    raise UsageError(
        f"net must be a weiss_client.torch.PolicyNet, or the path or the bytes of a {NETWORK_SUFFIX} file, "
        f"not {type(net).__name__}; a network of another kind can be a pool's opponent as a function"
    )


def reference(policy: object, role: str) -> protocol.Policy:
    """What the daemon is told of a policy that the workers can run."""
    policy = read_file(policy) if is_file(policy) else policy
    if isinstance(policy, Fixed):
        return protocol.Policy(policy.name, policy.file, policy.player)
    if isinstance(policy, str):
        return protocol.Policy(printable(policy, 300))
    others = ", a function, a Mix" * (role == "opponent")
    raise UsageError(
        f"{role} must be one of {', '.join(map(repr, BUILTIN))}, a published name{others} or a "
        f"{NETWORK_SUFFIX} file, not {printable(repr(policy), 100)}"
    )
