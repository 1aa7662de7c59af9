"""Trains MaskablePPO against the random opponent: python examples/maskable_ppo.py [STEPS]"""

import sys

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecMonitor

from weiss_client.sb3 import ScaledFeatures, VecEnv

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000

env = VecMonitor(VecEnv(64, decks=("aggro", "control"), opponent="random", reward={"damage_reward": 0.1}))
model = MaskablePPO(
    "MlpPolicy",
    env,
    # Powers run to thousands and counts to tens, so a plain network needs them scaled.
    policy_kwargs={"features_extractor_class": ScaledFeatures},
    learning_rate=1e-3,
    n_steps=32,
    batch_size=512,
    n_epochs=3,
    seed=0,
    verbose=1,
)
model.learn(steps, log_interval=10)
model.save("maskable_ppo.zip")

# Without the reward for damage, a game's return is 1 for a win and -1 for a loss.
arena = VecMonitor(VecEnv(64, opponent="random", seed=1))
saved = MaskablePPO.load("maskable_ppo.zip")
returns, _ = evaluate_policy(saved, arena, n_eval_episodes=512, return_episode_rewards=True)
assert isinstance(returns, list)
print(f"Won {returns.count(1.0) / len(returns):.1%} of {len(returns)} games against random")
