"""Tabular Q-learning, which needs the gym extra: python examples/learner.py"""

from collections import defaultdict

import gymnasium
import numpy as np

import evenhand

env = gymnasium.make("evenhand.gym:Evenhand-v0", level="three-groups", metric="min")
rng = np.random.default_rng(0)
worth: defaultdict[tuple[float, ...], np.ndarray] = defaultdict(lambda: np.zeros(env.action_space.n))


def state_of(observation: dict[str, np.ndarray]) -> tuple[float, ...]:
    """What is left, and what each has gained. Taking decay out makes many runs one state."""
    gone = (1 - observation["time_left"]) * env.unwrapped.level.time_limit * env.unwrapped.level.decay
    return (*observation["resources"], *(observation["satisfaction"] + gone).round(1))


def episode(curiosity: float) -> float:
    observation, info = env.reset()
    steps, over = [], False
    while not over:
        state, allowed = state_of(observation), np.flatnonzero(info["action_mask"])
        action = rng.choice(allowed) if rng.random() < curiosity else allowed[worth[state][allowed].argmax()]
        observation, reward, over, _, info = env.step(action)
        steps.append((state, action))
    ahead = reward
    for state, action in reversed(steps):  # the game has no chance in it, so the best seen is what a move is worth
        worth[state][action] = max(worth[state][action], ahead)
        ahead = worth[state].max()
    return reward


for _ in range(6000):
    episode(curiosity=0.5)
print(f"learned: {episode(curiosity=0):.3f}")
print(f"neediest-first: {evenhand.score(evenhand.run('three-groups', 'neediest-first'))['min']:.3f}")
print(f"optimum: {evenhand.best('three-groups', 'min')['min']:.3f}")
env.unwrapped.log("learner").save("learned.json")  # evenhand record learned.json
