"""Keeps each live room's bots and background work running."""

from random import Random

from twisted.internet.interfaces import IReactorTime

from gameserv.bots.background import BackgroundRunner
from gameserv.bots.live_room import BotServices, LiveRoom
from gameserv.bots.seat import BotSeat
from gameserv.engine.contract.bot import Budget, levels_by_name
from gameserv.engine.room.state import Change
from gameserv.workers.pool import InlinePool, Pool

_DEFAULT_BUDGET = Budget()


class BotScheduler:
    """Makes the runner of each room. With no pool, bots run in this process."""

    def __init__(
        self,
        clock: IReactorTime,
        think_seconds: float,
        random: Random,
        pool: Pool | None = None,
        budget_seconds: float = _DEFAULT_BUDGET.seconds,
    ) -> None:
        pool = pool or InlinePool()
        self._services = BotServices(clock, random, pool, think_seconds, budget_seconds)

    def for_room(self, room: LiveRoom) -> "RoomRunner":
        return RoomRunner(room, self._services)


class RoomRunner:
    """Follows a room's commits. It runs no code of the game's bot itself."""

    def __init__(self, room: LiveRoom, services: BotServices) -> None:
        self._room = room
        self._services = services
        self._seats: dict[int, BotSeat] = {}
        self._background = None
        if "background" in room.rules.hooks:
            self._background = BackgroundRunner(room, services)
        self._stopped = False

    def follow(self, change: Change) -> None:
        needed = self._background or self._seats or change.after.meta.players.bots
        if needed and not change.streamed:
            self._update(change)

    def stir(self) -> None:
        self._update(None)

    def stop(self) -> None:
        self._stopped = True
        if self._background:
            self._background.stop()
        while self._seats:
            self._seats.popitem()[1].stop()

    def _update(self, change: Change | None) -> None:
        if self._stopped:
            return
        if self._background:
            self._background.stir()
        meta = self._room.committed.meta
        for player, seat in list(self._seats.items()):
            if player not in meta.players.bots or seat.match != meta.match:
                self._seats.pop(player).stop()
        for player in sorted(meta.players.bots):
            if player not in self._seats:
                self._seats[player] = self._seat(player, change)
            self._seats[player].stir()

    def _seat(self, player: int, change: Change | None) -> BotSeat:
        room, meta = self._room, self._room.committed.meta
        resumed = change is None or (
            player in change.before.meta.players.bots
            and change.before.meta.match == meta.match
        )
        level = self._level(meta.players[player].bot)
        return BotSeat(room, self._services, player, level, resumed)

    def _level(self, stored: str | None) -> str:
        """A stored level may have gone from the game or its settings since."""
        rules = self._room.rules
        try:
            offered = levels_by_name(rules.game, rules.bot, self._room.settings)
        except Exception as error:
            self._room.report(error)
            return ""
        levels = list(offered.values())
        return stored if stored in levels else levels[0]
