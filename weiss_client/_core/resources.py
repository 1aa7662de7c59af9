"""Checking that this process has room before native code needs it, since ZeroMQ and Rust abort without."""

import contextlib
import mmap
import os
import resource

from .._shared.errors import CapacityError


def check_descriptors(count: int, purpose: str) -> None:
    with contextlib.ExitStack() as stack:
        try:
            for _ in range(count):
                stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
            raise CapacityError(
                f"this process has too few file descriptors left to {purpose} ({error.strerror}); close some "
                f"files, or raise `ulimit -n` from {limit:,}"
            ) from None


def check_address_space(size: int, purpose: str) -> None:
    try:
        mmap.mmap(-1, size, mmap.MAP_PRIVATE).close()
    except OSError as error:
        raise CapacityError(
            f"this process cannot get the {size / 2**20:,.0f} MB of address space that it takes to {purpose} "
            f"({error.strerror}); see `ulimit -v`"
        ) from None


def thread_bytes() -> int:
    """The address space of a native thread: a stack as large as `ulimit -s`, and glibc's heap for it."""
    stack, _ = resource.getrlimit(resource.RLIMIT_STACK)
    return max(stack, 8 << 20) + (66 << 20)
