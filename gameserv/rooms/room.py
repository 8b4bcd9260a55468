"""A live room: the one writer of its journal. Nothing leaves it uncommitted."""

import traceback
from collections import deque
from collections.abc import Callable
from random import Random
from typing import Any

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gameserv.bots.runner import Bots, Pace
from gameserv.engine import codec, records
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.engine.events import PlayerJoined, PlayerLeft
from gameserv.engine.game import Context
from gameserv.engine.listing import listing_of
from gameserv.engine.operations import Step
from gameserv.engine.roster import Hold, Player
from gameserv.engine.state import Change, Table
from gameserv.engine.transaction import Draft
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


@frozen
class Services:
    """What all the rooms of a server share."""

    clock: IReactorTime
    time: RoomClock
    scheduler: Scheduler
    journal: Journal
    random: Random
    bot_pace: Pace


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
        table: Table,
        unsnapshotted: int = 0,
    ) -> None:
        self.id = id
        self.rules = rules
        self.settings = settings
        self.table = table
        """What is committed: all that may be shown."""
        self.head = table
        """What will be, if the commits succeed: what commands are judged on."""
        self.presence = Presence(services.clock, self._presence_changed)
        self.password_seen = b""
        self.supplies: dict[Any, Any] = {}
        self._services = services
        self._meter = services.journal.meter
        self._meter.rooms[rules.name].add(self)
        self._absence = Absence(self, services.clock)
        self._retries = Timers(services.clock)
        self._bots = Bots(self, services.bot_pace, services.random)
        self._listeners: dict[Listener, None] = {}
        # In the order asked. The first, when there is one, waits for its commit.
        self._outbox: deque[tuple[Outcome | None, Callable[..., None]]] = deque()
        self._unsnapshotted = unsnapshotted
        self._slow_snapshot: snapshots.SlowSnapshot | None = None
        self._stuck_at: float | None = None
        self._faults: set[object] = set()
        self._stopped = False
        self._untidy = False

    def now(self) -> float:
        return self._services.time.now()

    def why_closed(self) -> Refusal | None:
        why = self.table.lobby.closed
        return _gone(why) if why else None

    def listen(self, listener: Listener) -> None:
        self._listeners[listener] = None
        if why := self.why_closed():
            self._services.clock.callLater(0, listener.closed, why)

    def unlisten(self, listener: Listener) -> None:
        self._listeners.pop(listener, None)

    def propose(self, step: Step, reply: Reply = ignore) -> None:
        """Make one entry of all that `step` does to a draft.

        `reply` gets the outcome once it is committed, in the order asked. A wire
        makes its steps with `steps.step`, since the room may be another node's.
        """
        if self.head.due is not None:
            self._run_timeouts()
        self._propose(step, reply)

    def ask(self, step: Step) -> Deferred[Change]:
        """`propose`, for a coroutine: it raises the refusal."""
        answer: Deferred[Change] = Deferred()

        def reply(outcome: Outcome) -> None:
            if isinstance(outcome, Refusal):
                answer.errback(outcome)
            else:
                answer.callback(outcome)

        self.propose(step, reply)
        return answer

    def insist(self, step: Step) -> None:
        """`propose` what nobody would ask for twice, until the store takes it."""

        def retry(outcome: Outcome) -> None:
            if isinstance(outcome, Refusal) and outcome.code == "unavailable":
                self._retries.later(_RETRY_SECONDS, lambda: self.insist(step), step)

        self.propose(step, retry)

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

    def committed(self) -> None:
        change, reply = self._outbox[0]
        assert isinstance(change, Change)
        self.table = change.after
        self._meter.moves.add(self.now() - change.after.at)
        listeners = list(self._listeners)
        self._guarded(reply, change)
        if why := change.after.lobby.closed:
            self.stop()
            for listener in listeners:
                self._guarded(listener.closed, _gone(why))
        else:
            for listener in listeners:
                self._guarded(listener.changed, change)
        if change.after.lobby is not change.before.lobby:
            self._follow_roster(change)
        self._bots.follow(change)
        # Removed only now, so that whatever those calls asked for waits its turn.
        self._outbox.popleft()
        if self._outbox:
            self._drain()

    def roll_back(self) -> None:
        self.head, self._untidy = self.table, True
        self.presence.forget_from(self.table.lobby.next_player)
        self._outbox = deque(
            (outcome and unavailable(), action) for outcome, action in self._outbox
        )

    def failed(self) -> None:
        self._drain()
        if self.table.seq >= 0 and not self._stopped:
            self._retries.later(_RETRY_SECONDS, self.resume)

    def _propose(self, step: Step, reply: Reply) -> Outcome:
        outcome: Outcome
        write = None
        try:
            if why := self.head.lobby.closed:
                raise _gone(why)
            if self._stopped:
                raise restarting()
            draft = Draft(self.rules, self.head, self._context(), self.supplies)
            try:
                step(draft)
            finally:
                self._meter.commands[self.rules.name] += draft.commands
            outcome = draft.finish()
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
        if outcome.after.lobby.players is not outcome.before.lobby.players:
            self._greet(outcome)
        return outcome

    def _tell_all(self, player: int, text: str) -> None:
        if player in (players := self.table.lobby.players):
            for listener in list(self._listeners):
                self._guarded(listener.said, players[player], text)

    def _context(self) -> Context:
        lobby = self.head.lobby
        return Context(
            self._services.time.now(),
            self._services.random,
            self.settings,
            lobby.host,
            lobby.standing,
            self.presence.attended,
        )

    def _write(self, change: Change) -> Write:
        before, after = change.before, change.after
        write = Write(self.id, after.seq, records.write_entry(self.rules, change))
        lobby = after.lobby
        relisted = lobby is not before.lobby and (
            lobby.listed or lobby.closed or lobby.status is not before.lobby.status
        )
        # A room may be woken early, so a deadline that only moves on is not stored.
        redue = after.due != before.due and (
            after.due is None or before.due is None or after.due < before.due
        )
        if relisted or redue or after.seq == 0:
            listing = None
            if after.lobby.in_list:
                listing = codec.encode(listing_of(self.id, self.rules, after.lobby))
            status = CLOSED if lobby.closed else lobby.status.value
            write.row = RoomRow(self.rules.name, listing, after.due, status)
        self._unsnapshotted += 1
        if self._unsnapshotted >= SNAPSHOT_EVERY:
            self._add_snapshot(write, after)
        return write

    def _add_snapshot(self, write: Write, after: Table) -> None:
        crowd, slow = after.lobby.players.count, self._slow_snapshot
        # A crowd's snapshot is large, so it comes rarely enough to cost each vote
        # the same.
        if self._unsnapshotted < 4 * crowd:
            return
        if crowd <= snapshots.SLICE:
            write.snapshot = records.write_snapshot(self.rules, after)
        # One of an earlier match might be of a past that is trimmed away.
        elif slow is not None and slow.table.lobby.match == after.lobby.match:
            write.snapshot, write.snapshot_age = slow.body, after.seq - slow.table.seq
        elif self.table.lobby.match == after.lobby.match:
            clock = self._services.clock
            self._slow_snapshot = snapshots.SlowSnapshot(self.rules, self.table, clock)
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
            outcome = self._propose(Draft.timeout, ignore)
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
        if player in self.table.lobby.players:
            for listener in list(self._listeners):
                self._guarded(listener.presence_changed)
