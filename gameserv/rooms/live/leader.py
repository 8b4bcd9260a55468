"""The one writer of a room's journal. It runs the engine, the timeouts and the bots."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from twisted.logger import Logger

from gameserv.engine.contract.game import Context
from gameserv.engine.errors import Refusal, restarting, unavailable
from gameserv.engine.room.attendance import restarts_absence
from gameserv.engine.room.events import PlayerJoined
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.roster import Hold
from gameserv.engine.room.state import PLAYING, Change, RoomMeta
from gameserv.engine.room.transaction import Transaction
from gameserv.ops.timers import Timers
from gameserv.rooms.live import chat
from gameserv.rooms.live.absence import Absence
from gameserv.rooms.live.chat import Audience, ChatMessage, Signal
from gameserv.rooms.live.presence import HERE, Source, Who
from gameserv.rooms.live.room import Outcome, Reply, Room, game_error
from gameserv.rooms.live.services import Services
from gameserv.rooms.live.watchdog import GameTimeout
from gameserv.rooms.live.writes import WriteBuilder
from gameserv.rooms.upkeep.space import store_full
from gameserv.store.base import Write

_TIMEOUTS_IN_A_ROW = 50
_MOST_INTERRUPTIONS = 3
_STORE_RETRY_SECONDS = 1
_LEASE_RETRY_SECONDS = 0.25

_log = Logger()


class Replicas(Protocol):
    """The copies of a room on the other nodes of a cluster."""

    def may_write(self) -> bool:
        """Whether this node's lease on the room surely holds."""

    def proposed(self, operation: Operation, write: Write) -> Source:
        """An entry awaits its commit. Returns where the request came from."""

    def committed(self, change: Change) -> None: ...

    def rolled_back(self) -> None: ...

    def presence_of(self, player: Who) -> None: ...

    def stop(self) -> None: ...


