"""The classic wire: a nameless crowd votes on one 9×9 board."""

from functools import partial
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.web.resource import IResource

from gameserv.classic.wire import ClassicWire
from gameserv.engine import codec, operations
from gameserv.engine.catalog import Rulebook
from gameserv.classic.codec import ValidationError
from gameserv import Refusal
from gameserv.classic import events
from gameserv.classic import Hold
from gameserv.classic import Change, RoomState
from gameserv.classic import Transaction
from gameserv.games.go import model as m
from gameserv.games.go import sgf
from gameserv.games.go.model import PASS
from gameserv.net import http
from gameserv.net.http.request import Request
from gameserv.net.websocket.fanout import Broadcaster
from gameserv.net.websocket.protocol import NORMAL, Socket, frame
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.joining import player_for
from gameserv.rooms.registry import no_such_room
from gameserv.rooms.room import Listener, Outcome, Room


def _fits(room_state: RoomState) -> bool:
    """Between games, the options may already be others than the board's."""
    return not room_state.meta.password_hash and all(
        options.size == 9 and not options.teams
        for options in (room_state.meta.options, room_state.state.options)
    )


def _initial_state(state: m.State) -> bytes:
    position = state.position
    return codec.encode(
        {"type": "initial state", "board": position.colours, "team": position.turn}
    )


def _confirmation(move: int, accepted: bool) -> bytes:
    return codec.encode({"type": "move confirmed", "move": move, "accepted": accepted})


def pushes(change: Change) -> list[bytes]:
    """What every connection is told of a change."""
    ended: dict[str, Any] = {}
    stones_vanished = False
    for event in change.events:
        match event:
            case m.StonePlayed(team, point, captured):
                ended = {"type": "round ended", "move": point, "team": team}
                stones_vanished = bool(captured)
            case m.Passed(team):
                ended = {"type": "round ended", "move": PASS, "team": team}
            case m.Scored(score):
                ended["result"] = score
            case events.MatchStarted():
                stones_vanished = True
    messages = [codec.encode(ended)] if ended else []
    return (
        [*messages, _initial_state(change.after.state)] if stones_vanished else messages
    )


class Gallery(Listener):
    """A room's classic connections, as one listener: a vote wakes none of them."""

    def __init__(self, clock: IReactorTime) -> None:
        self._broadcaster = Broadcaster(clock)
        self.sockets: dict[Voter, None] = {}
        self.seated: dict[int, Voter] = {}

    def changed(self, change: Change) -> None:
        if len(change.events) == 1 and type(change.events[0]) is m.Voted:
            return
        for event in change.events:
            if isinstance(event, events.PlayerLeft) and event.player in self.seated:
                self.seated[event.player].close(NORMAL, "The host removed you.")
        if not _fits(change.after):
            for socket in list(self.sockets):
                socket.close(NORMAL, "This room is no longer an open 9x9 crowd.")
        elif frames := b"".join(map(frame, pushes(change))):
            self._broadcaster.send(self.sockets, frames)

    def closed(self, why: Refusal) -> None:
        for socket in list(self.sockets):
            socket.close(NORMAL, why.message)


class Voter(Socket):
    """A spectator until its first vote is accepted."""

    _player: int | None = None

    def __init__(self, room: Room, galleries: dict[Room, Gallery]) -> None:
        super().__init__()
        self._room = room
        self._galleries = galleries

    def opened(self) -> None:
        room = self._room
        if room not in self._galleries:
            self._galleries[room] = Gallery(self.factory.clock)
            room.listen(self._galleries[room])
        self._gallery = self._galleries[room]
        self._gallery.sockets[self] = None
        room.presence.attach(None)

    def closed(self) -> None:
        room, gallery = self._room, self._gallery
        del gallery.sockets[self]
        if not gallery.sockets:
            room.unlisten(self._galleries.pop(room))
        if self._player is not None:
            room.presence.detach(self._player)
            del gallery.seated[self._player]
        room.presence.detach(None)

    def received(self, message: bytes) -> None:
        match _read(message):
            case {"type": "request initial state"}:
                self._room.in_turn(
                    lambda: self.send(_initial_state(self._room.committed.state))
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
        if self._player is None:
            self.finish_first(self._vote_first(move, command))
        else:
            operation = operations.command(self._player, command)
            self._room.propose(operation, partial(self._confirm, move))

    async def _vote_first(self, move: int, command: m.Pass | m.Vote) -> None:
        try:
            change = await self._room.ask(_join_and_vote(command))
        except Refusal as refusal:
            self._confirm(move, refusal)
            return
        player = change.before.meta.next_player
        if self.alive:
            self._player, self._gallery.seated[player] = player, self
            self._confirm(move, change)
        else:
            self._room.presence.detach(player)

    def _confirm(self, move: int, outcome: Outcome) -> None:
        accepted = isinstance(outcome, Change)
        self.send(_confirmation(move if accepted else PASS, accepted))

    def _refuse(self) -> None:
        self._room.in_turn(lambda: self.send(_confirmation(PASS, False)))


@operations.operation("go.join_and_vote")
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


class GoWire(ClassicWire):
    addresses = ("ws:ws",)
    app = http.routes()

    def __init__(self, server: Gateway, rules: Rulebook) -> None:
        super().__init__(server, rules)
        self._galleries: dict[Room, Gallery] = {}

    @app.route("/", methods=["GET"])
    @app.route("/ws", methods=["GET"])
    async def connect(self, request: Request) -> IResource:
        room = await self.room_for(request)
        if not _fits(room.committed):
            raise no_such_room()
        return self.server.sockets.accept(request, Voter(room, self._galleries))

    @app.route("/rooms/<id>/game.sgf", methods=["GET"])
    async def record(self, request: Request, id: str) -> bytes:
        rooms = self.server.rooms
        room = await self.server.find_room(id, request.address)
        if room.rules is not self.rules:
            raise no_such_room()
        self.server.requests.charge(http.address_of(request))
        if (token := http.bearer(request)) is not None:
            player_for(room, token)
        else:
            password = http.room_password(request)
            await self.server.check_password(room, password, request.address)
        back = http.natural(http.argument(request, "back") or "0")
        if back is None or back >= room.committed.meta.match:
            raise ValidationError(
                "back", f"must be from 0 to {room.committed.meta.match - 1}"
            )
        names = {player.id: player.name for player in room.committed.meta.players}
        text = sgf.write(await sgf.events_of_game(rooms, room, back), names)
        saved_as = f'attachment; filename="{room.id}.sgf"'
        http.set_headers(request, {b"Content-Disposition": saved_as.encode()})
        return http.answer(request, text.encode(), 200, b"application/x-go-sgf")
