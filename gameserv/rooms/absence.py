"""What follows when players come and go without saying so."""

from twisted.internet.interfaces import IReactorTime

from gameserv.engine.events import HostChanged
from gameserv.engine.game import Attended, Deserted, Dropped, Returned
from gameserv.engine.roster import Hold
from gameserv.engine.transaction import Transaction
from gameserv.rooms.presence import LINGER_SECONDS
from gameserv.rooms.room import Room
from gameserv.rooms.timers import Timers

HOST_ABSENCE_SECONDS = 300
"""Phones lock, so a host keeps his role through this much absence."""


class Absence:
    def __init__(self, room: Room, clock: IReactorTime) -> None:
        self._room = room
        self._timers = Timers(clock)

    def notice(self, player: int | None) -> None:
        """The presence of a player has changed, or with None that of the room."""
        room = self._room
        if self._timers.stopped:
            return
        if player is None:
            self._tell(None, Attended() if room.presence.attended else Deserted())
        elif player not in room.head.meta.players:
            self._timers.cancel(player)
        elif room.presence.connected(player):
            self._timers.cancel(player)
            if player in room.head.meta.players.bots:
                room.propose(lambda transaction: transaction.hand_back(player))
            self._tell(player, Returned())
        elif room.head.meta.players[player].hold is Hold.CONNECTION:
            self._unseat(player)
        else:
            self._tell(player, Dropped())
            self._begin_grace(player)
        self.watch_host()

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
        if Dropped in room.rules.game.hears:
            self._timers.later(LINGER_SECONDS, self._drop_the_missing)

    def watch_host(self) -> None:
        presence, host = self._room.presence, self._room.head.meta.host
        key = ("host", host)
        if host is None or presence.connected(host) or not presence.attended:
            self._timers.cancel(key)
        else:
            self._timers.later(
                HOST_ABSENCE_SECONDS, lambda: self._replace_host(host), key
            )

    def stop(self) -> None:
        self._timers.stop()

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

    def _replace_host(self, absent: int) -> None:
        room = self._room
        present = (
            player.id
            for player in room.head.meta.players
            if player.may_host and room.presence.connected(player.id)
        )
        heir = next(present, None)
        if heir is not None and room.head.meta.host == absent:
            room.propose(lambda transaction: transaction.emit(HostChanged(heir)))
        self.watch_host()
