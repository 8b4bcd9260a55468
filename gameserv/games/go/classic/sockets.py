"""The classic WebSocket: a nameless crowd votes on one 9×9 board."""

from functools import partial

from gameserv import Refusal
from gameserv.classic import (
    Change,
    GameRooms,
    Hold,
    Room,
    RoomState,
    Seat,
    Subscribers,
    Transaction,
    codec,
    operation,
)
from gameserv.classic.websocket import NORMAL, Socket, frame
from gameserv.games.go import model as m
from gameserv.games.go.classic.messages import confirmation, initial_state, pushes
from gameserv.games.go.model import PASS


def is_open_crowd(room_state: RoomState) -> bool:
    """Between games, the options may already differ from the board's."""
    return not room_state.meta.password_hash and all(
        options.size == 9 and not options.has_teams
        for options in (room_state.meta.options, room_state.state.options)
    )


class VoterSocket(Socket):
    """A spectator until its first vote is accepted."""

    _seat: Seat | None = None

    def __init__(self, rooms: GameRooms, room: Room) -> None:
        super().__init__()
        self._rooms = rooms
        self._room = room

    def opened(self) -> None:
        GoSubscribers.of(self._room).add(self)
        self._room.presence.attach(None)

    def closed(self) -> None:
        GoSubscribers.of(self._room).remove(self)
        if self._seat is not None:
            self._seat.release()
        self._room.presence.detach(None)

    def received(self, message: bytes) -> None:
        match _read(message):
            case {"type": "request initial state"}:
                self._room.in_turn(
                    lambda: self.send(initial_state(self._room.committed.state))
                )
            case {"type": "submit move", "move": move} if type(move) is int:
                self._vote(move)
            case {"type": "submit move"}:
                self._refuse()

    def received_too_fast(self, message: bytes, refusal: Refusal) -> None:
        match _read(message):
            case {"type": "submit move"}:
                self._refuse()
            case {"type": "request initial state"}:
                super().received_too_fast(message, refusal)

    def _vote(self, move: int) -> None:
        command = m.Pass() if move == PASS else m.Vote(move)
        if self._seat is None:
            self.finish_first(self._vote_first(move, command))
        else:
            self._seat.send(command, partial(self._confirm, move))

    async def _vote_first(self, move: int, command: m.Pass | m.Vote) -> None:
        try:
            seat = await self._rooms.join(self._room, _join_and_vote(command))
        except Refusal as refusal:
            self._confirm(move, refusal)
            return
        if self.alive:
            self._seat = seat
            GoSubscribers.of(self._room).add(self, seat.player)
            self.send(confirmation(move, True))
        else:
            seat.release()

    def _confirm(self, move: int, outcome: Change | Refusal) -> None:
        accepted = isinstance(outcome, Change)
        self.send(confirmation(move if accepted else PASS, accepted))

    def _refuse(self) -> None:
        self._room.in_turn(lambda: self.send(confirmation(PASS, False)))


class GoSubscribers(Subscribers[VoterSocket]):
    def changed(self, change: Change) -> None:
        if len(change.events) == 1 and type(change.events[0]) is m.Voted:
            return
        self.dismiss_leavers(change)
        if not is_open_crowd(change.after):
            for socket in self:
                socket.close(NORMAL, "This room is no longer an open 9x9 crowd.")
        elif frames := b"".join(map(frame, pushes(change))):
            self.broadcast(frames)


@operation("go.join_and_vote")
def _join_and_vote(transaction: Transaction, command: m.Pass | m.Vote) -> None:
    name = f"Voter {transaction.meta.next_player}"
    transaction.command(
        transaction.join(name, Hold.CONNECTION, may_host=False), command
    )


def _read(message: bytes) -> object:
    try:
        return codec.parse(message)
    except Refusal:
        return None
