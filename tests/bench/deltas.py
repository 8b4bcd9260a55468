"""The bytes that a native spectator gets for a move, in whole states and in deltas."""

import json
from random import Random

from tests.bench.figures import Target
from tests.support.memory import MemoryServer

GAMES = {
    "19×19 Go": ("go", {"duel": True, "size": 19}),
    "memory, 40 pairs": ("memory", {"pairs": 40, "card_set": "palette"}),
}


def sizes(game, options, moves):
    server, random = MemoryServer("limits.messages_per_second=0"), Random(1)
    room, tokens = server.table(game, **options)
    watchers = {
        way: server.hello(room, deltas=way == "deltas") for way in ("whole", "deltas")
    }
    for watcher in watchers.values():
        watcher.take()
    for _ in range(moves):
        states = ((token, server.state(room, token)) for token in tokens)
        token, state = next(each for each in states if each[1]["legal"])
        server.command(room, token, random.choice(state["legal"][1:]))
    return {
        way: sum(len(json.dumps(m, separators=",:")) for m in watcher.take()) / moves
        for way, watcher in watchers.items()
    }


async def measure(small, runs):
    return {
        "sizes": {k: sizes(*game, 5 if small else 100) for k, game in GAMES.items()}
    }


def targets(figures):
    return [
        Target(
            f"Bytes of deltas ÷ whole states, {name}",
            [sent["deltas"] / sent["whole"]],
            0.2,
        )
        for name, sent in figures["sizes"].items()
    ]
