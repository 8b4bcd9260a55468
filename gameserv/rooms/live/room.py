"""A live room: its state, who is connected, and the order in which it answers."""

import traceback
from collections import deque
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal, unavailable
from gameserv.engine.room.attendance import restarts_absence
from gameserv.engine.room.events import PlayerLeft
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.state import Change, RoomState
from gameserv.ops.metrics import Meter
from gameserv.ops.settings import Settings
from gameserv.ops.shares import Share
from gameserv.ops.timers import Timers
from gameserv.rooms.live.chat import Audience, ChatMessage, Signal
from gameserv.rooms.live.clock import RoomClock
from gameserv.rooms.live.log import RoomLog
from gameserv.rooms.live.presence import HERE, Presence, Who

Outcome = Change | Refusal
Reply = Callable[[Outcome], None]

_RETRY_SECONDS = 1

_log = Logger()


class Listener:
    """Follows a room. Many connections share one listener."""

    def changed(self, change: Change) -> None:
        """An entry is committed, and whoever asked for it has had the reply."""

    def presence_changed(self) -> None:
        """A player connected or disconnected."""

    def said(self, message: ChatMessage) -> None:
        """A line of chat is stored."""

    def signalled(self, signal: Signal) -> None:
        """A player sent a signal."""

    def moved(self) -> None:
        """Another node leads the room now, and a client that reconnects goes there."""

    def closed(self, why: Refusal) -> None:
        """The room has ended. Called in place of `changed`, and last."""


class Role(Protocol):
    """Decides for a room: its leader, or in a cluster a follower of another node's."""

    def propose(self, operation: Operation, reply: Reply) -> None: ...

    def in_turn(self, action: Callable[[], None]) -> None: ...

    def say(
        self, player: int, text: str, audience: Audience, channel: str | None
    ) -> None: ...

    def signal(self, signal: Signal) -> None: ...

    def changed(self, change: Change) -> None:
        """An entry is committed, and the listeners have seen it."""

    def presence_changed(self, player: Who) -> None: ...

    def wake(self) -> None:
        """The room's deadline may have come."""

    def stop(self) -> None: ...


@frozen
class Environment:
    """What a room needs of its server, whatever its role."""

    settings: Settings
    clock: IReactorTime
    time: RoomClock
    meter: Meter
    match_changes: Callable[["Room"], Coroutine[Any, Any, Sequence[Change]]]


def game_error() -> Refusal:
    return Refusal("game_error", "The game failed on that. Nothing changed.")


def ignore(outcome: Outcome) -> None:
    """The reply that nobody waits for."""


