"""When a live room's bots look and move: a short step at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, Protocol

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import Cooperator, deferLater

from gameserv.bots.driver import BotDriver
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.operations import Operation
from gameserv.engine.state import Change, RoomState
from gameserv.engine.transaction import Transaction

Steps = Iterator[Any]

_SLICE_SECONDS = 0.0005
_RETRY_SECONDS = 1


class LiveRoom(Protocol):
    """What bots need of the room that they play in."""

    id: str
    rules: Rulebook
    committed: RoomState

    @property
    def attended(self) -> bool: ...

    def ask(self, operation: Operation) -> Deferred[Change]: ...

    def report(self, error: BaseException) -> None: ...


class BotScheduler:
    """All the bots of a server share one slice of each turn of the reactor."""

    def __init__(
        self, clock: IReactorTime, think_seconds: float, random: Random
    ) -> None:
        self.clock = clock
        self._random = random
        self.think_seconds = think_seconds
        self._cooperator = Cooperator(
            self._begin_slice, lambda work: clock.callLater(0, work)
        )

    def for_room(self, room: LiveRoom) -> "Bots":
        return Bots(room, self, self._random)

    def run(self, steps: Steps) -> None:
        self._cooperator.cooperate(steps)

    def _begin_slice(self) -> Callable[[], bool]:
        end = self.clock.seconds() + _SLICE_SECONDS
        return lambda: self.clock.seconds() >= end


class Bots:
    """Keeps a runner at each seat that the committed roster gives to a bot."""

    def __init__(self, room: LiveRoom, scheduler: BotScheduler, random: Random) -> None:
        self._room = room
        self._scheduler = scheduler
        self._random = random
        self._runners: dict[int, _Runner] = {}
        self._stopped = False

    def follow(self, change: Change) -> None:
        if (self._runners or change.after.meta.players.bots) and not change.streamed:
            self.stir()

    def stir(self) -> None:
        """Have each bot look at the table."""
        room, players = self._room, self._room.committed.meta.players
        wanted = frozenset() if self._stopped else players.bots
        for player in self._runners.keys() - wanted:
            self._runners.pop(player).stop()
        for player in sorted(wanted):
            if player not in self._runners:
                driver = self._driver_for(player, players[player].bot)
                self._runners[player] = _Runner(room, driver, self._scheduler)
            self._runners[player].stir()

    def stop(self) -> None:
        self._stopped = True
        self.stir()

    def _driver_for(self, player: int, level: str | None) -> BotDriver:
        rules = self._room.rules
        # A stored level may have gone from the game since.
        level = rules.read_level(level if level in rules.bot.levels else None)
        return BotDriver(
            rules, rules.bot(player, level), self._random, self._room.report
        )


class _Runner:
    def __init__(
        self, room: LiveRoom, driver: BotDriver, scheduler: BotScheduler
    ) -> None:
        self._room = room
        self._driver = driver
        self._scheduler = scheduler
        self._unseen: deque[RoomState] = deque()
        self._pause: Deferred[None] | None = None
        self._running = False
        self._stopped = False

    def stir(self) -> None:
        if not self._driver.takes_notes:
            self._unseen.clear()
        self._unseen.append(self._room.committed)
        if not self._running:
            self._running = True
            self._scheduler.run(self._run())

    def stop(self) -> None:
        self._stopped = True
        if self._pause is not None:
            self._pause.cancel()

    def _run(self) -> Steps:
        try:
            while not self._stopped:
                yield from self._catch_up()
                if not self._awaited():
                    return
                yield self._wait(self._scheduler.think_seconds)
                yield from self._catch_up()
                yield from self._move()
        except Exception as error:
            self._room.report(error)
        finally:
            self._running = False

    def _catch_up(self) -> Steps:
        while self._unseen:
            self._driver.see(self._unseen.popleft())
            yield

    def _awaited(self) -> bool:
        room = self._room
        return (
            not self._stopped
            and room.attended
            and bool(self._driver.legal(room.committed))
        )

    def _move(self) -> Steps:
        if not self._awaited():
            return
        driver, room_state = self._driver, self._room.committed
        yield
        command = driver.choose(room_state, driver.legal(room_state))
        yield

        def operation(transaction: Transaction) -> None:
            # Meanwhile the game may have moved on, or the seat's owner come back.
            if (
                driver.player in transaction.meta.players.bots
                and command in driver.legal(transaction.before)
            ):
                transaction.command(driver.player, command)

        yield self._room.ask(operation).addErrback(self._refused)

    def _refused(self, failure: Any) -> Deferred[None] | None:
        # A failing store or game must not be asked again and again at once.
        failure.trap(Refusal)
        return None if self._stopped else self._wait(_RETRY_SECONDS)

    def _wait(self, seconds: float) -> Deferred[None]:
        self._pause = deferLater(self._scheduler.clock, seconds)
        self._pause.addErrback(lambda failure: failure.trap(CancelledError))
        return self._pause
