"""A follower's side of a shared room: its tie to the owner, and finding a new one.

Whenever the tie is new, the journal says what became of the requests that were on
their way. Only then are the rest sent again, so each is done at most once.
"""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gameserv.cluster.inbox import Inbox, Work, in_background
from gameserv.cluster.links import Message
from gameserv.cluster.operations import read_refusal, write_operation
from gameserv.cluster.presence import Who
from gameserv.cluster.requests import Requests
from gameserv.engine import codec, records
from gameserv.engine.errors import Refusal
from gameserv.engine.events import PlayerJoined
from gameserv.engine.operations import Operation
from gameserv.engine.roster import Hold
from gameserv.engine.state import Change
from gameserv.rooms.room import Outcome, Reply, ignore

if TYPE_CHECKING:
    from gameserv.cluster.room import SharedRoom

_RETRY_SECONDS = 0.25
_PATIENCE_LEASES = 2
"""How long a request waits for a silent owner: long enough for another to take over."""
_PAGE = 500
_MOST_OPEN = 100_000
_MOST_UNSAID = 100

_CLOSED = "This room has been closed."

_numbers = count(1)
_log = Logger()


def _no_owner() -> Refusal:
    return Refusal("unavailable", "The server cannot reach this room; try again soon.")


class Following:
    def __init__(self, room: "SharedRoom") -> None:
        self.owner: int | None = None
        self.tie = 0
        """Changes whenever what is under way must be given up."""
        self._room = room
        self._node = room.home.node
        self._inbox = Inbox()
        self._requests = Requests()
        self._refreshing: dict[int, Deferred[None]] = {}
        self._unsaid: deque[tuple[int, str]] = deque(maxlen=_MOST_UNSAID)
        self._welcomed = False
        self._over = False

    def tie_to(self, owner: int) -> None:
        self._untie()
        if self._node.links.is_gone(owner):
            self.relocate()
            return
        self.owner, room = owner, self._room
        room.home.note_tie(room.id, owner, self.tie)
        self.send("follow", room.number, list(room.presence.here.items()))

    def relocate(self) -> None:
        """Ask the store who owns the room now, which may make this node the owner."""
        self._untie()
        in_background(self._insist(self._find_owner))

    def send(self, kind: str, *fields: object) -> None:
        if self.owner is not None:
            self._node.links.send(self.owner, kind, self._room.id, self.tie, *fields)

    def ask(self, operation: Operation, reply: Reply) -> None:
        raw = write_operation(operation)
        stopping = self._over or self._room.home.leaving
        if stopping or not self._node.is_sound() or len(self._requests) > _MOST_OPEN:
            refusal = self._room.why_closed() or _no_owner()
            self.in_turn(lambda: reply(refusal))
            return
        request = self._requests.add(operation, raw, reply)
        self._room.home.keep(self._room, True)
        if self._welcomed:
            self.send("do", request.origin, raw)

    def say(self, player: int, text: str) -> None:
        """Chat is not stored, so a line is lost if the owner dies on its way."""
        if self._welcomed:
            self.send("say", player, text)
        else:
            self._unsaid.append((player, text))

    def in_turn(self, action: Callable[[], None]) -> None:
        if self._requests:
            self._requests.after_last(action)
        else:
            self._room.next_in_turn(action)

    async def refresh(self) -> None:
        """Return once this copy has all that the owner has answered; or refuse."""
        if self._over:
            return
        number, fresh = next(_numbers), Deferred[None]()
        self._refreshing[number] = fresh
        if self._welcomed:
            self.send("refresh", number)
        patience = _PATIENCE_LEASES * self._node.seconds
        timer = self._node.clock.callLater(patience, fresh.errback, _no_owner())
        try:
            await fresh
        finally:
            del self._refreshing[number]
            if timer.active():
                timer.cancel()

    def received(self, node: int, message: Message) -> None:
        self._inbox.put(self._handle, node, message)

    def end(self) -> None:
        """This node stops. What is still open goes unanswered: it may yet be done."""
        self.send("unfollow")
        self._over = True
        self._untie()

    def _untie(self) -> None:
        self.owner, self.tie, self._welcomed = None, next(_numbers), False

    def _handle(self, node: int, message: Message) -> Work:
        kind, _, tie, *fields = message
        room = self._room
        if (node, tie) != (self.owner, self.tie):
            return None
        match kind, *fields:
            case "entry", seq, entry, origin, present:
                return self._take_entry(seq, entry, origin, present)
            case "presence", player, there:
                room.presence.note(player, there)
            case "refused", origin, refusal:
                self._answer(origin, read_refusal(refusal))
            case "unchanged", origin, seq:
                self._answer(origin, Change(room.committed, (), room.committed, seq))
            case "fresh", number:
                self._wake([number])
            case "said", player, text:
                room.tell_all(player, text)
            case "welcome", seq, now, present:
                room.set_time(now)
                return self._insist(lambda tie: self._begin(tie, seq, present))
            case ("gone",):
                self._give_up(_CLOSED)
        return None

    async def _insist(self, attempt: Callable[[int], Any]) -> None:
        """Until the store answers, or the tie is given up."""
        tie = self.tie
        while self.tie == tie and not self._over:
            with suppress(Refusal):
                await attempt(tie)
                return
            await deferLater(self._node.clock, _RETRY_SECONDS)

    async def _find_owner(self, tie: int) -> None:
        room = self._room
        lease = await room.home.lease_of(room.id)
        if self.tie != tie:
            return
        if lease is None or room.number not in (None, lease.number):
            self._give_up(_CLOSED)
        elif lease.epoch != self._node.epoch:
            room.number = lease.number
            self.tie_to(lease.epoch)
        elif await self._fill(tie, None):
            await room.home.try_to_stock(room, room.committed.meta.options)
            if self.tie == tie:
                self._lead(lease.shift)

    def _lead(self, shift: float) -> None:
        room, self._over = self._room, True
        self._untie()
        room.lead(shift)
        room.home.keep(room, False)
        room.resume()
        while self._requests:
            request = self._requests.remove_first()
            room.propose(request.operation, request.reply)
            for action in request.then:
                room.in_turn(action)
        for line in self._unsaid:
            room.say(*line)
        self._wake(self._refreshing)

    async def _begin(self, tie: int, seq: int, present: list[Who]) -> None:
        self._room.presence.note_all(present)
        if await self._fill(tie, seq):
            self._welcomed = True
            for request in self._requests:
                self.send("do", request.origin, request.raw)
            for number in self._refreshing:
                self.send("refresh", number)
            while self._unsaid:
                self.say(*self._unsaid.popleft())

    async def _fill(self, tie: int, upto: int | None) -> bool:
        """Catch up from the journal; and say whether the tie still stands."""
        room = self._room
        while self.tie == tie and (upto is None or room.committed.seq < upto):
            first = room.committed.seq + 1
            last = first + _PAGE if upto is None else min(first + _PAGE, upto)
            page = await room.home.entries(room.id, first, last)
            if not page and upto is None:
                break
            if not page and self.tie == tie:
                self._give_up(_CLOSED)
            for seq, body, origin in page:
                if self.tie == tie and (
                    work := self._take_entry(seq, codec.parse(body), origin, None)
                ):
                    await work
        return self.tie == tie

    def _take_entry(
        self, seq: int, entry: Any, origin: int | None, present: list[int] | None
    ) -> Work:
        """Without `present` it comes from the journal, and the owner knows no more."""
        room = self._room
        try:
            if seq != room.committed.seq + 1:
                raise LookupError("the entries before it were trimmed away")
            change = records.read_change(room.rules, room.committed, entry)
        except Exception as error:
            _log.error(
                "This node cannot follow room {id} at {seq}: {error}",
                id=room.id,
                seq=seq,
                error=error,
            )
            self._give_up("The server has lost track of this room; connect again.")
            return None
        options = change.after.meta.options
        if options is change.before.meta.options or not room.rules.prepare:
            self._apply(change, origin, present)
            return None

        async def stock_first(tie: int) -> None:
            await room.home.try_to_stock(room, options)
            if self.tie == tie:
                self._apply(change, origin, present)

        return stock_first(self.tie)

    def _apply(
        self, change: Change, origin: int | None, present: list[int] | None
    ) -> None:
        room = self._room
        for player in present or ():
            room.presence.note_arrival(player)
        if origin is None or origin not in self._requests:
            room.take(change, ignore)
        else:
            for event in change.events:
                if isinstance(event, PlayerJoined):
                    self._seat(event, owner_knows=present is not None)
            self._answer(origin, change)
        if room.why_closed():
            self._give_up("")

    def _seat(self, joined: PlayerJoined, owner_knows: bool) -> None:
        presence, player = self._room.presence, joined.player
        if player.hold not in (Hold.CONNECTION, Hold.NAME):
            return
        if owner_knows:
            presence.here[player.id] = 1
        else:
            presence.attach(player.id)

    def _answer(self, origin: int, outcome: Outcome) -> None:
        # Those before it are in no entry, and their refusals went with an owner.
        while origin in self._requests:
            request = self._requests.first()
            self._room.take(
                outcome if request.origin == origin else _no_owner(), request.reply
            )
            self._requests.remove_first()
            for action in request.then:
                self._room.next_in_turn(action)
        if not self._requests:
            self._room.home.keep(self._room, False)

    def _wake(self, numbers: Iterable[int]) -> None:
        for number in list(numbers):
            if number in self._refreshing:
                self._refreshing[number].callback(None)

    def _give_up(self, why: str) -> None:
        """This copy is at its end. Whoever comes back gets the room afresh."""
        self.end()
        refusal = self._room.why_closed() or Refusal("no_such_room", why)
        while self._requests:
            self._answer(self._requests.first().origin, refusal)
        self._room.close_copy(why)
        self._wake(self._refreshing)
