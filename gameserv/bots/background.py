"""Runs a game's slow work, `Game.background`, and hands it the result."""

from collections.abc import Callable
from typing import Any

from gameserv.bots.live_room import RETRY_SECONDS, BotServices, LiveRoom, RoomTask
from gameserv.engine.errors import Refusal
from gameserv.engine.room.state import PLAYING, Status
from gameserv.engine.room.transaction import Transaction
from gameserv.workers.jobs import JobFailed

LIMIT_SECONDS = 10

Work = Callable[[], Any]


class BackgroundRunner:
    def __init__(self, room: LiveRoom, services: BotServices) -> None:
        self._room = room
        self._services = services
        self._task = RoomTask(room, services.clock)
        self._last: tuple[int, Work | None] | None = None
        """The match and the work that was last begun, so that it runs only once."""

    def stir(self) -> None:
        # Most moves want no work, and a task would cost each a turn of the reactor.
        if not self._task.running and self._wanted() != self._last:
            self._task.start(self._run())

    def stop(self) -> None:
        self._task.stop()

    async def _run(self) -> None:
        while (wanted := self._wanted()) != self._last:
            self._last = wanted
            if (work := wanted[1]) is not None:
                await self._do(work)

    def _wanted(self) -> tuple[int, Work | None]:
        room_state = self._room.committed
        meta = room_state.meta
        try:
            return meta.match, self._work_for(meta.status, room_state.state)
        except Exception as error:
            self._room.report(error)
            return meta.match, None

    def _work_for(self, status: Status, state: Any) -> Work | None:
        game = self._room.rules.game
        heard = status is PLAYING or (status is Status.OVER and game.anytime)
        return game.background(state) if heard else None

    async def _do(self, work: Work) -> None:
        room, task = self._room, self._task

        def deliver(transaction: Transaction) -> None:
            if self._work_for(transaction.meta.status, transaction.state) == work:
                transaction.command(None, result)

        try:
            key = self._services.share_key(room)
            pool = self._services.pool
            running = pool.run(work, key=key, seconds=LIMIT_SECONDS, patient=True)
            result = await task.wait_for(running)
            await task.wait_for(room.ask(deliver))
        except JobFailed as error:
            room.report(error)
        except Refusal as refusal:
            if refusal.code == "unavailable":
                self._last = None
                await task.sleep(RETRY_SECONDS)
            # The room has logged an error. A result that is not `anytime` came late.
            elif refusal.code not in ("game_error", "game_over"):
                room.report(refusal)
