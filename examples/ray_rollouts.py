"""Collects rollouts on every node of a Ray cluster: one daemon a node, and actors that step their own pools.

pip install 'weiss-server[ray]'
python examples/ray_rollouts.py [ADDRESS]
"""

import sys

import numpy as np
import ray

import weiss_client as wc
from weiss_client.ray import Cluster


class Collector:
    def __init__(self, address: str, envs: int) -> None:
        self.pool = wc.connect(address).pool(envs, legal="none")
        self.batch = self.pool.reset()

    def collect(self, weights: np.ndarray, steps: int) -> dict[str, np.ndarray]:
        """The policy here is a logit for each action id. Yours would be a network."""
        rows = []
        for _ in range(steps):
            before = self.batch
            self.batch = after = self.pool.step_logits(np.tile(weights, (len(before), 1)))
            rows.append(
                (before.obs, before.actor, after.actions, after.logp, after.rewards, after.terminated)
            )
        names = ("obs", "actor", "actions", "logp", "rewards", "terminated")
        return {name: np.stack(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)}


def main() -> None:
    ray.init(sys.argv[1] if len(sys.argv) > 1 else None)
    with Cluster() as cluster:
        collectors = cluster.spawn(Collector, 128)
        weights = np.zeros(wc.get_spec()["num_actions"], np.float32)
        for iteration in range(5):
            shared = ray.put(weights)
            rollouts = ray.get([collector.collect.remote(shared, 64) for collector in collectors])
            steps = sum(rollout["actions"].size for rollout in rollouts)
            games = sum(rollout["terminated"].sum() for rollout in rollouts)
            print(f"iteration {iteration}: {steps:,} steps, {games} games, {len(cluster.addresses)} nodes")


if __name__ == "__main__":
    main()
