"""Who watches a room through the native API, and when each is shown a new state."""

from collections.abc import Collection, Iterable
from typing import Any, Protocol

from twisted.internet.interfaces import IDelayedCall

from gameserv.api.messages import Said
from gameserv.api.state_encoder import StateEncoder
from gameserv.engine.contract.game import Private
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room.events import ROSTER_EVENTS, Anonymised, DeviceChanged
from gameserv.engine.room.state import Change
from gameserv.net.websocket.fanout import SLICE, Fanout
from gameserv.net.websocket.protocol import RESTART, Socket, frame
from gameserv.rooms.live.chat import ChatMessage, Signal
from gameserv.rooms.live.room import Room
from gameserv.rooms.live.subscribers import Subscribers

CROWD = 50
"""With more players or watchers than this, states are merged."""
STATE_SECONDS = 1 / 20
ROSTER_SECONDS = 1
ROSTER_STATES = 1000
"""The most states a second that changes of players cause, so joining stays cheap."""


class Watcher(Protocol):
    def show(self, encoder: StateEncoder) -> None: ...

    def dismiss(self, why: Refusal) -> None: ...

    def check_access(self) -> None:
        """Raise `Refusal` if its token no longer works."""


class NativeSubscribers(Subscribers[Watcher]):
    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._clock = room.clock
        self._encoder: StateEncoder | None = None
        self._all_behind = False
        self._behind: set[int] = set()
        self._shown_at = -STATE_SECONDS
        self._state_timer: IDelayedCall | None = None
        self._roster_timer: IDelayedCall | None = None
        self._fanout: Fanout[Watcher] | None = None

    def remove(self, subscriber: Watcher) -> None:
        super().remove(subscriber)
        if not self.players:
            _cancel(self._state_timer)
            _cancel(self._roster_timer)

    def merges(self, change: Change) -> bool:
        """Whether the state for this change may come later, merged with others."""
        return (
            len(self.players) > CROWD
            or change.after.meta.players.count > CROWD
            or change.streamed
        )

    def encoder(self) -> StateEncoder:
        """The room as it is now."""
        encoder = self._encoder = StateEncoder(self.room, None, self._encoder)
        return encoder

    def changed(self, change: Change) -> None:
        merges = self.merges(change)
        if change.after.meta is not change.before.meta:
            self._dismiss_outsiders(change)
            self._tell_of_erasures(change)
        if not merges:
            if self._state_timer is not None:
                self._all_behind = False
                self._behind.clear()
            self._show(self.players)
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

    def presence_changed(self) -> None:
        if self._is_crowd():
            self._roster_changed()
        else:
            self._show(self.players)

    def moved(self) -> None:
        for watcher in self:
            if isinstance(watcher, Socket):
                watcher.close(RESTART, "The room has moved; connect again.")

    def said(self, message: ChatMessage) -> None:
        self._pass_on(message, {"type": "chat", **codec.fields_of(Said.of(message))})

    def signalled(self, signal: Signal) -> None:
        fields = {"type": "signal", "player": signal.player, "signal": signal.body}
        self._pass_on(signal, fields)

    def _pass_on(self, message: ChatMessage | Signal, fields: dict[str, Any]) -> None:
        # A long poll gets only states.
        sockets = [e for e in self.audience_of(message) if isinstance(e, Socket)]
        self.broadcast(frame(codec.encode(fields)), sockets)

    def _is_crowd(self) -> bool:
        return (
            len(self.players) > CROWD or self.room.committed.meta.players.count > CROWD
        )

    def _dismiss_outsiders(self, change: Change) -> None:
        self.dismiss_leavers(change)
        for event in change.events:
            if isinstance(event, DeviceChanged) and not event.token_hash:
                for watcher in self.of_player(event.player):
                    try:
                        watcher.check_access()
                    except Refusal as refusal:
                        watcher.dismiss(refusal)
        password = change.after.meta.password_hash
        if password and password != change.before.meta.password_hash:
            why = Refusal("wrong_password", "This room has a new password.")
            for spectator in self.of_player(None):
                spectator.dismiss(why)

    def _tell_of_erasures(self, change: Change) -> None:
        for event in change.events:
            if isinstance(event, Anonymised):
                message = codec.encode({"type": "erased", "player": event.player})
                sockets = [each for each in self if isinstance(each, Socket)]
                self.broadcast(frame(message), sockets)

    def _roster_changed(self) -> None:
        def tell_all() -> None:
            self._roster_timer, self._all_behind = None, True
            self._catch_up_soon()

        if self._roster_timer is None:
            wait = max(ROSTER_SECONDS, len(self.players) / ROSTER_STATES)
            self._roster_timer = self._clock.callLater(wait, tell_all)

    def _catch_up_soon(self) -> None:
        if (
            self._state_timer is None
            and self.players
            and (self._all_behind or self._behind)
        ):
            wait = max(self._shown_at + STATE_SECONDS - self._clock.seconds(), 0)
            self._state_timer = self._clock.callLater(wait, self._catch_up)

    def _catch_up(self) -> None:
        watchers: Collection[Watcher] = self.players
        if self._all_behind:
            _cancel(self._roster_timer)
            self._roster_timer = None
        else:
            watchers = [w for p in self._behind for w in self.of_player(p)]
        self._state_timer, self._all_behind, self._behind = None, False, set()
        if len(watchers) > SLICE:
            self._fanout = self._fanout or Fanout(self._clock, self._show_slice)
            self._fanout.add(watchers)
        else:
            self._show(watchers)
        self._shown_at = self._clock.seconds()

    def _show_slice(self, watchers: list[Watcher]) -> None:
        # Each slice sees the room as it is by then, so no state follows a newer one.
        self._show([watcher for watcher in watchers if watcher in self.players])

    def _show(self, watchers: Iterable[Watcher]) -> None:
        encoder = self.encoder()
        for watcher in list(watchers):
            watcher.show(encoder)


def _cancel(timer: IDelayedCall | None) -> None:
    if timer is not None and timer.active():
        timer.cancel()
