"""The leader's side of a shared room: what other nodes ask, and what they are told."""

from collections import deque
from functools import partial

from orjson import Fragment

from gameserv.cluster import messages as m
from gameserv.cluster.cluster import Cluster
from gameserv.cluster.inbox import Work
from gameserv.cluster.operations import Forwarded
from gameserv.cluster.presence import PresumedPresence
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room.events import PlayerJoined
from gameserv.engine.room.operations import Operation
from gameserv.engine.room.state import Change
from gameserv.rooms.live.chat import ChatMessage, Signal
from gameserv.rooms.live.leader import Leader
from gameserv.rooms.live.presence import HERE, Source, Who
from gameserv.rooms.live.room import Listener, Outcome, Room
from gameserv.store.base import Write


def lead(room: Room, cluster: Cluster, shift: float) -> Leader:
    """Make this node the room's leader. `resume` then sets the room going."""
    room.set_time(cluster.rooms.now() + shift)
    followers = Followers(room, cluster)
    alone = cluster.node.alone
    followers.presumed.take_over(not alone, cluster.arriving.get(room.id, ()))
    if not alone:
        cluster.newly_led.add(room.id)
    return Leader(room, cluster.rooms.services, followers)


def followers_of(room: Room) -> "Followers | None":
    """None unless this node leads the room."""
    replicas = room.role.replicas if isinstance(room.role, Leader) else None
    return replicas if isinstance(replicas, Followers) else None


class Followers(Listener):
    def __init__(self, room: Room, cluster: Cluster) -> None:
        self._room = room
        self._cluster = cluster
        self.presumed = PresumedPresence(
            room, cluster.node.clock, cluster.node.roll_call
        )
        self.may_write = cluster.node.is_sound
        self._subscriptions: dict[int, int] = {}
        self._confirmed: dict[int, int] = {}
        """The subscriptions that get entries."""
        self._uncommitted: deque[Write] = deque()
        room.listen(self)

    def handle(self, envelope: m.Envelope) -> Work:
        node, _, subscription, message = envelope
        room = self._room
        if isinstance(message, m.Subscribe):
            self._subscribe(node, subscription, message)
            return None
        if self._subscriptions.get(node) != subscription:
            return None
        match message:
            case m.Propose(request, raw):
                operation = Forwarded(room.rules, raw, node, request)
                room.propose(
                    operation, partial(self._answer, node, subscription, request)
                )
            case m.Refresh(request):
                room.in_turn(
                    partial(self._send, node, subscription, m.Refreshed(request))
                )
            case m.Attach(player):
                self._attach(node, player)
            case m.Detach(player):
                room.presence.detach(player, node)
            case m.Touch(player) if player in room.head.meta.players:
                room.presence.touch(player)
            case m.Say(player, text, audience, channel):
                room.say(
                    player, text, None if audience is None else (*audience,), channel
                )
            case m.SendSignal(signal):
                room.signal(codec.structure(signal, Signal))
            case m.Prepare(options):
                preparer = self._cluster.rooms.preparer
                return preparer.prepare_if_possible(
                    room, room.rules.read_options(options)
                )
            case m.Unsubscribe():
                self.drop(node)
        return None

    def drop(self, node: int) -> None:
        if self._subscriptions.pop(node, None) is not None:
            self._confirmed.pop(node, None)
            self.presumed.lose(node)
            self._cluster.rooms.cache.pin(self._room, bool(self._subscriptions))

    def tell_moved(self) -> None:
        for node, subscription in self._subscriptions.items():
            self._send(node, subscription, m.Moved())

    # For the leader.

    def proposed(self, operation: Operation, write: Write) -> Source:
        self._uncommitted.append(write)
        if not isinstance(operation, Forwarded):
            return HERE
        write.origin = operation.request
        return operation.node

    def committed(self, change: Change) -> None:
        write = self._uncommitted.popleft()
        if self._confirmed:
            joined = (e.player.id for e in change.events if isinstance(e, PlayerJoined))
            arrived = list(filter(self._room.presence.connected, joined))
            self._tell(
                m.Entry(write.seq, Fragment(write.body or b""), write.origin, arrived)
            )

    def rolled_back(self) -> None:
        self._uncommitted.clear()

    def presence_of(self, player: Who) -> None:
        self._tell(
            m.PresenceChanged(player, self._room.presence.absent_seconds(player))
        )

    def stop(self) -> None:
        self.presumed.stop()
        self._cluster.rooms.cache.pin(self._room, False)

    # As the room's listener.

    def said(self, message: ChatMessage) -> None:
        self._tell(m.Said(message))

    def signalled(self, signal: Signal) -> None:
        self._tell(m.Signalled(signal))

    def closed(self, why: Refusal) -> None:
        if not self._room.committed.meta.closed:  # or an entry has told them
            self._tell(m.Gone())

    def _subscribe(self, node: int, subscription: int, asked: m.Subscribe) -> None:
        room = self._room
        if room.number not in (None, asked.room_number):  # an earlier room of this id
            self._send(node, subscription, m.Gone())
            return
        self.drop(node)
        self._subscriptions[node] = subscription
        self._cluster.rooms.cache.pin(room, True)
        for player, count in asked.connections:
            for _ in range(count):
                self._attach(node, player)
        room.in_turn(partial(self._confirm, node, subscription))

    def _confirm(self, node: int, subscription: int) -> None:
        room, presence = self._room, self._room.presence
        if self._subscriptions.get(node) == subscription:
            self._confirmed[node] = subscription
            present = [*presence.everybody(), *[None] * presence.attended]
            absences = [
                (player.id, seconds)
                for player in room.committed.meta.players
                if (seconds := presence.absent_seconds(player.id)) is not None
            ]
            confirmation = m.Subscribed(
                room.committed.seq, room.now(), present, absences
            )
            self._send(node, subscription, confirmation)

    def _attach(self, node: int, player: Who) -> None:
        if player is None or player in self._room.head.meta.players:
            self._room.presence.attach(player, node)

    def _answer(
        self, node: int, subscription: int, request: int, outcome: Outcome
    ) -> None:
        """An entry is its own answer."""
        if isinstance(outcome, Refusal):
            refused = m.Refused(request, outcome.code, outcome.message, outcome.details)
            self._send(node, subscription, refused)
        elif outcome.after is outcome.before:
            self._send(node, subscription, m.Unchanged(request, outcome.seq))

    def _tell(self, message: m.Message) -> None:
        for node, subscription in self._confirmed.items():
            self._send(node, subscription, message)

    def _send(self, node: int, subscription: int, message: m.Message) -> None:
        self._cluster.send(node, self._room.id, subscription, message)
