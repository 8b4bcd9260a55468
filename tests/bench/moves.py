"""What a move costs, beside a stock Autobahn server that only relays it."""

import asyncio
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from tests.bench.load import Pair, play
from tests.support.paths import BIN, ROOT
from tests.support.process import Process, environment, install_game

RATE = 1000
TARGET = 2


@contextmanager
def running(arguments, folder, env):
    server = Process(arguments, folder, env)
    try:
        server.await_address()
        yield server
    finally:
        server.stop()


@contextmanager
def scratch_folder():
    # Not in /tmp, which may be memory and would make a sync free.
    with tempfile.TemporaryDirectory(prefix="_trial_temp-bench", dir=ROOT) as folder:
        yield Path(folder)


def gameserv(folder, *settings, env=None):
    # The limits stay on, but high enough for a crowd of robots on one address.
    limits = ["limits.rooms_per_minute=100000", "limits.messages_per_second=100000"]
    sets = [f"--set={setting}" for setting in [*limits, *settings]]
    return running([BIN / "twistd", "-n", "gameserv", "--listen=0", *sets], folder, env)


def cpu_seconds(server):
    times = psutil.Process(server.process.pid).cpu_times()
    return times.user + times.system


async def measure(server, pairs, moves):
    for pair in pairs:
        await pair.connect(server.port)
    await play(pairs, 2 * len(pairs))  # the greetings, and a warm-up
    figures = []
    for count, rate in (moves, None), (moves // 10, RATE):
        before = cpu_seconds(server)
        latencies = await play(pairs, count, rate)
        figures.append((cpu_seconds(server) - before) / count * 1e6)
    for pair in pairs:
        for client in pair.clients:
            client.transport.close()
    return [*figures, *(latencies[int(len(latencies) * q)] * 1e3 for q in (0.5, 0.99))]


def measure_gameserv(rooms, moves):
    with scratch_folder() as folder:
        env = install_game(folder, "tictactoe", "tests.bench.tictactoe:TicTacToe")
        with gameserv(folder, env=env) as server:
            tables = [server.table("tictactoe") for _ in range(rooms)]
            pairs = [
                Pair(f"/api/v1/rooms/{room}/ws", tokens) for room, tokens in tables
            ]
            return asyncio.run(measure(server, pairs, moves))


def measure_relay(rooms, moves):
    command, env = (
        [sys.executable, "-m", "tests.bench.relay"],
        environment(PYTHONPATH=ROOT),
    )
    with scratch_folder() as folder, running(command, folder, env) as server:
        return asyncio.run(
            measure(server, [Pair(f"/{n}", []) for n in range(rooms)], moves)
        )


def report(small):
    rooms, moves, runs = (4, 400, 1) if small else (200, 40_000, 5)
    ours, relay = zip(
        *[
            (measure_gameserv(rooms, moves), measure_relay(rooms, moves))
            for _ in range(runs)
        ],
        strict=True,
    )
    print(
        f"Tic-tac-toe in {rooms} rooms of two: median (least to most) of {runs} runs\n"
    )
    print(f"| server | µs CPU a move | µs at {RATE} moves/s | p50 ms | p99 ms |")
    print("|---|---|---|---|---|")
    for name, results in ("gameserv", ours), ("stock Autobahn relay", relay):
        cells = [
            f"{median(c):.{digits}f} ({min(c):.{digits}f} to {max(c):.{digits}f})"
            for c, digits in zip(zip(*results, strict=True), (0, 0, 2, 1), strict=True)
        ]
        print("|", " | ".join([name, *cells]), "|")
    ratio = median(a[0] / max(b[0], 1) for a, b in zip(ours, relay, strict=True))
    verdict = "met" if ratio <= TARGET else "MISSED"
    print(
        f"\nCPU a move is {ratio:.2f} times the relay's; at most {TARGET}: {verdict}\n"
    )
