"""The classic WebSocket: connecting is joining, and closing is leaving."""

from collections.abc import Iterable
from functools import partial

from gameserv.engine import codec, operations
from gameserv.engine.errors import Refusal
from gameserv.engine.roster import Hold
from gameserv.engine.state import Change
from gameserv.engine.transaction import Transaction
from gameserv.games.memory import model as m
from gameserv.games.memory.classic import messages
from gameserv.games.memory.classic.messages import Message
from gameserv.games.memory.classic.reading import Chat, Wish, read_frame
from gameserv.games.memory.classic.throttle import Throttle
from gameserv.net.websocket.protocol import FAULT, NORMAL, POLICY, Socket, frame
from gameserv.rooms.chat import ChatMessage
from gameserv.rooms.room import Listener, Room

_MOST_WAITING = 1000


def _frames(told: Iterable[Message]) -> bytes:
    return b"".join(frame(codec.encode(message)) for message in told)


@operations.operation("memory.join")
def _join(transaction: Transaction) -> None:
    transaction.join(
        f"Anon{transaction.meta.next_player}", Hold.CONNECTION, may_host=False
    )


class Circle(Listener):
    """A room's classic connections, as one listener: a move is worded once."""

    def __init__(self, room: Room, original: bool) -> None:
        self.room = room
        self.original = original
        self.seated: dict[int, Socket] = {}
        """Those whose join is committed."""
        self._connections = 0

    def enter(self) -> None:
        self._connections += 1
        self.room.listen(self)

    def leave(self) -> None:
        self._connections -= 1
        if not self._connections:
            self.room.unlisten(self)

    def changed(self, change: Change) -> None:
        frames, same_for_all = None, messages.same_for_all(change)
        for player, socket in list(self.seated.items()):
            if player not in change.after.meta.players:
                socket.close(NORMAL, "The host removed you.")
                continue
            if frames is None or not same_for_all:
                frames = _frames(messages.pushes(change, player, self.original))
            if frames:
                socket.send_frames(frames)

    def closed(self, why: Refusal) -> None:
        for socket in list(self.seated.values()):
            socket.close(NORMAL, why.message)

    def said(self, message: ChatMessage) -> None:
        player = self.room.committed.meta.players[message.player]
        frames = _frames([messages.chat(player, message.text, self.original)])
        for socket in list(self.seated.values()):
            socket.send_frames(frames)


class Guest(Socket):
    _player: int | None = None

    def __init__(self, circle: Circle, gid: str) -> None:
        super().__init__()
        self._circle = circle
        self._room = circle.room
        self._gid = gid

    def opened(self) -> None:
        sockets = self.factory
        self._throttle = Throttle(sockets.clock, sockets.limits.messages_per_second)
        self._circle.enter()
        self.finish_first(self._sit())

    def closed(self) -> None:
        self._throttle.stop()
        self._circle.leave()
        if self._player is not None:
            self._circle.seated.pop(self._player, None)
            self._room.presence.detach(self._player)

    def received(self, message: bytes) -> None:
        for wish in read_frame(message, self._room.head.state, self._circle.original):
            card = wish.card if isinstance(wish, m.Drag) else None
            self._throttle.add(partial(self._ask, wish), key=card)
        if len(self._throttle) > _MOST_WAITING:
            self.close(POLICY, "Too many messages await their turn.")

    def received_too_fast(self, message: bytes, refusal: Refusal) -> None:
        # Bad frames may come however often, so only the good ones are counted.
        self.received(message)

    def _ask(self, wish: Wish) -> None:
        player = self._player
        if player is None:
            return
        if isinstance(wish, Chat):
            self._room.say(player, wish.text)
        else:
            self._room.propose(operations.command(player, wish))

    async def _sit(self) -> None:
        """It resumes before the room tells its listeners, so he hears of his join."""
        try:
            player = (await self._room.ask(_join())).before.meta.next_player
        except Refusal as refusal:
            self._turn_away(refusal)
            return
        if self.alive:
            self._player, self._circle.seated[player] = player, self
        else:
            self._room.presence.detach(player)

    def _turn_away(self, refusal: Refusal) -> None:
        if refusal.code == "room_full":
            most = self._room.committed.meta.setup(self._room.rules.game).players
            error = {"msg": "err_gamefull", "gid": self._gid, "max": most}
            self.send(codec.encode(error))
            self.close()
        else:
            self.close(FAULT, refusal.message)


class Stray(Socket):
    """A connection to a game that does not exist."""

    def __init__(self, gid: str) -> None:
        super().__init__()
        self._gid = gid

    def opened(self) -> None:
        self.send(codec.encode({"msg": "err_gameid", "gid": self._gid}))
        self.close()
