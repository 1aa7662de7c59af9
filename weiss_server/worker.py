"""A worker process: one thread in the library's serve loop, and one that passes it the daemon's commands.

Commands come on standard input and replies go to standard output, a line each. A command is its number,
whether it goes aside into a thread of its own, and JSON. A reply is that number and JSON. The worker ends
when its input does, so it cannot outlive the daemon.
"""

import contextlib
import importlib.util
import json
import os
import signal
import sys
import threading
from typing import Any

from . import heap

#: How the command that closes a pool ends.
_CLOSE = b'{"close":{}}]\n'


def _library() -> tuple[Any, Any]:
    """Loads it without the rest of `weiss_client`, whose imports would be most of a restart's pause."""
    package = importlib.util.find_spec("weiss_client")
    assert package
    sys.modules[package.name] = importlib.util.module_from_spec(package)
    native = importlib.import_module("weiss_client._native")
    return native.ffi, native.lib


def main(bells: str, pulse: str, index: str, *core: str) -> None:
    # A signal to every process of a job is for the daemon or the trainer to heed. A fault still kills.
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    if core:
        os.sched_setaffinity(0, map(int, core))
    heap.limit()
    ffi, lib = _library()
    opened = json.loads(ffi.string(lib.weiss_shard_open(json.dumps([bells, pulse, int(index)]).encode())))
    shard = ffi.cast("Shard *", opened.get("ok") or sys.exit(opened["error"]))
    threading.Thread(target=lib.weiss_shard_serve, args=[shard], name="serve", daemon=True).start()
    writing = threading.Lock()

    def answer(number: bytes, command: bytes) -> None:
        reply = lib.weiss_shard_command(shard, command)
        if command.endswith(_CLOSE):
            heap.trim()
        with writing, contextlib.suppress(BrokenPipeError):
            sys.stdout.buffer.write(b"%b %b\n" % (number, ffi.string(reply)))
            sys.stdout.buffer.flush()
        lib.weiss_free(reply)

    for line in sys.stdin.buffer:
        number, aside, line = line.split(b" ", 2)
        if int(aside):
            threading.Thread(target=answer, args=[number, line], daemon=True).start()
        else:
            answer(number, line)
    # The serving thread never returns, so there is nothing to wait for.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
