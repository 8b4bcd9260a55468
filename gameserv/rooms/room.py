"""A live room: the one writer of its journal. Nothing leaves it uncommitted."""

import traceback
from collections import deque
from collections.abc import Callable
from random import Random
from typing import Any, Protocol

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.engine import codec, records
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.events import PlayerJoined, PlayerLeft
from gameserv.engine.game import Context
from gameserv.engine.listing import listing_of
from gameserv.engine.operations import Operation
from gameserv.engine.roster import Hold, Player
from gameserv.engine.state import Change, RoomState
from gameserv.engine.transaction import Transaction
from gameserv.rooms import snapshots
from gameserv.rooms.absence import Absence
from gameserv.rooms.clock import RoomClock, Scheduler
from gameserv.rooms.presence import Presence
from gameserv.rooms.timers import Timers
from gameserv.store.base import CLOSED, RoomRow, Write
from gameserv.store.journal import Journal, restarting, unavailable

Outcome = Change | Refusal
Reply = Callable[[Outcome], None]

SNAPSHOT_EVERY = 200
_TIMEOUTS_IN_A_ROW = 50
_RETRY_SECONDS = 1

_log = Logger()


class RoomBots(Protocol):
    """Plays the seats that a room's roster gives to bots."""

    def follow(self, change: Change) -> None:
        """An entry is committed."""

    def stir(self) -> None:
        """The room was loaded, or somebody has come to it or left it."""

    def stop(self) -> None: ...


class NoBots:
    """For a command that opens a store's rooms without serving them."""

    def __init__(self, room: "Room") -> None:
        pass

    def follow(self, change: Change) -> None:
        pass

    def stir(self) -> None:
        pass

    def stop(self) -> None:
        pass


@frozen
class Services:
    """What all the rooms of a server share."""

    clock: IReactorTime
    time: RoomClock
    scheduler: Scheduler
    journal: Journal
    random: Random
    bots: Callable[["Room"], RoomBots]


class Listener:
    """Hears a room. A crowd shares one, which then wakes only whom it must."""

    def changed(self, change: Change) -> None:
        """An entry is committed, and whoever asked for it has had his reply."""

    def presence_changed(self) -> None:
        """A player connected or dropped."""

    def said(self, player: Player, text: str) -> None:
        """A line of chat."""

    def closed(self, why: Refusal) -> None:
        """The room is no more. Called in place of `changed`, and last."""


def ignore(outcome: Outcome) -> None:
    """The reply that nobody waits for."""


def _gone(why: str) -> Refusal:
    return Refusal("no_such_room", why)


