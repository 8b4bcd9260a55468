"""Who watches a room through the native API, and when each is shown a new state."""

from collections.abc import Collection, Iterable
from typing import Any, Protocol

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from gameserv.api.messages import Said
from gameserv.api.state_encoder import StateEncoder
from gameserv.engine import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.events import ROSTER_EVENTS, PlayerLeft
from gameserv.engine.game import Private
from gameserv.engine.state import Change
from gameserv.net.websocket.fanout import SLICE, Broadcaster, Fanout
from gameserv.net.websocket.protocol import Socket, frame
from gameserv.rooms.chat import ChatMessage
from gameserv.rooms.room import Listener, Room

CROWD = 50
"""With more players or watchers than this, states are merged."""
STATE_SECONDS = 1 / 20
ROSTER_SECONDS = 1
ROSTER_STATES = 1000
"""The most states a second that changes of players cause, so joining stays cheap."""


class Watcher(Protocol):
    player: int | None

    def show(self, encoder: StateEncoder) -> None: ...

    def dismiss(self, why: Refusal) -> None: ...


class NativeSubscribers(Listener):
    def __init__(self, room: Room, clock: IReactorTime) -> None:
        self._room = room
        self._clock = clock
        self._all: dict[Watcher, None] = {}
        self._by_player: dict[int | None, dict[Watcher, None]] = {}
        self._encoder: StateEncoder | None = None
        self._all_behind = False
        self._behind: set[int] = set()
        self._shown_at = -STATE_SECONDS
        self._state_timer: IDelayedCall | None = None
        self._roster_timer: IDelayedCall | None = None
        # Most rooms never need these.
        self._fanout: Fanout[Watcher] | None = None
        self._broadcaster: Broadcaster | None = None

    def __len__(self) -> int:
        return len(self._all)

    def add(self, watcher: Watcher) -> None:
        self._all[watcher] = None
        self._by_player.setdefault(watcher.player, {})[watcher] = None

    def remove(self, watcher: Watcher) -> None:
        del self._all[watcher]
        del self._by_player[watcher.player][watcher]
        if not self._by_player[watcher.player]:
            del self._by_player[watcher.player]
        if not self._all:
            _cancel(self._state_timer)
            _cancel(self._roster_timer)

    def merges(self, change: Change) -> bool:
        """Whether the state for this change may come later, merged with others."""
        return (
            len(self._all) > CROWD
            or change.after.meta.players.count > CROWD
            or change.streamed
        )

    def encoder(self) -> StateEncoder:
        """The room as it is now."""
        encoder = self._encoder = StateEncoder(self._room, None, self._encoder)
        return encoder

    def changed(self, change: Change) -> None:
        merges = self.merges(change)
        if change.after.meta is not change.before.meta:
            self._show_out(change)
        if not merges:
            if self._state_timer is not None:
                self._all_behind = False
                self._behind.clear()
            self._show(self._all)
            return
        if change.receipt is not None:
            self._behind.add(change.receipt.player)
        for event in change.events:
            if isinstance(event, Private):
                self._behind.add(event.player)
            elif isinstance(event, ROSTER_EVENTS):
                self._roster_changed()
            else:
                self._all_behind = True
        self._catch_up_soon()

    def closed(self, why: Refusal) -> None:
        for watcher in list(self._all):
            watcher.dismiss(why)

    def presence_changed(self) -> None:
        if self._is_crowd():
            self._roster_changed()
        else:
            self._show(self._all)

    def said(self, message: ChatMessage) -> None:
        said = codec.fields_of(Said(message.player, message.name, message.text))
        chat = frame(codec.encode({"type": "chat", **said}))
        self._broadcaster = self._broadcaster or Broadcaster(self._clock)
        # Chat needs a WebSocket.
        sockets: list[Any] = [each for each in self._all if isinstance(each, Socket)]
        self._broadcaster.send(sockets, chat)

    def _is_crowd(self) -> bool:
        return len(self._all) > CROWD or self._room.committed.meta.players.count > CROWD

    def _show_out(self, change: Change) -> None:
        for event in change.events:
            if isinstance(event, PlayerLeft):
                self._dismiss(event.player, _farewell(event))
        if change.after.meta.password_hash not in (
            "",
            change.before.meta.password_hash,
        ):
            self._dismiss(
                None, Refusal("wrong_password", "This room has a new password.")
            )

    def _dismiss(self, player: int | None, why: Refusal) -> None:
        for watcher in list(self._by_player.get(player, ())):
            watcher.dismiss(why)

    def _roster_changed(self) -> None:
        def tell_all() -> None:
            self._roster_timer, self._all_behind = None, True
            self._catch_up_soon()

        if self._roster_timer is None:
            wait = max(ROSTER_SECONDS, len(self._all) / ROSTER_STATES)
            self._roster_timer = self._clock.callLater(wait, tell_all)

    def _catch_up_soon(self) -> None:
        if (
            self._state_timer is None
            and self._all
            and (self._all_behind or self._behind)
        ):
            wait = max(self._shown_at + STATE_SECONDS - self._clock.seconds(), 0)
            self._state_timer = self._clock.callLater(wait, self._catch_up)

    def _catch_up(self) -> None:
        watchers: Collection[Watcher] = self._all
        if self._all_behind:
            _cancel(self._roster_timer)
            self._roster_timer = None
        else:
            watchers = [w for p in self._behind for w in self._by_player.get(p, ())]
        self._state_timer, self._all_behind, self._behind = None, False, set()
        if len(watchers) > SLICE:
            self._fanout = self._fanout or Fanout(self._clock, self._show_slice)
            self._fanout.add(watchers)
        else:
            self._show(watchers)
        self._shown_at = self._clock.seconds()

    def _show_slice(self, watchers: list[Watcher]) -> None:
        # Each slice sees the room as it is by then, so no state follows a newer one.
        self._show([watcher for watcher in watchers if watcher in self._all])

    def _show(self, watchers: Iterable[Watcher]) -> None:
        encoder = self.encoder()
        for watcher in list(watchers):
            watcher.show(encoder)


class SubscribersByRoom:
    """The audience of each room that has one."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._by_room: dict[Room, NativeSubscribers] = {}

    def add(self, room: Room, watcher: Watcher) -> NativeSubscribers:
        subscribers = self._by_room.get(room)
        if subscribers is None:
            subscribers = self._by_room[room] = NativeSubscribers(room, self._clock)
            room.listen(subscribers)
        subscribers.add(watcher)
        return subscribers

    def remove(self, room: Room, watcher: Watcher) -> None:
        subscribers = self._by_room[room]
        subscribers.remove(watcher)
        if not subscribers:
            room.unlisten(self._by_room.pop(room))


def _farewell(left: PlayerLeft) -> Refusal:
    if not left.kicked:
        return Refusal("left", "You have left the room.")
    return Refusal(
        "kicked", f"The host removed you from the room. {left.reason}".strip()
    )


def _cancel(timer: IDelayedCall | None) -> None:
    if timer is not None and timer.active():
        timer.cancel()
