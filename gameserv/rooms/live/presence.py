"""Who is connected to a room. None of it is stored."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Protocol

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from gameserv.ops.metrics import Meter
from gameserv.ops.shares import Share, payer

LINGER_SECONDS = 30
"""How long a request counts as presence."""

_MOST_ADDRESSES = 1000

Who = int | None
"""A player, or None for spectators."""

Source = int | str
"""Where connections are: on another node, by its number, or a name like these."""
HERE = "here"
PRESUMED = "presumed"
"""Thought to be on some other node, until a real connection shows up."""


class Upstream(Protocol):
    """On a follower, tells the room's leader of this node's clients."""

    def attached(self, player: Who) -> None: ...

    def detached(self, player: Who) -> None: ...

    def touched(self, player: int) -> None: ...


class Presence:
    """Counts connections, and the recent requests of players who have none.

    `changed(player)` is called when a player comes or goes, and `changed(None)` when
    the first of anybody comes or the last goes.
    """

    def __init__(
        self,
        clock: IReactorTime,
        changed: Callable[[Who], None],
        longest_linger: float = LINGER_SECONDS,
        meter: Meter | None = None,
    ) -> None:
        self._meter = meter or Meter()
        self.last_share: Share | None = None
        """Of whoever came last."""
        self.addresses: dict[int, str] = {}
        """Of the players who came through this node, for reports."""
        self._linger_seconds = min(longest_linger, LINGER_SECONDS)
        self._clock = clock
        self._changed = changed
        self._sources: dict[Source, dict[Who, int]] = {}
        self._lingering: OrderedDict[int, float] = OrderedDict()
        self._timer: IDelayedCall | None = None
        self._began = clock.seconds()
        self._last_seen: dict[Who, float] = {}
        self.upstream: Upstream | None = None
        self.attended = False
        self.version = 0
        """Grows whenever `connected` would answer differently."""

    def connected(self, player: Who) -> bool:
        for counts in self._sources.values():
            if player in counts:
                return True
        return player in self._lingering

    def absent_seconds(self, player: Who) -> float | None:
        """How long ago the player, or with None anybody, was last seen; or None."""
        if self.attended if player is None else self.connected(player):
            return None
        return self._clock.seconds() - self._last_seen.get(player, self._began)

    def note_absence(self, player: Who, seconds: float) -> None:
        self._last_seen[player] = self._clock.seconds() - seconds

    def connected_at(self, player: Who, source: Source) -> bool:
        return player in self._sources.get(source, ())

    def connections(self, source: Source) -> dict[Who, int]:
        return dict(self._sources.get(source, {}))

    def connected_elsewhere(self, player: Who, source: Source) -> bool:
        return any(player in of for key, of in self._sources.items() if key != source)

    def everybody(self) -> set[Who]:
        return set[Who](self._lingering).union(*self._sources.values())

    def attach(self, player: Who, source: Source = HERE) -> None:
        """A connection opens."""
        if self.upstream is not None and source == HERE:
            self.upstream.attached(player)
        self._note_payer(player)
        was_connected = self.connected(player)
        self._count(player, PRESUMED, -1)
        self._count(player, source, 1)
        if player is not None:
            # From now on the connection decides, until the player's next request.
            self._lingering.pop(player, None)
        self._report(player, was_connected)

    def detach(self, player: Who, source: Source = HERE, ago: float = 0) -> None:
        if self.connected_at(player, source):
            self.note_absence(player, ago)
            if self.upstream is not None and source == HERE:
                self.upstream.detached(player)
            self._count(player, source, -1)
            self._report(player, True)

    def touch(self, player: int) -> None:
        """A request came with this player's token."""
        self._note_payer(player)
        if self.upstream is not None:
            self.upstream.touched(player)
            return
        was_connected = self.connected(player)
        self._linger(player)
        self._report(player, was_connected)

    def arrive(self, player: int, by_request: bool, source: Source = HERE) -> None:
        """A player joins. The entry shows that, so `changed(player)` is not called."""
        self._note_payer(player)
        if by_request:
            self._linger(player)
        elif not self.connected_at(player, source):
            self._count(player, source, 1)
        self.version += 1
        self._report(None, False)

    def forget(self, player: int) -> None:
        was_connected = self.connected(player)
        self._remove(player)
        self._report(player, was_connected)

    def forget_from(self, first: int) -> None:
        """The joins from this player on were never stored."""
        for player in self.everybody():
            if player is not None and player >= first:
                self._remove(player)
        self.attended = bool(self._sources or self._lingering)

    def reset(self, source: Source, players: Iterable[Who]) -> None:
        """The room's role changes. Keep only local connections and these, silently."""
        sources = {HERE: self.connections(HERE), source: dict.fromkeys(players, 1)}
        self._sources = {key: counts for key, counts in sources.items() if counts}
        self._lingering.clear()
        self.attended = bool(self._sources)
        self.version += 1

    def stop(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()

    def _count(self, player: Who, source: Source, change: int) -> None:
        counts = self._sources.pop(source, {})
        before = counts.pop(player, 0)
        if (count := max(before + change, 0)) > 0:
            counts[player] = count
        if source == HERE and player is not None:
            self._meter.players += bool(count) - bool(before)
        if counts:
            self._sources[source] = counts

    def _note_payer(self, player: Who) -> None:
        if (share := payer.get()) is not None and share.address is not None:
            self.last_share = share
            if player is not None:
                self.addresses[player] = share.address
                if len(self.addresses) > _MOST_ADDRESSES:
                    del self.addresses[next(iter(self.addresses))]

    def _remove(self, player: int) -> None:
        for source, counts in list(self._sources.items()):
            self._count(player, source, -counts.get(player, 0))
        self._lingering.pop(player, None)
        self._last_seen.pop(player, None)

    def _linger(self, player: int) -> None:
        self._lingering[player] = self._clock.seconds() + self._linger_seconds
        self._lingering.move_to_end(player)
        self.note_absence(player, 0)
        if self._timer is None:
            self._timer = self._clock.callLater(self._linger_seconds, self._expire)

    def _expire(self) -> None:
        while self._lingering:
            player, until = next(iter(self._lingering.items()))
            wait = until - self._clock.seconds()
            if wait > 0:
                self._timer = self._clock.callLater(wait, self._expire)
                return
            del self._lingering[player]
            self._report(player, True)
        self._timer = None

    def _report(self, player: Who, was_connected: bool) -> None:
        was_attended = self.attended
        attended = self.attended = bool(self._sources or self._lingering)
        if player is not None and self.connected(player) != was_connected:
            self.version += 1
            self._changed(player)
        if attended != was_attended:
            self._changed(None)
