"""How long bots hold the reactor at a time, with several tables of them at work."""

import gc
import time
from random import Random

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.task import Cooperator

from gameserv.bots.runner import BotScheduler
from gameserv.engine.allowed import legal
from gameserv.engine.catalog import installed_games
from gameserv.engine.state import Status
from gameserv.ops.settings import read_settings
from gameserv.rooms.joining import Applicant, seat_bot
from gameserv.rooms.registry import Rooms
from gameserv.rooms.room import Listener
from gameserv.store.sqlite import SqliteStore

TARGET_MS = 5
PATIENCE = 240
SETTINGS = ["bela.pause_seconds=0", "cardsity.pause_seconds=0", "booth.speed=100"]
# The heaviest options of each game, and how many bots sit with the one person.
TABLES = {
    "bela": ({}, 3),
    "booth": ({}, 1),
    "cardsity": ({"max_players": 15}, 14),
    "go": ({"size": 19, "teams": True}, 1),
    "memory": ({"pairs": 40, "card_set": "palette"}, 20),
}
SMALL_TABLES = {"memory": ({}, 2)}


class TimingClock:
    """Times each call in which bots work, by the processor and by the wall.

    The garbage collector is kept out of those calls: its pauses are the whole server's.
    """

    seconds = staticmethod(time.monotonic)

    def __init__(self):
        self.holds = []

    def callLater(self, delay, action, *arguments):
        def timed():
            gc.disable()
            cpu, wall = time.thread_time(), time.perf_counter()
            action()
            self.holds.append((time.thread_time() - cpu, time.perf_counter() - wall))
            gc.enable()

        if isinstance(getattr(action, "__self__", None), Cooperator):
            return reactor.callLater(delay, timed)
        return reactor.callLater(delay, action, *arguments)


class Host(Listener):
    """The person without whom bots would not play. He moves at random."""

    def __init__(self, room):
        self.done = Deferred()
        self._room = room
        self._random = Random(0)
        room.presence.attach(0)
        room.listen(self)

    def changed(self, change=None):
        room = self._room
        if room.committed.meta.status is Status.OVER:
            room.unlisten(self)
            self.done.callback(None)
        elif commands := list(legal(room.rules, room.head, 0)):
            command = self._random.choice(commands)
            room.propose(lambda transaction: transaction.command(0, command))


async def play(rooms, game, options, bots):
    rules = rooms.rules_for(game)
    room = await rooms.create(rules, rules.read_options(options))
    await Applicant("Host").join(room)
    *_, strongest = "", *rules.bot.levels
    for _ in range(bots):
        await seat_bot(room, 0, strongest, None)
    host = Host(room)
    host.changed()
    await host.done


async def measure(tables, copies):
    games, clock = installed_games(), TimingClock()
    settings = read_settings(games, assignments=SETTINGS)
    store = SqliteStore(":memory:")
    rooms = Rooms(
        games,
        settings,
        store,
        clock,
        maybeDeferred,
        maybeDeferred,
        Random(0),
        BotScheduler(clock, 0, Random(0)).for_room,
    )
    print("| bots of | holds | median ms | 99% ms | longest ms | by the wall | 5 ms |")
    print("|---|---|---|---|---|---|---|")
    for game, (options, bots) in tables.items():
        clock.holds.clear()
        matches = [play(rooms, game, options, bots) for _ in range(copies)]
        await gatherResults(map(Deferred.fromCoroutine, matches))
        cpu, wall = (
            sorted(1000 * each for each in c) for c in zip(*clock.holds, strict=True)
        )
        print(
            f"| {game} | {len(cpu)} | {cpu[len(cpu) // 2]:.2f} "
            f"| {cpu[len(cpu) * 99 // 100]:.2f} | {cpu[-1]:.2f} | {wall[-1]:.2f} "
            f"| {'met' if cpu[-1] <= TARGET_MS else 'missed'} |"
        )
    await rooms.close()


def report(small):
    failures = []

    def begin():
        work = measure(SMALL_TABLES, 1) if small else measure(TABLES, 2)
        running = Deferred.fromCoroutine(work).addTimeout(PATIENCE, reactor)
        running.addErrback(failures.append).addBoth(lambda _: reactor.stop())

    reactor.callWhenRunning(begin)
    reactor.run(installSignalHandlers=False)
    if failures:
        failures[0].raiseException()
