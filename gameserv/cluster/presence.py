"""After a failure, a leader presumes that players are still connected somewhere."""

from collections.abc import Callable, Iterable

from twisted.internet.interfaces import IReactorTime

from gameserv.engine.room.roster import Hold
from gameserv.engine.room.state import RoomMeta
from gameserv.ops.timers import Timers
from gameserv.rooms.live.presence import HERE, LINGER_SECONDS, PRESUMED, Who
from gameserv.rooms.live.room import Room

GATHER_SECONDS = 5
"""How long other nodes have to report their connections again after a failure."""
_RELEASED_AT_ONCE = 100


class PresumedPresence:
    def __init__(
        self,
        room: Room,
        clock: IReactorTime,
        roll_call: Callable[[Callable[[], None]], None],
    ) -> None:
        self._room = room
        self._presence = room.presence
        self._roll_call = roll_call
        self._timers = Timers(clock)
        self._batches: dict[Who, object] = {}

    def take_over(self, others_may_follow: bool, reported: Iterable[Who]) -> None:
        """Until the other nodes report, presume what was last known."""
        presence, meta = self._presence, self._room.committed.meta
        known = presence.everybody().union(reported)
        if others_may_follow:
            known |= {each.id for each in meta.players if each.hold is not Hold.TOKEN}
        presumed = self._presume(known.difference(presence.connections(HERE)), meta)
        presence.upstream = None
        presence.reset(PRESUMED, presumed)

    def lose(self, node: int) -> None:
        """The node's lease has ended, but its process may be back with another."""
        presence = self._presence
        counts = presence.connections(node)
        only_there = (p for p in counts if not presence.connected_elsewhere(p, node))
        for player in self._presume(only_there, self._room.head.meta):
            presence.attach(player, PRESUMED)
        for player, count in counts.items():
            for _ in range(count):
                presence.detach(player, node)

    def stop(self) -> None:
        self._timers.stop()

    def _presume(self, who: Iterable[Who], meta: RoomMeta) -> list[Who]:
        by_seconds: dict[float, list[Who]] = {}
        for player in who:
            if seconds := _presumed_seconds(player, meta):
                by_seconds.setdefault(seconds, []).append(player)
        for seconds, players in by_seconds.items():
            batch = object()
            self._batches |= dict.fromkeys(players, batch)
            self._release_later(seconds, batch, list(players))
        return [player for players in by_seconds.values() for player in players]

    def _release_later(self, seconds: float, batch: object, players: list[Who]) -> None:
        def release() -> None:
            # Freeing a crowd's seats must not hold the reactor past the lease.
            for _ in players[:_RELEASED_AT_ONCE]:
                if self._batches.get(player := players.pop()) is batch:
                    del self._batches[player]
                    if not self._timers.stopped:
                        self._presence.detach(player, PRESUMED)
            if players:
                self._release_later(0, batch, players)

        def ask_first() -> None:
            # A node's report may be held up for as long as the relay is away.
            if any(self._presence.connected_at(each, PRESUMED) for each in players):
                self._roll_call(release)
            else:
                release()

        self._timers.later(seconds, ask_first)


def _presumed_seconds(player: Who, meta: RoomMeta) -> float:
    if player is None:
        return GATHER_SECONDS
    if player not in meta.players or player in meta.players.bots:
        return 0
    match meta.players[player].hold:
        case Hold.TOKEN:
            return LINGER_SECONDS  # the player may only poll, which no node remembers
        case Hold.NAME if meta.match:
            return 0  # the grace period covers dialling another node
    return GATHER_SECONDS
