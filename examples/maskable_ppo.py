"""Trains MaskablePPO against the random opponent: python examples/maskable_ppo.py [STEPS]"""

import sys

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from weiss_client.sb3 import VecEnv

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 300_000

games = VecEnv(64, decks=("aggro", "control"), opponent="random", reward={"damage_reward": 0.05})
# Powers run to thousands and counts to tens, so a plain network needs them scaled.
env = VecNormalize(VecMonitor(games), norm_reward=False)
model = MaskablePPO("MlpPolicy", env, n_steps=64, batch_size=512, n_epochs=3, seed=0, verbose=1)
model.learn(steps, log_interval=10)
model.save("maskable_ppo.zip")
env.save("maskable_ppo_scales.pkl")

# Without the reward for damage, a game's return is 1 for a win and -1 for a loss.
arena = VecNormalize.load("maskable_ppo_scales.pkl", VecMonitor(VecEnv(64, opponent="random", seed=1000)))
arena.training = False
returns, _ = evaluate_policy(model, arena, n_eval_episodes=512, return_episode_rewards=True)
assert isinstance(returns, list)
print(f"Won {returns.count(1.0) / len(returns):.1%} of {len(returns)} games against random")
