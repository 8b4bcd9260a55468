"""Random play in a Go duel on 9×9, beside PettingZoo's own Go."""

import time
from functools import partial
from random import Random

from tests.bench.figures import Target, interleaved, ratios

OURS, THEIRS = "gameserv", "PettingZoo's Go"
JUDGED = "gameserv, with `background=True`"


async def sample(env, seconds):
    """Whole games, with an observation and a mask for each step."""
    random, steps, start = Random(0), 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        env.reset(seed=steps)
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(random.choice(legal.tolist()))
                steps += 1
    return {"steps": steps / spent}


async def measure(small, runs):
    # Here, so that the other parts' processes do without NumPy.
    from pettingzoo.classic.go import go

    from gameserv.env import make

    duel = partial(make, "go", options={"duel": True, "size": 9})
    envs = {OURS: duel(), THEIRS: go.env(board_size=9), JUDGED: duel(background=True)}
    seconds = 0.01 if small else 2
    contenders = {who: partial(sample, env, seconds) for who, env in envs.items()}
    return {"samples": await interleaved(runs, contenders)}


def targets(figures):
    ours, theirs = (figures["samples"][who]["steps"] for who in (OURS, THEIRS))
    return [
        Target("A step of Go's environment ÷ PettingZoo's", ratios(theirs, ours), 1)
    ]