class Room:
    def __init__(
        self,
        id: str,
        rules: Rulebook,
        settings: Any,
        services: Services,
        room_state: RoomState,
        unsnapshotted: int = 0,
    ) -> None:
        self.id = id
        self.rules = rules
        self.settings = settings
        self.committed = room_state
        """What is committed: all that may be shown."""
        self.head = room_state
        """What will be, if the commits succeed: what commands are judged on."""
        self.presence = Presence(services.clock, self._presence_changed)
        self.password_seen = b""
        self.supplies: dict[Any, Any] = {}
        self._services = services
        self._meter = services.journal.meter
        self._meter.rooms[rules.name].add(self)
        self._absence = Absence(self, services.clock)
        self._retries = Timers(services.clock)
        self._bots = services.bots(self)
        self._listeners: dict[Listener, None] = {}
        # In the order asked. The first, when there is one, waits for its commit.
        self._outbox: deque[tuple[Outcome | None, Callable[..., None]]] = deque()
        self._unsnapshotted = unsnapshotted
        self._slow_snapshot: snapshots.SlowSnapshot | None = None
        self._stuck_at: float | None = None
        self._faults: set[object] = set()
        self._stopped = False
        self._untidy = False

    @property
    def attended(self) -> bool:
        return self.presence.attended

    def now(self) -> float:
        return self._services.time.now()

    def why_closed(self) -> Refusal | None:
        why = self.committed.meta.closed
        return _gone(why) if why else None

    def listen(self, listener: Listener) -> None:
        self._listeners[listener] = None
        if why := self.why_closed():
            self._services.clock.callLater(0, listener.closed, why)

    def unlisten(self, listener: Listener) -> None:
        self._listeners.pop(listener, None)

    def propose(self, operation: Operation, reply: Reply = ignore) -> None:
        """Make one entry of all that `step` does to a draft.

        `reply` gets the outcome once it is committed, in the order asked. A wire
        makes its steps with `steps.step`, since the room may be another node's.
        """
        if self.head.due is not None:
            self._run_timeouts()
        self._propose(operation, reply)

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
        """`propose` what nobody would ask for twice, until the store takes it."""

        def retry(outcome: Outcome) -> None:
            if isinstance(outcome, Refusal) and outcome.code == "unavailable":
                self._retries.later(
                    _RETRY_SECONDS, lambda: self.insist(operation), operation
                )

        self.propose(operation, retry)

    def in_turn(self, action: Callable[[], None]) -> None:
        """Do this after all that was asked before, and any due timeout, is answered."""
        self._run_timeouts()
        self._queue(None, action)

    def settled(self) -> Deferred[None]:
        """`in_turn`, for a coroutine."""
        turn: Deferred[None] = Deferred()
        self.in_turn(lambda: turn.callback(None))
        return turn

    def say(self, player: int, text: str) -> None:
        self.in_turn(lambda: self._tell_all(player, text))

    def resume(self) -> None:
        """Take up a stored room: tidy away what a stopped server left behind."""
        self._tidy()
        self._absence.resume()
        self._bots.stir()
        self._book()

    def wake(self) -> None:
        self._run_timeouts()
        self._book()

    def stop(self) -> None:
        """The server is going down. Its connections closing is no news to store."""
        self._stopped = True
        self.presence.stop()
        self._absence.stop()
        self._retries.stop()
        self._bots.stop()

    def report(self, error: BaseException) -> None:
        """Log a fault in this room's game or wires, once for each place."""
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

    def on_commit(self) -> None:
        change, reply = self._outbox[0]
        assert isinstance(change, Change)
        self.committed = change.after
        self._meter.moves.add(self.now() - change.after.at)
        listeners = list(self._listeners)
        self._guarded(reply, change)
        if why := change.after.meta.closed:
            self.stop()
            for listener in listeners:
                self._guarded(listener.closed, _gone(why))
        else:
            for listener in listeners:
                self._guarded(listener.changed, change)
        if change.after.meta is not change.before.meta:
            self._follow_roster(change)
        self._bots.follow(change)
        # Removed only now, so that whatever those calls asked for waits its turn.
        self._outbox.popleft()
        if self._outbox:
            self._drain()

    def roll_back(self) -> None:
        self.head, self._untidy = self.committed, True
        self.presence.forget_from(self.committed.meta.next_player)
        self._outbox = deque(
            (outcome and unavailable(), action) for outcome, action in self._outbox
        )

    def failed(self) -> None:
        self._drain()
        if self.committed.seq >= 0 and not self._stopped:
            self._retries.later(_RETRY_SECONDS, self.resume)

    def _propose(self, operation: Operation, reply: Reply) -> Outcome:
        outcome: Outcome
        write = None
        try:
            if why := self.head.meta.closed:
                raise _gone(why)
            if self._stopped:
                raise restarting()
            transaction = Transaction(
                self.rules, self.head, self._context(), self.supplies
            )
            try:
                operation(transaction)
            finally:
                self._meter.commands[self.rules.name] += transaction.commands
            outcome = transaction.finish()
            if outcome.after is not outcome.before:
                write = self._write(outcome)
        except Refusal as refusal:
            outcome = refusal
        except Exception as error:
            self.report(error)
            outcome = Refusal("game_error", "The game failed on that; nothing changed.")
        if write is None or isinstance(outcome, Refusal):
            self._queue(outcome, reply)
            return outcome
        self.head = outcome.after
        self._outbox.append((outcome, reply))
        self._services.journal.append(write, self)
        if self.head.due is not None:
            self._book()
        if outcome.after.meta.players is not outcome.before.meta.players:
            self._greet(outcome)
        return outcome

    def _tell_all(self, player: int, text: str) -> None:
        if player in (players := self.committed.meta.players):
            for listener in list(self._listeners):
                self._guarded(listener.said, players[player], text)

    def _context(self) -> Context:
        meta = self.head.meta
        return Context(
            self._services.time.now(),
            self._services.random,
            self.settings,
            meta.host,
            meta.standing,
            self.presence.attended,
        )

    def _write(self, change: Change) -> Write:
        before, after = change.before, change.after
        write = Write(self.id, after.seq, records.write_entry(self.rules, change))
        meta = after.meta
        relisted = meta is not before.meta and (
            meta.listed or meta.closed or meta.status is not before.meta.status
        )
        # A room may be woken early, so a deadline that only moves on is not stored.
        redue = after.due != before.due and (
            after.due is None or before.due is None or after.due < before.due
        )
        if relisted or redue or after.seq == 0:
            listing = None
            if after.meta.in_list:
                listing = codec.encode(listing_of(self.id, self.rules, after.meta))
            status = CLOSED if meta.closed else meta.status.value
            write.row = RoomRow(self.rules.name, listing, after.due, status)
        self._unsnapshotted += 1
        if self._unsnapshotted >= SNAPSHOT_EVERY:
            self._add_snapshot(write, after)
        return write

    def _add_snapshot(self, write: Write, after: RoomState) -> None:
        crowd, slow = after.meta.players.count, self._slow_snapshot
        # A crowd's snapshot is large, so it comes rarely enough to cost each vote
        # the same.
        if self._unsnapshotted < 4 * crowd:
            return
        if crowd <= snapshots.SLICE:
            write.snapshot = records.write_snapshot(self.rules, after)
        # One of an earlier match might be of a past that is trimmed away.
        elif slow is not None and slow.room_state.meta.match == after.meta.match:
            write.snapshot, write.snapshot_age = (
                slow.body,
                after.seq - slow.room_state.seq,
            )
        elif self.committed.meta.match == after.meta.match:
            clock = self._services.clock
            self._slow_snapshot = snapshots.SlowSnapshot(
                self.rules, self.committed, clock
            )
        if write.snapshot is not None:
            self._unsnapshotted, self._slow_snapshot = write.snapshot_age, None

    def _queue(self, outcome: Outcome | None, action: Callable[..., None]) -> None:
        self._outbox.append((outcome, action))
        if len(self._outbox) == 1:
            self._drain()

    def _drain(self) -> None:
        while self._outbox:
            outcome, action = self._outbox[0]
            if outcome is None:
                self._guarded(action)
            elif isinstance(outcome, Refusal):
                self._meter.refused(self.rules.name, outcome.code)
                self._guarded(action, outcome)
            elif outcome.after is outcome.before:
                self._guarded(action, outcome)
            else:
                return
            self._outbox.popleft()

    def _guarded(self, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except Exception as error:
            self.report(error)

    def _run_timeouts(self) -> None:
        for _ in range(_TIMEOUTS_IN_A_ROW):
            due = self.head.due
            if (
                due is None
                or due == self._stuck_at
                or self._stopped
                or due > self.now()
            ):
                return
            if self._untidy:  # or a vote whose drop the store lost would still count
                self._tidy()
                continue
            outcome = self._propose(Transaction.timeout, ignore)
            if self.head.due == due:
                self._stuck_at = due
                if not (isinstance(outcome, Refusal) and outcome.code == "game_error"):
                    _log.error(
                        "The clock of room {room} stops: a timeout in {game} left its "
                        "deadline unmoved",
                        room=self.id,
                        game=self.rules.name,
                    )

    def _tidy(self) -> None:
        self._untidy = False
        self._propose(self._absence.tidy, ignore)

    def _book(self) -> None:
        due = self.head.due
        if due is not None and due != self._stuck_at and not self._stopped:
            if not self._services.journal.healthy:
                due = max(due, self.now() + _RETRY_SECONDS)
            self._schedule(due)

    def _schedule(self, due: float) -> None:
        self._services.scheduler.book(self.id, due)

    def _greet(self, change: Change) -> None:
        """Whoever joins is present, from the first state that shows him."""
        for event in change.events:
            if isinstance(event, PlayerJoined) and event.player.hold is not Hold.BOT:
                self.presence.arrive(event.player.id, event.player.hold is Hold.TOKEN)

    def _follow_roster(self, change: Change) -> None:
        for event in change.events:
            if isinstance(event, PlayerLeft):
                self.presence.forget(event.player)
        self._absence.watch_host()

    def _presence_changed(self, player: int | None) -> None:
        if self._stopped:
            return
        self._absence.notice(player)
        if player is None:
            self._bots.stir()
        if player in self.committed.meta.players:
            for listener in list(self._listeners):
                self._guarded(listener.presence_changed)
