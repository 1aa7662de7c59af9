"""A trainer that uses every kind of call, and sums up all that it is given."""

import dataclasses
import hashlib
import itertools
import json
import select
import sys
import time

import numpy as np

import weiss_client as wc

DECKS = ["aggro", "control", "standby", "memory"]
OPTIONS = [
    {},
    {"opponent": "heuristic", "autoreset": "next_step", "copy": False, "legal": "both", "spec_version": 2},
    {"skip_forced": False, "max_decisions": 40, "obs_dtype": "int32", "reward": {"damage_reward": 0.1}},
]


class Workload:
    """What it does, and so what it is given, depends on its seed alone."""

    def __init__(self, server, seed, envs):
        self.pool = server.pool(envs, seed=seed, **OPTIONS[seed % len(OPTIONS)])
        self.draw, self.hash = np.random.default_rng(seed), hashlib.sha256()
        self.masks = np.array(self.pool.reset().masks)
        self.snapshot = self.pool.snapshot([0, envs - 1])
        self.steps = None

    def note(self, batch):
        for field in dataclasses.fields(batch):
            if (array := getattr(batch, field.name)) is not None:
                self.hash.update(array.tobytes())
        last = (-1,) * (batch.env_ids.ndim - 1)
        self.masks[batch.env_ids[last]] = batch.masks[last]

    def actions(self):
        return np.where(
            self.draw.random() < 0.7,
            self.masks.shape[1] - 1 - self.masks[:, ::-1].argmax(1),
            self.masks.argmax(1),
        )

    def round(self):
        pool, draw = self.pool, self.draw
        some = draw.permutation(pool.num_envs)
        for _ in range(3):
            self.note(pool.step_with("random"))
        self.steps = pool.rollout(20, "random", some[: pool.num_envs // 4], out=self.steps)
        self.note(self.steps)
        self.note(pool.playout("random", some[-1 - pool.num_envs // 64 :]))
        if pool.spec()["version"] == 1:
            self.hash.update(pool.observe(some[:3], seat=1))
        self.note(pool.step(self.actions()))
        pool.send(self.actions()[some], some)
        self.note(pool.recv())
        side = {"deck": [f"WSV/B01-{number:03}" for number in draw.integers(1, 61, 30)]}
        decks, position = draw.choice(DECKS, 2).tolist(), {"players": [side, side], "phase": "draw"}
        self.note(pool.reset(some[:2], decks=[decks, None], positions=[None, position]))
        count = pool.num_envs // 16
        self.note(pool.fork(some[:count], some[count : 2 * count], redeal=bool(draw.integers(2))))
        self.note(pool.restore(some[-2:], self.snapshot))
        self.snapshot = pool.snapshot(some[2:4])
        self.hash.update(self.snapshot + json.dumps(pool.view(some[4]), sort_keys=True).encode())
        return self.hash.hexdigest()


def main(seed, envs, rounds):
    """Prints a digest and the time after each round. With no `rounds`, it goes on until its input ends."""
    with wc.connect() as server:
        workload = Workload(server, seed, envs)
        for _ in range(rounds) if rounds else itertools.count():
            print(workload.round(), time.monotonic(), flush=True)
            if not rounds and select.select([sys.stdin], [], [], 0)[0]:
                break


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
