"""A worker process: one thread in the library's serve loop, and one that passes it the daemon's commands.

Commands come on standard input and replies go to standard output, a line of JSON each. The worker ends when
its input does, so it cannot outlive the daemon.
"""

import importlib.util
import json
import os
import sys
import threading
from typing import Any


def _library() -> tuple[Any, Any]:
    """Loads it without the rest of `weiss_client`, whose imports would be most of a restart's pause."""
    package = importlib.util.find_spec("weiss_client")
    assert package
    sys.modules[package.name] = importlib.util.module_from_spec(package)
    native = importlib.import_module("weiss_client._native")
    return native.ffi, native.lib


def main(bells: str, pulse: str, index: str, *core: str) -> None:
    if core:
        os.sched_setaffinity(0, map(int, core))
    ffi, lib = _library()
    opened = json.loads(ffi.string(lib.weiss_shard_open(json.dumps([bells, pulse, int(index)]).encode())))
    shard = ffi.cast("Shard *", opened.get("ok") or sys.exit(opened["error"]))
    threading.Thread(target=lib.weiss_shard_serve, args=[shard], name="serve", daemon=True).start()
    try:
        for line in sys.stdin.buffer:
            reply = lib.weiss_shard_command(shard, line)
            sys.stdout.buffer.write(ffi.string(reply) + b"\n")
            sys.stdout.buffer.flush()
            lib.weiss_free(reply)
    except BrokenPipeError:
        pass
    # The serving thread never returns, so there is nothing to wait for.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
