"""The role of a room that another node leads: subscribing, and finding a new leader.

With each new subscription, the journal says what became of the requests that were on
their way. Only the rest are sent again, so each is done at most once.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gameserv.cluster import messages as m
from gameserv.cluster.cluster import Cluster
from gameserv.cluster.followers import followers_of, lead
from gameserv.cluster.inbox import Inbox, Work, in_background
from gameserv.cluster.operations import write_operation
from gameserv.cluster.replica import Replica, no_leader
from gameserv.engine.encoding import codec, records
from gameserv.engine.errors import Refusal
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.state import Change
from gameserv.ops.shares import Share, payer
from gameserv.rooms.live import chat
from gameserv.rooms.live.chat import Audience, ChatMessage, Signal
from gameserv.rooms.live.presence import HERE, Who
from gameserv.rooms.live.room import Outcome, Reply, Room

_RETRY_SECONDS = 0.25
_PATIENCE_LEASES = 2
"""How long a request waits for a silent leader: enough for another to take over."""
_PAGE = 500
_MOST_REQUESTS = 100_000
_MOST_UNSENT_CHAT = 100
# What an address is charged for an entry that another node judges and stores.
_ENTRY_BYTES, _ENTRY_SECONDS = 200, 0.0001

_CLOSED = "This room has been closed."

_numbers = count(1)
_log = Logger()


def follow(room: Room, cluster: Cluster) -> "Follower":
    """Another node leads the room, or will. No commit may be on its way."""
    if isinstance(room.role, Follower):
        return room.role
    if followers := followers_of(room):
        room.unlisten(followers)
    room.role.stop()
    return Follower(room, cluster)


def _paid(share: Share, reply: Reply, outcome: Outcome) -> None:
    share.answered(_ENTRY_SECONDS)
    reply(outcome)


class Follower:
    """Making one makes it the room's role."""

    def __init__(self, room: Room, cluster: Cluster) -> None:
        room.role = self
        self.leader: int | None = None
        self._subscription = 0
        """Changes whenever the work in progress must be given up."""
        self._room = room
        self._cluster = cluster
        self._node = cluster.node
        self._replica = Replica(room, self.send)
        self._requests = self._replica.requests
        self._inbox = Inbox()
        self._refreshing: dict[int, Deferred[None]] = {}
        self._unsent_chat: deque[m.Say] = deque(maxlen=_MOST_UNSENT_CHAT)
        self._confirmed = False
        self._over = False

    def subscribe(self, leader: int) -> None:
        self._reset()
        if self._node.links.is_gone(leader):
            self.find_leader()
            return
        self.leader, room = leader, self._room
        self._cluster.subscriptions[room.id] = leader, self._subscription
        self.send(m.Subscribe(room.number, [*room.presence.connections(HERE).items()]))

    def find_leader(self) -> None:
        """Ask the store who leads the room, which may make this node the leader."""
        self._reset()
        in_background(self._insist(self._find_leader))

    def take_over(self) -> None:
        """The store names this node as the leader, which this role may not know yet."""
        if self.leader is not None:
            self.find_leader()

    def send(self, message: m.Message) -> None:
        if self.leader is not None:
            self._cluster.send(self.leader, self._room.id, self._subscription, message)

    def handle(self, envelope: m.Envelope) -> None:
        self._inbox.put(self._handle, envelope)

    async def refresh(self) -> None:
        """Return once this copy has all that the leader has answered; or refuse."""
        if self._over:
            return
        number, fresh = next(_numbers), Deferred[None]()
        self._refreshing[number] = fresh
        if self._confirmed:
            self.send(m.Refresh(number))
        patience = _PATIENCE_LEASES * self._node.seconds
        timer = self._node.clock.callLater(patience, fresh.errback, no_leader())
        try:
            await fresh
        finally:
            del self._refreshing[number]
            if timer.active():
                timer.cancel()

    # As the room's role.

    def propose(self, operation: Operation, reply: Reply) -> None:
        raw = write_operation(operation)
        stopping = self._over or self._cluster.leaving
        if (
            stopping
            or not self._node.is_sound()
            or len(self._requests) > _MOST_REQUESTS
        ):
            self.in_turn(partial(reply, self._room.why_closed() or no_leader()))
            return
        if share := payer.get():
            share.wrote(_ENTRY_BYTES)
            reply = partial(_paid, share, reply)
        request = self._requests.add(operation, raw, reply)
        self._pin()
        if self._confirmed:
            self.send(m.Propose(request.id, raw))

    def in_turn(self, action: Callable[[], None]) -> None:
        if self._requests:
            self._requests.after_last(action)
        else:
            self._room.queue(None, action)

    def say(
        self, player: int, text: str, audience: Audience, channel: str | None
    ) -> None:
        """A line is lost if the leader dies before storing it."""
        line = m.Say(player, text, audience, channel)
        (self.send if self._confirmed else self._unsent_chat.append)(line)

    def signal(self, signal: Signal) -> None:
        self.send(m.SendSignal(signal))

    def changed(self, change: Change) -> None:
        pass

    def presence_changed(self, player: Who) -> None:
        pass

    def wake(self) -> None:
        pass

    def stop(self) -> None:
        """Open requests go unanswered, since the leader may yet do them."""
        self.send(m.Unsubscribe())
        self._over = True
        self._reset()
        self._cluster.rooms.cache.pin(self._room, False)

    def _reset(self) -> None:
        self.leader, self._subscription, self._confirmed = None, next(_numbers), False

    def _pin(self) -> None:
        waiting = bool(self._requests) and not self._over
        self._cluster.rooms.cache.pin(self._room, waiting)

    def _handle(self, envelope: m.Envelope) -> Work:
        if (envelope.peer, envelope.subscription) != (self.leader, self._subscription):
            return None
        room, replica = self._room, self._replica
        match envelope.message:
            case m.Entry(seq, body, request, arrived):
                return self._take_entry(seq, body, request, arrived)
            case m.PresenceChanged(player, absent_seconds):
                replica.note_presence(player, absent_seconds)
            case m.Refused(request, code, message, details):
                replica.answer(request, Refusal(code, message, **details))
                self._pin()
            case m.Unchanged(request, seq):
                replica.answer(request, Change(room.committed, (), room.committed, seq))
                self._pin()
            case m.Refreshed(request):
                self._wake([request])
            case m.Said(message):
                room.queue(
                    None, partial(room.pass_on, codec.structure(message, ChatMessage))
                )
            case m.Signalled(signal):
                room.queue(None, partial(room.pass_on, codec.structure(signal, Signal)))
            case m.Subscribed() as subscribed:
                room.set_time(subscribed.now)
                replica.note_all(subscribed.present, subscribed.absences)
                return self._insist(partial(self._begin, subscribed.seq))
            case m.Moved():
                self.find_leader()
            case m.Gone():
                self._give_up(_CLOSED)
        return None

    async def _insist(self, attempt: Callable[[int], Awaitable[None]]) -> None:
        """Try until the store answers, or the subscription changes."""
        subscription = self._subscription
        while self._subscription == subscription and not self._over:
            with suppress(Refusal):
                await attempt(subscription)
                return
            await deferLater(self._node.clock, _RETRY_SECONDS)

    async def _find_leader(self, subscription: int) -> None:
        room = self._room
        lease = await self._cluster.lease_of(room.id)
        if self._subscription != subscription:
            return
        if lease is None or room.number not in (None, lease.number):
            self._give_up(_CLOSED)
        elif lease.epoch != self._node.epoch:
            room.number = lease.number
            self.subscribe(lease.epoch)
        elif await self._catch_up(subscription, None):
            await self._prepare(room.committed.meta.options)
            last = await self._cluster.rooms.db.run(lambda s: chat.last_id(s, room.id))
            if self._subscription == subscription:
                room.last_chat_id = last
                self._become_leader(lease.shift)

    def _become_leader(self, shift: float) -> None:
        room = self._room
        self.stop()
        lead(room, self._cluster, shift).resume()
        while self._requests:
            request = self._requests.remove_first()
            room.propose(request.operation, request.reply)
            for action in request.then:
                room.in_turn(action)
        for player, text, audience, channel in self._unsent_chat:
            room.say(player, text, None if audience is None else (*audience,), channel)
        self._wake(self._refreshing)

    async def _begin(self, seq: int, subscription: int) -> None:
        if await self._catch_up(subscription, seq):
            self._confirmed = True
            for request in self._requests:
                self.send(m.Propose(request.id, request.raw))
            for number in self._refreshing:
                self.send(m.Refresh(number))
            while self._unsent_chat:
                self.send(self._unsent_chat.popleft())

    async def _catch_up(self, subscription: int, upto: int | None) -> bool:
        """Read missing entries from the store. False if the subscription changed."""
        room = self._room
        while self._subscription == subscription and (
            upto is None or room.committed.seq < upto
        ):
            first = room.committed.seq + 1
            last = first + _PAGE if upto is None else min(first + _PAGE, upto)
            page = await self._cluster.entries(room.id, first, last)
            if not page and upto is None:
                break
            if not page and self._subscription == subscription:
                self._give_up(_CLOSED)
            for seq, body, request in page:
                if self._subscription == subscription and (
                    work := self._take_entry(seq, codec.parse(body), request, None)
                ):
                    await work
        return self._subscription == subscription

    def _take_entry(
        self, seq: int, entry: Any, request: int | None, arrived: list[int] | None
    ) -> Work:
        room, subscription = self._room, self._subscription
        try:
            if seq != room.committed.seq + 1:
                raise LookupError("the entries before it were trimmed away")
            change = records.read_change(room.rules, room.committed, entry, False)
        except BaseException as error:
            _log.error(
                "This node cannot follow room {id} at {seq}: {error}",
                id=room.id,
                seq=seq,
                error=error,
            )
            self._give_up("The server has lost track of this room; connect again.")
            return None

        def apply() -> None:
            if self._subscription == subscription:
                self._replica.apply(change, request, arrived)
                self._pin()
                if room.why_closed():
                    self._give_up(_CLOSED)

        async def prepare_first() -> None:
            await self._prepare(change.after.meta.options)
            apply()

        if (
            room.rules.prepare
            and change.after.meta.options is not change.before.meta.options
        ):
            return prepare_first()
        apply()
        return None

    async def _prepare(self, options: Any) -> None:
        await self._cluster.rooms.preparer.prepare_if_possible(self._room, options)

    def _wake(self, numbers: Iterable[int]) -> None:
        for number in list(numbers):
            if number in self._refreshing:
                self._refreshing[number].callback(None)

    def _give_up(self, why: str) -> None:
        """This copy can follow no further."""
        self.stop()
        refusal = self._room.why_closed() or Refusal("no_such_room", why)
        while self._requests:
            self._replica.answer(self._requests.first().id, refusal)
        self._room.end(refusal)
        self._wake(self._refreshing)
