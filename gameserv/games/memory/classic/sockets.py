"""The classic WebSocket: connecting is joining, and closing is leaving."""

from collections.abc import Iterable
from functools import partial

from gameserv import Refusal
from gameserv.classic import (
    Change,
    ChatMessage,
    ClassicWire,
    Hold,
    Room,
    Seat,
    Subscribers,
    Transaction,
    codec,
    operation,
)
from gameserv.classic.websocket import FAULT, POLICY, Socket, frame
from gameserv.games.memory import model as m
from gameserv.games.memory.classic import messages
from gameserv.games.memory.classic.messages import Message
from gameserv.games.memory.classic.reading import Chat, Request, read_frame
from gameserv.games.memory.classic.throttle import Throttle

_MOST_WAITING = 1000


def _frames(told: Iterable[Message]) -> bytes:
    return b"".join(frame(codec.encode(message)) for message in told)


def _is_original(room: Room) -> bool:
    return bool(room.settings.dialect == "original")


@operation("memory.join")
def _join(transaction: Transaction) -> None:
    transaction.join(
        f"Anon{transaction.meta.next_player}", Hold.CONNECTION, may_host=False
    )


class PlayerSocket(Socket):
    _seat: Seat | None = None

    def __init__(self, wire: ClassicWire, room: Room, gid: str) -> None:
        super().__init__()
        self._wire = wire
        self._room = room
        self._gid = gid
        self._throttle = Throttle(wire.clock, wire.limits.messages_per_second)

    def opened(self) -> None:
        self.finish_first(self._sit())

    def closed(self) -> None:
        self._throttle.stop()
        if self._seat is not None:
            MemorySubscribers.of(self._room).remove(self)
            self._seat.release()

    def received(self, message: bytes) -> None:
        room = self._room
        if room.head.state is None:  # a native room that waits for its host
            return
        for request in read_frame(message, room.head.state, _is_original(room)):
            card = request.card if isinstance(request, m.Drag) else None
            self._throttle.add(partial(self._submit, request), key=card)
        if len(self._throttle) > _MOST_WAITING:
            self.close(POLICY, "Too many messages are waiting.")

    def received_too_fast(self, message: bytes, refusal: Refusal) -> None:
        # Bad frames may come however often, so only the good ones are counted.
        self.received(message)

    def _submit(self, request: Request) -> None:
        if self._seat is None:
            return
        if isinstance(request, Chat):
            self._seat.say(request.text)
        else:
            self._seat.send(request)

    async def _sit(self) -> None:
        try:
            seat = await self._wire.rooms.join(self._room, _join())
        except Refusal as refusal:
            self._refuse_seat(refusal)
            return
        if self.alive:
            self._seat = seat
            MemorySubscribers.of(self._room).add(self, seat.player)
        else:
            seat.release()

    def _refuse_seat(self, refusal: Refusal) -> None:
        if refusal.code == "room_full":
            most = self._room.committed.meta.setup(self._room.rules.game).players
            error = {"msg": "err_gamefull", "gid": self._gid, "max": most}
            self.send(codec.encode(error))
            self.close()
        else:
            self.close(FAULT, refusal.message)


class MemorySubscribers(Subscribers[PlayerSocket]):
    def changed(self, change: Change) -> None:
        self.dismiss_leavers(change)
        if change.after.state is None:
            return
        original, same_for_all = _is_original(self.room), messages.same_for_all(change)
        frames = None
        for socket, player in list(self.players.items()):
            if player is None or player not in change.after.meta.players:
                continue
            if frames is None or not same_for_all:
                frames = _frames(messages.pushes(change, player, original))
            if frames:
                socket.send_frames(frames)

    def said(self, message: ChatMessage) -> None:
        player = self.room.committed.meta.players[message.player]
        line = messages.chat(player, message.text, _is_original(self.room))
        self.broadcast(_frames([line]), self.audience_of(message))


class UnknownGameSocket(Socket):
    """A connection to a game that does not exist."""

    def __init__(self, gid: str) -> None:
        super().__init__()
        self._gid = gid

    def opened(self) -> None:
        self.send(codec.encode({"msg": "err_gameid", "gid": self._gid}))
        self.close()
