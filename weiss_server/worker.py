"""A worker process: one thread in the library's serve loop, and one that passes it the daemon's commands.

Commands come on standard input and replies go to standard output, a line of JSON each. The worker ends when
its input does, so it cannot outlive the daemon.
"""

import os
import sys
import threading

from weiss_client.native import call, exchange, ffi, lib


def main(bells: str, index: int) -> None:
    shard = ffi.cast("Shard *", call(lib.weiss_shard_open, [bells, index]))
    threading.Thread(target=lib.weiss_shard_serve, args=[shard], name="serve", daemon=True).start()
    try:
        for line in sys.stdin.buffer:
            sys.stdout.buffer.write(exchange(lib.weiss_shard_command, shard, line) + b"\n")
            sys.stdout.buffer.flush()
    except BrokenPipeError:
        pass
    # The serving thread never returns, so there is nothing to wait for.
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
