"""What follows when players come and go without saying so."""

from functools import partial

from twisted.internet.interfaces import IReactorTime

from gameserv.engine.contract.game import Attended, Deserted, Dropped, Returned
from gameserv.engine.room.attendance import STALL_SECONDS, can_be_away
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.roster import SMALL_ROOM, Hold
from gameserv.engine.room.state import PLAYING, RoomMeta
from gameserv.engine.room.transaction import Transaction
from gameserv.ops.timers import Timers
from gameserv.rooms.live.presence import LINGER_SECONDS
from gameserv.rooms.live.room import Room


class Absence:
    def __init__(self, room: Room, clock: IReactorTime) -> None:
        self._room = room
        self._timers = Timers(clock)

    def notice(self, player: int | None) -> None:
        """The presence of a player has changed, or with None that of the room."""
        room, meta = self._room, self._room.head.meta
        if self._timers.stopped:
            return
        if player is None:
            self._tell(None, Attended() if room.presence.attended else Deserted())
            self.watch_all()
            return
        if player not in meta.players:
            self._timers.cancel(player)
        elif room.presence.connected(player):
            self._timers.cancel(player)
            if _is_missed(meta, player) or _is_missed(meta, meta.host):
                room.propose(lambda transaction: transaction.hand_back(player))
            self._tell(player, Returned())
        elif meta.players[player].hold is Hold.CONNECTION:
            self._unseat(player)
        else:
            self._tell(player, Dropped())
            self._begin_grace(player)
        self._watch(player)

    def tidy(self, transaction: Transaction) -> None:
        """Free the seats of connections that are gone, all in one entry."""
        presence = self._room.presence
        for player in transaction.meta.players:
            if presence.connected(player.id):
                # In case the store lost that news.
                transaction.hand_back(player.id)
                transaction.tell(player.id, Returned())
            elif player.hold is Hold.CONNECTION:
                transaction.leave(player.id)
        transaction.tell(None, Attended() if presence.attended else Deserted())

    def resume(self) -> None:
        """Count every absence afresh."""
        room = self._room
        for player in room.head.meta.players:
            if not room.presence.connected(player.id):
                self._begin_grace(player.id)
        self.watch_all()
        if Dropped in room.rules.game.hears:
            self._timers.later(LINGER_SECONDS, self._drop_the_missing)

    def watch_all(self) -> None:
        meta = self._room.head.meta
        if meta.host is not None:
            self._watch(meta.host)
        if meta.players.count <= SMALL_ROOM:
            for player in meta.players:
                self._watch(player.id)
        self.watch_stalling()

    def watch_stalling(self) -> None:
        room, key = self._room, "stalling"
        head, meta = room.head, room.head.meta
        if not meta.terms.rated:
            return
        self._timers.cancel(key)
        if meta.status is not PLAYING or not room.presence.attended:
            return
        step: Operation
        if not meta.stalling:
            at, seconds = (
                head.moved_at + STALL_SECONDS,
                room.server_settings.absence.seconds,
            )
            step = partial(Transaction.warn_stallers, seconds=seconds)
        elif meta.away.issuperset(meta.stalling):
            return
        else:
            at, step = max(meta.stalling.values()), Transaction.mark_stallers_away

        def ring() -> None:
            if room.head.moved_at == head.moved_at:
                room.propose(step)

        self._timers.later(max(at - room.now(), 0), ring, key)

    def watch_afresh(self) -> None:
        for player in self._room.head.meta.players.first():
            self._timers.cancel(("away", player.id))
        self.watch_all()

    def stop(self) -> None:
        self._timers.stop()

    def _watch(self, player: int) -> None:
        """Mark the player as away in time. An empty room is spared those entries,
        unless the mark may lead to a turn alert.
        """
        room, key = self._room, ("away", player)
        meta, absent_for = room.head.meta, room.presence.absent_seconds(player)
        if (
            absent_for is None
            or not (
                room.presence.attended or (meta.personal and meta.status is PLAYING)
            )
            or player in meta.away
            or not can_be_away(meta, player)
        ):
            self._timers.cancel(key)
            return
        wait = max(room.server_settings.absence.seconds - absent_for, 0)
        self._timers.later(
            wait, lambda: room.propose(lambda entry: entry.mark_away(player)), key
        )

    def _tell(self, player: int | None, news: object) -> None:
        if type(news) in self._room.rules.game.hears:
            self._room.propose(lambda transaction: transaction.tell(player, news))

    def _unseat(self, player: int) -> None:
        self._room.propose(lambda transaction: transaction.leave(player))

    def _begin_grace(self, player: int) -> None:
        room = self._room
        meta = room.head.meta
        if player not in meta.players:
            return
        setup = meta.setup(room.rules.game)
        graces = {Hold.NAME: setup.grace_seconds, Hold.TOKEN: setup.patience_seconds}
        if (grace := graces.get(meta.players[player].hold)) is not None:
            self._timers.later(grace, lambda: self._end_grace(player), player)

    def _end_grace(self, player: int) -> None:
        if player not in self._room.head.meta.players.bots:
            self._unseat(player)

    def _drop_the_missing(self) -> None:
        for player in self._room.head.meta.players:
            if player.bot is None and not self._room.presence.connected(player.id):
                self._tell(player.id, Dropped())


def _is_missed(meta: RoomMeta, player: int | None) -> bool:
    return player in meta.away or player in meta.players.bots
