"""The connections that follow a room, native or classic."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, Generic, Protocol, Self, TypeVar

from gameserv.engine.errors import Refusal
from gameserv.engine.room.events import PlayerLeft
from gameserv.engine.room.state import Change
from gameserv.net.websocket.fanout import Broadcaster
from gameserv.rooms.live.chat import ChatMessage, Signal
from gameserv.rooms.live.room import Listener, Room


class Subscriber(Protocol):
    def dismiss(self, why: Refusal) -> None:
        """It may no longer follow the room."""


S = TypeVar("S", bound=Subscriber)


class Subscribers(Listener, Generic[S]):
    """One wire's connections to one room. A subclass says what they are sent.

    They share one listener, so that a change is translated once for all of them.
    """

    def __init__(self, room: Room) -> None:
        self.room = room
        self.players: dict[S, int | None] = {}
        """Each subscriber's player, or None for a spectator."""
        self._by_player: dict[int | None, dict[S, None]] = {}
        self._broadcaster: Broadcaster | None = None

    @classmethod
    def of(cls, room: Room) -> Self:
        """The room's set. It lasts from its first `add` until its last `remove`."""
        found: Self | None = room.subscribers.get(cls)
        return cls(room) if found is None else found

    def __len__(self) -> int:
        return len(self.players)

    def __iter__(self) -> Iterator[S]:
        """Over a copy, so subscribers may come and go meanwhile."""
        return iter(list(self.players))

    def add(self, subscriber: S, player: int | None = None) -> None:
        """Subscribe, or change the player of one who is subscribed."""
        if not self.players:
            self.room.subscribers[type(self)] = self
            self.room.listen(self)
        elif subscriber in self.players:
            self._unindex(subscriber)
        self.players[subscriber] = player
        self._by_player.setdefault(player, {})[subscriber] = None

    def remove(self, subscriber: S) -> None:
        if subscriber in self.players:
            self._unindex(subscriber)
            del self.players[subscriber]
            if not self.players:
                del self.room.subscribers[type(self)]
                self.room.unlisten(self)

    def of_player(self, player: int | None) -> list[S]:
        return list(self._by_player.get(player, ()))

    def audience_of(self, message: ChatMessage | Signal) -> Collection[S]:
        """Those who may see a line of chat or a signal."""
        if message.audience is None:
            return self.players
        return [each for player in message.audience for each in self.of_player(player)]

    def broadcast(self, frames: bytes, to: Iterable[S] | None = None) -> None:
        """Send WebSocket frames, in batches if there are many sockets."""
        sockets: Any = self.players if to is None else list(to)
        self._broadcaster = self._broadcaster or Broadcaster(self.room.clock)
        self._broadcaster.send(sockets, frames)

    def dismiss_leavers(self, change: Change) -> None:
        if change.after.meta is not change.before.meta:
            for event in change.events:
                if isinstance(event, PlayerLeft):
                    for subscriber in self.of_player(event.player):
                        subscriber.dismiss(farewell(event))

    def closed(self, why: Refusal) -> None:
        for subscriber in self:
            subscriber.dismiss(why)

    def _unindex(self, subscriber: S) -> None:
        player = self.players[subscriber]
        del self._by_player[player][subscriber]
        if not self._by_player[player]:
            del self._by_player[player]


def farewell(left: PlayerLeft) -> Refusal:
    if not left.kicked:
        return Refusal("left", "You have left the room.")
    if (by := left.leaver.by) is None:
        message = "The server's operator removed you from the room."
        return Refusal("kicked", message, removed_by="operator", by=None)
    message = "The host removed you from the room."
    return Refusal("kicked", message, removed_by="host", by=by)
