"""Who is connected to a room. None of it is stored."""

from collections import OrderedDict
from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime

LINGER_SECONDS = 30
"""How long a request counts as presence: longer than a long poll waits."""


class Presence:
    """Counts connections, and recent requests of those who have none.

    `changed(player)` is called when a player comes or goes, and `changed(None)` when
    the first of anybody comes or the last goes.
    """

    def __init__(
        self, clock: IReactorTime, changed: Callable[[int | None], None]
    ) -> None:
        self._clock = clock
        self._changed = changed
        self._connections: dict[int | None, int] = {}
        self._lingering: OrderedDict[int, float] = OrderedDict()
        self._timer: IDelayedCall | None = None
        self.version = 0
        """Grows whenever `connected` would answer otherwise."""

    @property
    def attended(self) -> bool:
        return bool(self._connections or self._lingering)

    def connected(self, player: int) -> bool:
        return player in self._connections or player in self._lingering

    def attach(self, player: int | None) -> None:
        """A connection opens: a player's, or a spectator's."""
        before = self._look(player)
        self._connections[player] = self._connections.get(player, 0) + 1
        if player is not None:
            # From now on the socket speaks for him, until he makes another request.
            self._lingering.pop(player, None)
        self._report(player, before)

    def detach(self, player: int | None) -> None:
        before = self._look(player)
        if (count := self._connections.pop(player, 0)) > 1:
            self._connections[player] = count - 1
        self._report(player, before)

    def forget(self, player: int) -> None:
        before = self._look(player)
        self._connections.pop(player, None)
        self._lingering.pop(player, None)
        self._report(player, before)

    def touch(self, player: int) -> None:
        """A request came with this player's token."""
        before = self._look(player)
        self._linger(player)
        self._report(player, before)

    def arrive(self, player: int, by_request: bool) -> None:
        """A player joins, by a request or on a connection that must `detach` him."""
        attended = self.attended
        if by_request:
            self._linger(player)
        else:
            self._connections[player] = 1
        self.version += 1
        self._report(None, (False, attended))

    def forget_from(self, first: int) -> None:
        """The joins from this player on were never stored."""
        for player in [*self._connections, *self._lingering]:
            if player is not None and player >= first:
                self._connections.pop(player, None)
                self._lingering.pop(player, None)

    def stop(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()

    def _linger(self, player: int) -> None:
        self._lingering[player] = self._clock.seconds() + LINGER_SECONDS
        self._lingering.move_to_end(player)
        if self._timer is None:
            self._timer = self._clock.callLater(LINGER_SECONDS, self._expire)

    def _expire(self) -> None:
        while self._lingering:
            player, until = next(iter(self._lingering.items()))
            wait = until - self._clock.seconds()
            if wait > 0:
                self._timer = self._clock.callLater(wait, self._expire)
                return
            before = self._look(player)
            del self._lingering[player]
            self._report(player, before)
        self._timer = None

    def _look(self, player: int | None) -> tuple[bool, bool]:
        return player is not None and self.connected(player), self.attended

    def _report(self, player: int | None, before: tuple[bool, bool]) -> None:
        connected, attended = self._look(player)
        if connected != before[0]:
            self.version += 1
            self._changed(player)
        if attended != before[1]:
            self._changed(None)
