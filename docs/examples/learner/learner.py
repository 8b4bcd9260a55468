"""Learns Bela by playing itself. Run it to train; `choose` is the trained bot."""

import sys
from functools import cache

import numpy as np

from gameserv.env import make

FILE = "weights.npy"
BATCH = 20
RATE = 0.3

env = make("bela", players=4, options={"deals": 1})
# Only what matters within one deal.
FIELDS = "view.hand", "view.trump", "view.trick.cards", "you"
INPUTS = np.flatnonzero([name.startswith(FIELDS) for name in env.feature_names])

random = np.random.default_rng(0)


def decide(weights, observation):
    """An action, and how to change the weights to make it likelier."""
    inputs = observation["observation"][INPUTS].clip(0, 1)
    legal = observation["action_mask"].nonzero()[0]
    liking = weights[legal] @ inputs
    chances = np.exp(liking - liking.max())
    chances /= chances.sum()
    action = random.choice(legal, p=chances)
    return action, legal, np.outer((legal == action) - chances, inputs)


def play_deal(weights, gradient):
    """REINFORCE: make each choice likelier by as much as its side won the deal."""
    choices, scores = [], {}
    env.reset()
    for agent in env.agent_iter():
        observation, _, terminated, truncated, info = env.last()
        if terminated or truncated:
            scores[agent] = info["score"]
            env.step(None)
            continue
        action, legal, change = decide(weights, observation)
        choices.append((agent, legal, change))
        env.step(action)
    average = np.mean(list(scores.values()))
    for agent, legal, change in choices:
        gradient[legal] += (scores[agent] - average) * change


def train(deals):
    # With these, it plays at random.
    weights = np.zeros((len(env.action_names), len(INPUTS)))
    squares = np.full_like(weights, 1e-8)
    env.reset(seed=0)
    for _ in range(0, deals, BATCH):
        gradient = np.zeros_like(weights)
        for _ in range(BATCH):
            play_deal(weights, gradient)
        squares += gradient**2  # AdaGrad
        weights += RATE * gradient / np.sqrt(squares)
    return weights


@cache
def trained():
    return np.load(FILE)


@env.bot
def choose(observation):
    return decide(trained(), observation)[0]


if __name__ == "__main__":
    np.save(FILE, train(int(sys.argv[1]) if sys.argv[1:] else 3000))
