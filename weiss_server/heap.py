"""Having glibc give back the memory of closed pools. With another C library these do nothing."""

import ctypes

_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def limit() -> None:
    """Call it before any thread starts. Each would get a heap of its own, which `trim` cannot shorten."""
    if _IS_GLIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)
        # Left to adapt this threshold, glibc comes to keep large blocks too.
        _LIBC.mallopt(_M_MMAP_THRESHOLD, 128 << 10)


def trim() -> None:
    """Returns the free pages that lie between blocks in use."""
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
