"""Stands where your trainer goes: it plays the two decks named at random, and prints how fast."""

import sys
import time

import weiss_client as wc

with wc.connect() as server:
    pool = server.pool(512, decks=sys.argv[1:3])
    pool.reset()
    while True:
        start, steps = time.monotonic(), 0
        while (seconds := time.monotonic() - start) < 5:
            steps += len(pool.step_with("random"))
        print(f"{steps / seconds:,.0f} steps a second")
