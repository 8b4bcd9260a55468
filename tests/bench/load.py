"""Tables that play, flat out or at a steady rate. Every seat checks every board."""

import asyncio
import time
from bisect import bisect
from collections import deque
from functools import partial

from tests.bench.connections import each

# A draw, so that the game's end and its rematch are part of the cost.
CELLS = (0, 1, 2, 4, 3, 5, 7, 6, 8)
BOARDS = [
    "".join(
        "XO"[CELLS.index(cell) % 2] if cell in CELLS[:moves] else "."
        for cell in range(9)
    )
    for moves in range(9)
]
IN_FLIGHT = 200


class Table:
    """A room of tic-tac-toe. A move is done when all who are there have its result."""

    def __init__(self, kind, room, moves=0):
        self.kind, self.room, self.moves = kind, room, moves
        self.players, self.watchers = [], []
        self._awaited = 0

    @classmethod
    async def open(cls, kind, port, players=2):
        table = cls(kind, await kind.make_room(port))
        for _ in range(players):
            await table.seat(port)
        return table

    async def seat(self, port):
        self.players.append(await self._enter(port, len(self.players)))

    async def watch(self, port, watchers):
        self.watchers += await each(partial(self._enter, port), [None] * watchers)

    def move(self, done):
        """Call `done` once this move, and any still under way, have reached all."""
        step = self.moves % 9
        self.moves += 1
        self._done = done
        self._awaited += len(self.players) + len(self.watchers)
        self.players[step % len(self.players)].mark(CELLS[step])

    async def _enter(self, port, place):
        greeted = asyncio.get_running_loop().create_future()
        moves = self.moves

        def seen(cells):
            nonlocal moves
            assert cells == BOARDS[moves % 9], f"{cells} after {moves} moves"
            moves += 1
            if not greeted.done():
                greeted.set_result(None)
                return
            self._awaited -= 1
            if not self._awaited:
                self._done()

        seat = self.kind(seen)
        await seat.enter(port, self.room, place)
        await greeted
        return seat


class Gallery:
    """One table and its many watchers, for a `Generator` to hold."""

    async def open(self, kind, port, sockets):
        self._table, self._sockets = await Table.open(kind, port), sockets
        await self._table.watch(port, sockets - 2)

    async def deliver(self, moves):
        """Play, and count the messages that it took."""
        for _ in range(moves):
            await moved(self._table)
        return moves * self._sockets


async def tables(kind, port, rooms, players=2):
    return deque(await each(lambda _: Table.open(kind, port, players), range(rooms)))


async def moved(table, moves=1):
    """Make moves without waiting between them, and wait for the last."""
    finished = asyncio.get_running_loop().create_future()
    for _ in range(moves):
        table.move(partial(finished.set_result, None))
    await finished


async def flat_out(tables, seconds):
    """Play a deque of tables in turn, each as soon as it can; the number of moves.

    A table is anything with `move(done)`.
    """
    finished = asyncio.get_running_loop().create_future()
    everybody, moves, end = len(tables), 0, time.monotonic() + seconds

    def begin():
        table = tables.popleft()
        table.move(partial(done, table))

    def done(table):
        nonlocal moves
        moves += 1
        tables.append(table)
        if time.monotonic() < end:
            begin()
        elif len(tables) == everybody:
            finished.set_result(None)

    for _ in range(min(everybody, IN_FLIGHT)):
        begin()
    await finished
    return moves


async def paced(tables, seconds, rate, random=None):
    """The sorted latencies of moves that fall due at `rate` a second.

    If no table is free when a move is due, its wait counts: a server that falls
    behind does not slow the load down. With `random`, moves fall due by chance, as
    those of strangers do, and not evenly.
    """
    finished = asyncio.get_running_loop().create_future()
    latencies, due, moves = [], deque(), round(seconds * rate)

    def begin():
        while due and tables:
            table = tables.popleft()
            table.move(partial(done, table, due.popleft()))

    def done(table, since):
        latencies.append(time.monotonic() - since)
        tables.append(table)
        if len(latencies) == moves:
            finished.set_result(None)
        begin()

    times = sorted(
        random.uniform(0, seconds) if random else (n + 1) / rate for n in range(moves)
    )
    start, issued = time.monotonic(), 0
    while issued < moves:
        now = time.monotonic()
        more = bisect(times, now - start) - issued
        due.extend([now] * more)
        issued += more
        begin()
        await asyncio.sleep(0.001)
    await finished
    return sorted(latencies)


def percentiles(latencies):
    return {f"p{n}": latencies[len(latencies) * n // 100] * 1e3 for n in (50, 99)}
