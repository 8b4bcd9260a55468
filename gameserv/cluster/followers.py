"""The owner's side of a shared room: what other nodes ask, and what they are told."""

from functools import partial
from typing import TYPE_CHECKING, Any

from orjson import Fragment

from gameserv.cluster.inbox import Work
from gameserv.cluster.links import Message
from gameserv.cluster.operations import Forwarded, write_refusal
from gameserv.cluster.presence import Who
from gameserv.engine.errors import Refusal
from gameserv.engine.events import PlayerJoined
from gameserv.engine.roster import Player
from gameserv.engine.state import Change
from gameserv.rooms.room import Listener, Outcome
from gameserv.store.base import Write

if TYPE_CHECKING:
    from gameserv.cluster.room import SharedRoom

ASKED_OF_AN_OWNER = frozenset(
    {
        *("follow", "unfollow", "do", "stock", "say", "refresh"),
        *("attach", "detach", "touch"),
    }
)


class Followers(Listener):
    """Every message carries the room's id and the follower's number for this tie."""

    def __init__(self, room: "SharedRoom") -> None:
        self._room = room
        self._links = room.home.node.links
        self._ties: dict[int, int] = {}
        self._welcomed: dict[int, int] = {}

    def handle(self, node: int, message: Message) -> Work:
        kind, _, tie, *fields = message
        room = self._room
        if kind == "follow":
            self._follow(node, tie, *fields)
            return None
        if self._ties.get(node) != tie:
            return None
        match kind, *fields:
            case "do", origin, raw:
                operation = Forwarded(room.rules, raw, node, origin)
                room.propose(operation, partial(self._answer, node, tie, origin))
            case "refresh", number:
                room.in_turn(partial(self._send, node, tie, "fresh", number))
            case "attach", player:
                self._attach(node, player)
            case "detach", player:
                room.presence.detach_at(node, player)
            case "touch", player if player in room.head.meta.players:
                room.presence.touch(player)
            case "say", player, text:
                room.say(player, text)
            case "stock", options:
                return room.home.try_to_stock(room, room.rules.read_options(options))
            case ("unfollow",):
                self.drop(node)
        return None

    def drop(self, node: int) -> None:
        if self._ties.pop(node, None) is not None:
            self._welcomed.pop(node, None)
            self._room.presence.lose(node, self._room.head.meta)
            self._room.home.keep(self._room, bool(self._ties))

    def on_commit(self, write: Write, change: Change) -> None:
        if self._welcomed:
            connected = self._room.presence.connected
            joined = (e.player.id for e in change.events if isinstance(e, PlayerJoined))
            present = [player for player in joined if connected(player)]
            self._tell("entry", write.seq, Fragment(write.body), write.origin, present)

    def noticed(self, player: Who) -> None:
        presence = self._room.presence
        there = presence.attended if player is None else presence.connected(player)
        self._tell("presence", player, there)

    def said(self, player: Player, text: str) -> None:
        self._tell("said", player.id, text)

    def _follow(
        self, node: int, tie: int, number: int | None, connections: list[Any]
    ) -> None:
        room = self._room
        if room.number not in (None, number):  # an earlier room of this id
            self._send(node, tie, "gone")
            return
        self.drop(node)
        self._ties[node] = tie
        room.home.keep(room, True)
        for player, count in connections:
            for _ in range(count):
                self._attach(node, player)
        room.in_turn(partial(self._welcome, node, tie))

    def _welcome(self, node: int, tie: int) -> None:
        """All that was asked before is settled, so the journal up to here has it."""
        room = self._room
        if self._ties.get(node) == tie:
            self._welcomed[node] = tie
            present = room.presence.everybody() + [None] * room.presence.attended
            self._send(node, tie, "welcome", room.committed.seq, room.now(), present)

    def _attach(self, node: int, player: Who) -> None:
        if player is None or player in self._room.head.meta.players:
            self._room.presence.attach_at(node, player)

    def _answer(self, node: int, tie: int, origin: int, outcome: Outcome) -> None:
        """An entry is its own answer."""
        if isinstance(outcome, Refusal):
            self._send(node, tie, "refused", origin, write_refusal(outcome))
        elif outcome.after is outcome.before:
            self._send(node, tie, "unchanged", origin, outcome.seq)

    def _tell(self, kind: str, *fields: object) -> None:
        for node, tie in self._welcomed.items():
            self._send(node, tie, kind, *fields)

    def _send(self, node: int, tie: int, kind: str, *fields: object) -> None:
        self._links.send(node, kind, self._room.id, tie, *fields)
