"""Who is connected to a room, on any node. The owner counts, and tells the others."""

from collections import Counter
from collections.abc import Callable, Iterable

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from gameserv.engine.roster import Hold
from gameserv.engine.state import RoomMeta
from gameserv.rooms.presence import LINGER_SECONDS, Presence

GATHER_SECONDS = 5
"""How long other nodes have to report their connections again after a failure."""
_RELEASED_AT_ONCE = 100

Who = int | None
"""A player, or None for spectators."""


class SharedPresence(Presence):
    def __init__(
        self,
        clock: IReactorTime,
        changed: Callable[[Who], None],
        roll_call: Callable[[Callable[[], None]], None],
    ) -> None:
        super().__init__(clock, changed)
        self._roll_call = roll_call
        self.here: Counter[Who] = Counter()
        """This node's own connections."""
        self._by_node: dict[int, Counter[Who]] = {}
        # Counted as one connection each, until they turn up or their timer rings.
        self._presumed: dict[Who, object] = {}
        self._timers: dict[object, IDelayedCall] = {}
        self._tell_owner: Callable[[str, Who], None] | None = None

    def everybody(self) -> list[Who]:
        return [*self._connections, *self._lingering]

    def attach(self, player: Who) -> None:
        self.here[player] += 1
        if self._tell_owner is None:
            self._count_in(player)
        else:
            self._tell_owner("attach", player)
            self.note(player, True)

    def detach(self, player: Who) -> None:
        if not _take_one(self.here, player):
            return
        if self._tell_owner is None:
            super().detach(player)
        else:
            self._tell_owner("detach", player)

    def touch(self, player: int) -> None:
        if self._tell_owner is None:
            super().touch(player)
        else:
            self._tell_owner("touch", player)
            self.note(player, True)

    def arrive(self, player: int, by_request: bool) -> None:
        if not by_request:
            self.here[player] = 1
        super().arrive(player, by_request)

    def forget(self, player: int) -> None:
        for counts in (self.here, *self._by_node.values()):
            counts.pop(player, None)
        self._presumed.pop(player, None)
        super().forget(player)

    def forget_from(self, first: int) -> None:
        for counts in (self.here, *self._by_node.values()):
            for player in [p for p in counts if p is not None and p >= first]:
                del counts[player]
        super().forget_from(first)

    def stop(self) -> None:
        super().stop()
        self._timer = None
        while self._timers:
            self._timers.popitem()[1].cancel()

    # On the owner.

    def lead(self, meta: RoomMeta, others_may_follow: bool) -> None:
        """Take over the count. Until the others report, presume what was last known."""
        known: set[Who] = set() if self._tell_owner is None else set(self._connections)
        self._tell_owner, self._connections = None, dict(self.here)
        self.version += 1
        if others_may_follow:
            known |= {each.id for each in meta.players if each.hold is not Hold.TOKEN}
        self._presume(known, meta)

    def attach_at(self, node: int, player: Who) -> None:
        self._by_node.setdefault(node, Counter())[player] += 1
        self._count_in(player)

    def detach_at(self, node: int, player: Who) -> None:
        if _take_one(self._by_node.get(node, Counter()), player):
            super().detach(player)

    def move_to(self, node: int, player: int) -> None:
        """The connection that he `arrive`d on is that node's."""
        if self.here.pop(player, 0):
            self._by_node.setdefault(node, Counter())[player] = 1

    def lose(self, node: int, meta: RoomMeta) -> None:
        """Its lease has ended, but its process may be back with another."""
        counts = self._by_node.pop(node, Counter())
        self._presume(counts, meta, ignoring=counts)
        for player in counts.elements():
            super().detach(player)

    # On a follower.

    def follow(self, tell_owner: Callable[[str, Who], None]) -> None:
        self.stop()
        self._tell_owner = tell_owner
        self._connections = dict.fromkeys(self.everybody(), 1)
        self._lingering.clear()
        self._by_node.clear()
        self._presumed.clear()

    def note(self, player: Who, connected: bool) -> None:
        """News from the owner; with None, of whether anybody is there."""
        before = self._look(player)
        if connected:
            self._connections[player] = 1
        else:
            self._connections.pop(player, None)
        self._report(player, before)

    def note_arrival(self, player: int) -> None:
        """The entry that seats him shows him, so nobody need be woken for this."""
        self._connections[player] = 1
        self.version += 1

    def note_all(self, connected: Iterable[Who]) -> None:
        now = {*connected, *self.here}
        for player in now.symmetric_difference(self._connections):
            self.note(player, player in now)

    def _count_in(self, player: Who) -> None:
        super().attach(player)
        if self._presumed.pop(player, None) is not None:
            super().detach(player)

    def _presume(
        self, who: Iterable[Who], meta: RoomMeta, ignoring: Counter[Who] | None = None
    ) -> None:
        waits: dict[float, list[Who]] = {}
        for player in who:
            others = self._connections.get(player, 0) - (ignoring or Counter())[player]
            if not others and (seconds := _benefit_of_doubt(player, meta)):
                waits.setdefault(seconds, []).append(player)
        for seconds, players in waits.items():
            batch = object()
            for player in players:
                self._presumed[player] = batch
                self._connections[player] = self._connections.get(player, 0) + 1
            self._release_later(seconds, batch, players)

    def _release_later(self, seconds: float, batch: object, players: list[Who]) -> None:
        def ring() -> None:
            del self._timers[batch]
            # A node's report may be held up, for as long as the relay is away.
            if any(self._presumed.get(player) is batch for player in players):
                self._roll_call(lambda: self._release(batch, players))

        self._timers[batch] = self._clock.callLater(seconds, ring)

    def _release(self, batch: object, players: list[Who]) -> None:
        # Freeing a crowd's seats must not hold the reactor past the lease.
        for _ in players[:_RELEASED_AT_ONCE]:
            if self._presumed.get(player := players.pop()) is batch:
                del self._presumed[player]
                super().detach(player)
        if players:
            self._release_later(0, batch, players)


def _benefit_of_doubt(player: Who, meta: RoomMeta) -> float:
    if player is None:
        return GATHER_SECONDS
    if player not in meta.players or player in meta.players.bots:
        return 0
    match meta.players[player].hold:
        case Hold.TOKEN:
            return LINGER_SECONDS  # he may only poll, which no node remembers
        case Hold.NAME if meta.match:
            return 0  # he has his grace period, and may be dialling another node
    return GATHER_SECONDS


def _take_one(counts: Counter[Who], player: Who) -> bool:
    count = counts.pop(player, 0)
    if count > 1:
        counts[player] = count - 1
    return count > 0
