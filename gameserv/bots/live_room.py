"""What bots and background work need of a live room, and a task that runs in one."""

from collections.abc import Coroutine, Hashable, Sequence
from random import Random
from typing import Any, Protocol, TypeVar

from attrs import frozen
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from gameserv.engine.catalog import Rulebook
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.state import Change, RoomState
from gameserv.ops.shares import Share, payer
from gameserv.workers.pool import Pool

Result = TypeVar("Result")

RETRY_SECONDS = 1
"""A failing store or game must not be asked again at once."""


class LiveRoom(Protocol):
    id: str
    rules: Rulebook
    settings: Any
    committed: RoomState

    @property
    def attended(self) -> bool: ...

    @property
    def payer(self) -> Share | None: ...

    def now(self) -> float: ...

    def ask(self, operation: Operation) -> Deferred[Change]: ...

    def match_changes(self) -> Deferred[Sequence[Change]]: ...

    def report(self, error: BaseException) -> None: ...


@frozen
class BotServices:
    """What all the bots of a server share."""

    clock: IReactorTime
    random: Random
    pool: Pool
    think_seconds: float
    budget_seconds: float

    @staticmethod
    def share_key(room: LiveRoom) -> Hashable:
        """The pool serves addresses in turn, however many rooms each has."""
        return room.payer or room.id

    @property
    def limit_seconds(self) -> float:
        return 2 * self.budget_seconds + 2


class RoomTask:
    """Runs one coroutine at a time, and reports its errors to the room."""

    def __init__(self, room: LiveRoom, clock: IReactorTime) -> None:
        self._room = room
        self._clock = clock
        self._stopped = False
        self._awaited: Deferred[Any] | None = None
        self.running = False

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self.running = True
        Deferred.fromCoroutine(self._run(work))

    def stop(self) -> None:
        """For good: whatever the coroutine awaits through `wait_for` is cancelled."""
        self._stopped = True
        if self._awaited is not None:
            self._awaited.cancel()

    async def sleep(self, seconds: float) -> None:
        await self.wait_for(deferLater(self._clock, seconds))

    async def wait_for(self, result: Deferred[Result]) -> Result:
        """It wakes in the turn of the room's address, which pays for what follows."""
        value = await self._cancellable(result)
        if (share := self._room.payer) is not None:
            payer.set(share)
            await self._cancellable(share.call(lambda: None))
        return value

    async def _cancellable(self, result: Deferred[Result]) -> Result:
        self._awaited = result
        if self._stopped:
            result.cancel()
        try:
            return await result
        finally:
            self._awaited = None

    async def _run(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            # First let the commit that started this task finish.
            await self.sleep(0)
            await work
        except (CancelledError, GeneratorExit):
            pass
        except BaseException as error:  # the watchdog's interruption is no Exception
            self._room.report(error)
        finally:
            work.close()
            self.running = False
