"""A follower's copy of a room: applies the leader's entries and answers requests."""

from collections.abc import Callable, Iterable

from gameserv.cluster import messages as m
from gameserv.cluster.requests import Requests
from gameserv.engine.errors import Refusal
from gameserv.engine.room.events import PlayerJoined
from gameserv.engine.room.roster import Hold
from gameserv.engine.room.state import Change
from gameserv.rooms.live.presence import HERE, Who
from gameserv.rooms.live.room import Outcome, Reply, Room, ignore

LEADER = "leader"
"""The source of presence that stands for all that the leader counts."""


def no_leader() -> Refusal:
    return Refusal("unavailable", "The server cannot reach this room; try again soon.")


class Replica:
    """It is also the room's `Upstream`, and passes local presence to the leader."""

    def __init__(self, room: Room, send: Callable[[m.Message], None]) -> None:
        self._room = room
        self._presence = room.presence
        self._send = send
        self.requests = Requests()
        room.presence.reset(LEADER, room.presence.everybody())
        room.presence.upstream = self

    def attached(self, player: Who) -> None:
        self._send(m.Attach(player))
        self.note_presence(player, None)

    def detached(self, player: Who) -> None:
        self._send(m.Detach(player))

    def touched(self, player: int) -> None:
        self._send(m.Touch(player))
        self.note_presence(player, None)

    def note_presence(self, player: Who, absent_seconds: float | None) -> None:
        """With None for the player, this is about whether anybody is there."""
        if absent_seconds is not None:
            self._presence.detach(player, LEADER, absent_seconds)
        elif not self._presence.connected_at(player, LEADER):
            self._presence.attach(player, LEADER)

    def note_all(
        self, present: Iterable[Who], absences: list[tuple[int, float]]
    ) -> None:
        now = {*present, *self._presence.connections(HERE)}
        for player in now.symmetric_difference(self._presence.connections(LEADER)):
            self.note_presence(player, None if player in now else 0)
        for player, seconds in absences:
            self._presence.note_absence(player, seconds)

    def apply(
        self, change: Change, request: int | None, arrived: list[int] | None
    ) -> None:
        """Without `arrived` the entry comes from the store, not from the leader."""
        for player in arrived or ():
            self._presence.arrive(player, by_request=False, source=LEADER)
        if request is None or request not in self.requests:
            self._show(change, ignore)
            return
        for event in change.events:
            if isinstance(event, PlayerJoined):
                self._count_in(event, leader_knows=arrived is not None)
        self.answer(request, change)

    def answer(self, request: int, outcome: Outcome) -> None:
        # Earlier ones are in no entry, and their refusals were lost with a leader.
        while request in self.requests:
            first = self.requests.first()
            self._show(outcome if first.id == request else no_leader(), first.reply)
            self.requests.remove_first()
            for action in first.then:
                self._room.queue(None, action)

    def _count_in(self, joined: PlayerJoined, leader_knows: bool) -> None:
        """The connection that joined is on this node."""
        if joined.player.hold in (Hold.CONNECTION, Hold.NAME):
            if leader_knows:
                self._presence.arrive(joined.player.id, by_request=False)
            else:
                self._presence.attach(joined.player.id)

    def _show(self, outcome: Outcome, reply: Reply) -> None:
        if isinstance(outcome, Refusal) or outcome.after is outcome.before:
            self._room.queue(outcome, reply)
        else:
            self._room.await_commit(outcome, reply)
            self._room.commit()