class Room:
    """It stays the same object when its role changes, so connections outlast that."""

    role: Role

    def __init__(
        self,
        id: str,
        rules: Rulebook,
        room_state: RoomState,
        environment: Environment,
    ) -> None:
        server_settings, clock = environment.settings, environment.clock
        self.id = id
        self.rules = rules
        self.server_settings = server_settings
        self.settings = server_settings.games.get(rules.name, rules.default_settings)
        """The game's own section of the settings."""
        self.committed = room_state
        """What is stored. Only this may be shown."""
        self.head = room_state
        """What will be stored if the commits succeed. Commands are judged on this."""
        self.time = environment.time
        self.presence = Presence(
            clock,
            self._presence_changed,
            server_settings.absence.seconds,
            environment.meter,
        )
        self.number: int | None = None
        """The store's number, where a cluster must tell two rooms of one id apart."""
        self.snapshot_seq = room_state.seq
        self.last_chat_id = 0
        self.password_seen = b""
        self.supplies: dict[Any, Any] = {}
        """What the game's `prepare` made, by the options that it was given."""
        self.subscribers: dict[type, Any] = {}
        """The room's sets of connections, one for each kind of wire."""
        self.unviewable_match: int | None = None
        """A match in which the game's `view` had to be interrupted."""
        self._log: RoomLog | None = None
        self.stopped = False
        self.clock = clock
        self._environment = environment
        self._meter = environment.meter
        self._meter.rooms[rules.name].add(self)
        self._retries = Timers(clock)
        self._listeners: dict[Listener, None] = {}
        # Replies in the order asked, each with whether it waits for a commit.
        self._outbox: deque[tuple[bool, Outcome | None, Callable[..., None]]] = deque()
        self._faults: set[object] = set()
        self._ended: Refusal | None = None

    @property
    def attended(self) -> bool:
        return self.presence.attended

    @property
    def payer(self) -> Share | None:
        """Whose share its bots use: that of whoever came last."""
        return self.presence.last_share

    @property
    def is_idle(self) -> bool:
        """Whether it could be unloaded with nobody noticing."""
        return not (self.subscribers or self._outbox or self.presence.connections(HERE))

    @property
    def is_quiet(self) -> bool:
        """Whether nothing awaits a commit."""
        return not self._outbox

    def now(self) -> float:
        return self.time.now()

    def log(self) -> RoomLog:
        """The game's log, which is kept from the first call on."""
        if self._log is None:
            self._log = RoomLog(self.rules.game, self.committed, self.report)
        return self._log

    def why_closed(self) -> Refusal | None:
        why = self.committed.meta.closed
        return Refusal("no_such_room", why, closed=True) if why else self._ended

    def listen(self, listener: Listener) -> None:
        self._listeners[listener] = None
        if why := self.why_closed():
            self.clock.callLater(0, listener.closed, why)

    def unlisten(self, listener: Listener) -> None:
        self._listeners.pop(listener, None)

    def propose(self, operation: Operation, reply: Reply = ignore) -> None:
        """Make one journal entry of all that `operation` does.

        `reply` gets the outcome once it is committed, in the order asked. A wire must
        use named operations, since another node may lead the room.
        """
        self.role.propose(operation, reply)

    def ask(self, operation: Operation) -> Deferred[Change]:
        """`propose`, for a coroutine: it raises the refusal."""
        answer: Deferred[Change] = Deferred()

        def reply(outcome: Outcome) -> None:
            if isinstance(outcome, Refusal):
                answer.errback(outcome)
            else:
                answer.callback(outcome)

        self.propose(operation, reply)
        return answer

    def insist(self, operation: Operation) -> None:
        """`propose`, and repeat it for as long as the store is unavailable."""

        def retry(outcome: Outcome) -> None:
            if isinstance(outcome, Refusal) and outcome.code == "unavailable":
                self._retries.later(
                    _RETRY_SECONDS, lambda: self.insist(operation), operation
                )

        self.propose(operation, retry)

    def in_turn(self, action: Callable[[], None]) -> None:
        """Run `action` once all earlier requests, and any due timeout, are answered."""
        self.role.in_turn(action)

    def settled(self) -> Deferred[None]:
        """`in_turn`, for a coroutine."""
        turn: Deferred[None] = Deferred()
        self.in_turn(lambda: turn.callback(None))
        return turn

    def say(
        self,
        player: int,
        text: str,
        audience: Audience = None,
        channel: str | None = None,
    ) -> None:
        """Store a line of chat, and then pass it to the listeners."""
        self.role.say(player, text, audience, channel)

    def signal(self, signal: Signal) -> None:
        """Pass a message to the listeners without storing it."""
        self.role.signal(signal)

    def match_changes(self) -> Deferred[Sequence[Change]]:
        """The latest match's entries, read back from the journal."""
        return Deferred.fromCoroutine(self._environment.match_changes(self))

    def stop(self) -> None:
        """The server is stopping, so connections that close are no news to store."""
        self.stopped = True
        self.presence.stop()
        self._retries.stop()
        self.role.stop()

    def report(self, error: BaseException) -> None:
        """Log a fault in this room's game or wires, once for each place in the code."""
        self._meter.faults[self.rules.name] += 1
        frames = traceback.extract_tb(error.__traceback__)[-1:]
        place = (type(error), *((frame.filename, frame.lineno) for frame in frames))
        if place not in self._faults:
            self._faults.add(place)
            _log.failure(
                "A fault in {game}, in room {room}",
                Failure(error),
                game=self.rules.name,
                room=self.id,
            )

    @contextmanager
    def calling_game(self) -> Iterator[None]:
        """Around a call to the game's code. Its fault is logged, and is a refusal."""
        try:
            yield
        except Refusal:
            raise
        except BaseException as error:
            self.report(error)
            raise game_error() from None

    # The rest is for the room's role.

    def guarded(self, action: Callable[..., object], *arguments: object) -> None:
        """Run a callback, whose failure must harm nobody else."""
        try:
            action(*arguments)
        except BaseException as error:
            self.report(error)

    def set_time(self, now: float) -> None:
        self.time = RoomClock(self.clock, max(now, self.committed.at))

    def ask_to_reconnect(self) -> None:
        self._tell_listeners(lambda listener: listener.moved())

    def pass_on(self, message: ChatMessage | Signal) -> None:
        if isinstance(message, Signal):
            self._tell_listeners(lambda listener: listener.signalled(message))
        else:
            self._tell_listeners(lambda listener: listener.said(message))

    def _tell_listeners(self, tell: Callable[[Listener], None]) -> None:
        for listener in list(self._listeners):
            self.guarded(tell, listener)

    def queue(self, outcome: Outcome | None, action: Callable[..., None]) -> None:
        """Run `action`, with any `outcome`, after all that is queued already."""
        self._outbox.append((False, outcome, action))
        if len(self._outbox) == 1:
            self.drain()

    def await_commit(self, change: Change | None, action: Callable[..., None]) -> None:
        """Queue `action` for a write: an entry's `change`, or with None a chat line."""
        if change is not None:
            self.head = change.after
            if change.after.meta is not change.before.meta and restarts_absence(change):
                for player in change.after.meta.players.first():
                    self.presence.note_absence(player.id, 0)
        self._outbox.append((True, change, action))

    def next_commit(self) -> Change | None:
        """The change of the oldest awaited write, if that is an entry."""
        change = self._outbox[0][1]
        return change if isinstance(change, Change) else None

    def commit(self) -> None:
        """The oldest awaited write is stored."""
        _, change, action = self._outbox[0]
        if isinstance(change, Change):
            self._show(change, action)
        else:
            self.guarded(action)
        # Removed only now, so that whatever those calls asked for waits its turn.
        self._outbox.popleft()
        if self._outbox:
            self.drain()

    def roll_back(self) -> None:
        """No awaited write will be stored. `drain` then sends the refusals."""
        self.head = self.committed
        self.presence.forget_from(self.committed.meta.next_player)
        self._outbox = deque(
            (False, outcome and unavailable(), action)
            for waits, outcome, action in self._outbox
            if outcome or not waits
        )

    def drain(self) -> None:
        while self._outbox:
            waits, outcome, action = self._outbox[0]
            if waits:
                return
            if outcome is None:
                self.guarded(action)
            else:
                if isinstance(outcome, Refusal):
                    self._meter.refused(self.rules.name, outcome.code)
                self.guarded(action, outcome)
            self._outbox.popleft()

    def end(self, why: Refusal) -> None:
        """Disconnect everybody. Whoever comes back gets the room from the store."""
        if self._ended is None:
            self._ended = why
            self.stop()
            self._tell_listeners(lambda listener: listener.closed(why))

    def _show(self, change: Change, reply: Reply) -> None:
        after = self.committed = change.after
        self._meter.moves.add(self.time.now() - after.at)
        if self._log is not None:
            self._log.add(change)
        self.guarded(reply, change)
        if after.meta.closed:
            self.end(Refusal("no_such_room", after.meta.closed, closed=True))
            return
        # Whoever subscribed on their join's reply sees the join. An opening is no news.
        for listener in list(self._listeners) if after.seq else ():
            self.guarded(listener.changed, change)
        if after.meta is not change.before.meta:
            for event in change.events:
                if isinstance(event, PlayerLeft):
                    self.presence.forget(event.player)
        self.guarded(self.role.changed, change)

    def _presence_changed(self, player: Who) -> None:
        if not self.stopped:
            self.guarded(self.role.presence_changed, player)
            if player in self.committed.meta.players:
                self._tell_listeners(lambda listener: listener.presence_changed())