class Leader:
    """Making one makes it the room's role."""

    def __init__(
        self, room: Room, services: Services, replicas: Replicas | None = None
    ) -> None:
        room.role = self
        self.replicas = replicas
        self._room = room
        self._services = services
        self._meter = services.journal.meter
        self._shift = room.time.offset - services.time.offset
        self._writes = WriteBuilder(room, services.clock, services.projections)
        self._absence = Absence(room, services.clock)
        self._bots = services.bots(room)
        self._retries = Timers(services.clock)
        self._stuck_at: float | None = None
        self._interruptions = 0
        self._presence_stale = False
        """Whether the game may have missed news of who is connected."""

    def resume(self) -> None:
        """Continue a stored room, whose connections a stopped server has lost."""
        room = self._room
        if not self._may_write():
            self._retries.later(_LEASE_RETRY_SECONDS, self.resume)
            return
        self._sync_presence()
        room.guarded(self._absence.resume)
        room.guarded(self._bots.stir)
        self._schedule()

    def propose(self, operation: Operation, reply: Reply) -> None:
        if self._room.head.due is not None:
            self._run_timeouts()
        self._run(operation, reply)

    def in_turn(self, action: Callable[[], None]) -> None:
        self._run_timeouts()
        self._room.queue(None, action)

    def say(
        self, player: int, text: str, audience: Audience, channel: str | None
    ) -> None:
        room = self._room
        self._run_timeouts()
        speaker = room.head.meta.players.get(player)
        if (
            speaker is not None
            and not speaker.muted
            and not (room.stopped or room.head.meta.closed)
            and self._may_write()
        ):
            id = room.last_chat_id = room.last_chat_id + 1
            message = ChatMessage(id, player, speaker.name, text, audience, channel)
            room.await_commit(None, partial(room.pass_on, message))
            write = Write(
                room.id, room.head.seq, None, statements=chat.add(room.id, message)
            )
            self._services.journal.append(write, self)

    def signal(self, signal: Signal) -> None:
        self._room.queue(None, partial(self._room.pass_on, signal))

    def changed(self, change: Change) -> None:
        if change.after.meta is not change.before.meta:
            before, after = change.before.meta, change.after.meta
            if (
                after.players is not before.players
                or after.host != before.host
                or after.stalling is not before.stalling
            ):
                self._absence.watch_all()
        if change.after.meta.terms.rated:
            self._absence.watch_stalling()
        self._bots.follow(change)

    def presence_changed(self, player: Who) -> None:
        if self.replicas is not None:
            self.replicas.presence_of(player)
        self._absence.notice(player)
        if player is None:
            self._bots.stir()

    def wake(self) -> None:
        self._run_timeouts()
        self._schedule()

    def stop(self) -> None:
        self._absence.stop()
        self._retries.stop()
        self._bots.stop()
        if self.replicas is not None:
            self.replicas.stop()

    # For the journal.

    def on_commit(self) -> None:
        if self.replicas is not None and (change := self._room.next_commit()):
            self.replicas.committed(change)
        self._room.commit()

    def roll_back(self) -> None:
        self._presence_stale = True
        if self.replicas is not None:
            self.replicas.rolled_back()
        self._room.roll_back()

    def failed(self) -> None:
        self._room.drain()
        self._resume_later(_STORE_RETRY_SECONDS)

    def _may_write(self) -> bool:
        return self.replicas is None or self.replicas.may_write()

    def _resume_later(self, seconds: float) -> None:
        if self._room.committed.seq >= 0:
            self._retries.later(seconds, self.resume)

    def _run(self, operation: Operation, reply: Reply) -> Outcome:
        room = self._room
        try:
            change = self._judge(operation)
            write = None
            if change.after is not change.before:
                write = self._writes.build(change)
        except Refusal as refusal:
            room.queue(refusal, reply)
            return refusal
        except BaseException as error:
            return self._fail(error, reply)
        if write is None:
            room.queue(change, reply)
            return change
        source: Source = HERE
        if self.replicas is not None:
            source = self.replicas.proposed(operation, write)
        room.await_commit(change, reply)
        self._services.journal.append(write, self)
        self._services.unsaved.add(room)
        if change.after.due is not None:
            self._schedule()
        if change.after.meta is not change.before.meta:
            self._count_arrivals(change, source)
            if restarts_absence(change):
                self._absence.watch_afresh()
        return change

    def _judge(self, operation: Operation) -> Change:
        room = self._room
        head = room.head
        meta = head.meta
        if meta.closed:
            raise Refusal("no_such_room", meta.closed)
        if room.stopped:
            raise room.why_closed() or restarting()
        if self.replicas is not None and not self.replicas.may_write():
            self._presence_stale = True
            self._resume_later(_LEASE_RETRY_SECONDS)
            raise unavailable()
        context = Context(
            room.time.now(),
            self._services.random,
            room.settings,
            meta.host,
            meta.standing,
            room.presence.attended,
            unix_time=room.clock.seconds(),
        )
        transaction = Transaction(
            room.rules, head, context, room.supplies, room.presence.connected
        )
        try:
            operation(transaction)
        finally:
            self._meter.commands[room.rules.name] += transaction.commands
        if transaction.meta is not meta and self._services.space.is_full:
            _refuse_new_match(meta, transaction.meta)
        return transaction.finish()

    def _fail(self, error: BaseException, reply: Reply) -> Refusal:
        room = self._room
        room.report(error)
        refusal = game_error()
        room.queue(refusal, reply)
        if isinstance(error, GameTimeout):
            self._interruptions += 1
            # What nobody asked for would come again by itself, after a restart too.
            if reply is _from_the_room or self._interruptions >= _MOST_INTERRUPTIONS:
                self._services.quarantine(room)
        return refusal

    def _run_timeouts(self) -> None:
        room = self._room
        for _ in range(_TIMEOUTS_IN_A_ROW):
            due = room.head.due
            if due is None or due == self._stuck_at or due > room.time.now():
                return
            if room.stopped or not self._may_write():
                return
            if self._presence_stale:  # or the vote of a lost connection would count
                self._sync_presence()
                continue
            outcome = self._run(Transaction.timeout, _from_the_room)
            if room.head.due == due:
                self._stuck_at = due
                if not (isinstance(outcome, Refusal) and outcome.code == "game_error"):
                    _log.error(
                        "The clock of room {room} stops: a timeout in {game} left its "
                        "deadline unmoved",
                        room=room.id,
                        game=room.rules.name,
                    )

    def _sync_presence(self) -> None:
        self._presence_stale = False
        self._run(self._absence.tidy, _from_the_room)

    def _schedule(self) -> None:
        room = self._room
        due = room.head.due
        if due is None or due == self._stuck_at or room.stopped:
            return
        if not self._services.journal.healthy:
            due = max(due, room.now() + _STORE_RETRY_SECONDS)
        elif not self._may_write():
            due = max(due, room.now() + _LEASE_RETRY_SECONDS)
        self._services.scheduler.book(room.id, due - self._shift)

    def _count_arrivals(self, change: Change, source: Source) -> None:
        """A player who joins is present from the first state that shows them."""
        for event in change.events:
            if isinstance(event, PlayerJoined) and event.player.hold is not Hold.BOT:
                by_request = event.player.hold is Hold.TOKEN
                self._room.presence.arrive(event.player.id, by_request, source)


def _refuse_new_match(before: RoomMeta, after: RoomMeta) -> None:
    """A player may still leave, even if the others then have a rematch."""
    begins = before.status is not PLAYING and after.status is PLAYING
    if begins and after.players.count >= before.players.count:
        raise store_full()


def _from_the_room(outcome: Outcome) -> None:
    """The reply to what the room does by itself."""
