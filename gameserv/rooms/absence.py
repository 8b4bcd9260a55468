"""What follows when players come and go without saying so."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from gameserv.game import Attended, Deserted, Dropped, Returned
from gameserv.rooms.presence import LINGER_SECONDS
from gameserv.rooms.referee import Draft
from gameserv.rooms.roster import Hold

if TYPE_CHECKING:
    from gameserv.rooms.room import Room

HOST_ABSENCE_SECONDS = 300
"""Phones lock, so a host keeps his role through this much absence."""


class Absence:
    def __init__(self, room: "Room", clock: IReactorTime) -> None:
        self._room = room
        self._clock = clock
        self._timers: dict[object, IDelayedCall] = {}
        self._stopped = False

    def notice(self, player: int | None) -> None:
        """The presence of a player has changed, or with None that of the room."""
        room = self._room
        if player is None:
            self._tell(None, Attended() if room.presence.attended else Deserted())
        elif player not in room.head.lobby.players:
            self._cancel(player)
        elif room.presence.connected(player):
            self._cancel(player)
            self._tell(player, Returned())
        elif room.head.lobby.players[player].hold is Hold.CONNECTION:
            self._unseat(player)
        else:
            self._tell(player, Dropped())
            self._begin_grace(player)
        self.watch_host()

    def tidy(self, draft: Draft) -> None:
        """Free the seats of connections that are gone, all in one entry."""
        presence = self._room.presence
        for player in draft.lobby.players:
            if presence.connected(player.id):
                draft.tell(player.id, Returned())  # in case the store lost that news
            elif player.hold is Hold.CONNECTION:
                draft.leave(player.id)
        draft.tell(None, Attended() if presence.attended else Deserted())

    def resume(self) -> None:
        """Count every absence afresh."""
        room = self._room
        for player in room.head.lobby.players:
            if not room.presence.connected(player.id):
                self._begin_grace(player.id)
        if Dropped in room.rules.game.hears:
            self.later(LINGER_SECONDS, self._drop_the_missing)

    def watch_host(self) -> None:
        presence, host = self._room.presence, self._room.head.lobby.host
        key = ("host", host)
        if host is None or presence.connected(host) or not presence.attended:
            self._cancel(key)
        else:
            self.later(HOST_ABSENCE_SECONDS, lambda: self._replace_host(host), key)

    def later(
        self, seconds: float, action: Callable[[], object], key: object = None
    ) -> None:
        """Do `action` after a while, unless it is already waiting under this key."""
        key = action if key is None else key

        def ring() -> None:
            del self._timers[key]
            action()

        if key not in self._timers and not self._stopped:
            self._timers[key] = self._clock.callLater(seconds, ring)

    def stop(self) -> None:
        self._stopped = True
        for key in list(self._timers):
            self._cancel(key)

    def _cancel(self, key: object) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()

    def _tell(self, player: int | None, news: object) -> None:
        if type(news) in self._room.rules.game.hears:
            self._room.propose(lambda draft: draft.tell(player, news))

    def _unseat(self, player: int) -> None:
        self._room.propose(lambda draft: draft.leave(player))

    def _begin_grace(self, player: int) -> None:
        room = self._room
        lobby = room.head.lobby
        if player not in lobby.players:
            return
        setup = lobby.setup(room.rules.game)
        graces = {Hold.NAME: setup.grace_seconds, Hold.TOKEN: setup.patience_seconds}
        if (grace := graces.get(lobby.players[player].hold)) is not None:
            self.later(grace, lambda: self._unseat(player), player)

    def _drop_the_missing(self) -> None:
        for player in self._room.head.lobby.players:
            if not self._room.presence.connected(player.id):
                self._tell(player.id, Dropped())

    def _replace_host(self, absent: int) -> None:
        room = self._room
        present = (
            player.id
            for player in room.head.lobby.players
            if player.may_host and room.presence.connected(player.id)
        )
        heir = next(present, None)
        if heir is not None and room.head.lobby.host == absent:
            room.propose(lambda draft: draft.pass_host(heir))
        self.watch_host()
