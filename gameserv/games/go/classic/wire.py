"""Go's addresses: the classic WebSocket, and a game's SGF record."""

from typing import Any

from twisted.web.resource import IResource

from gameserv.classic import ClassicWire, Room, codec, events, http, no_such_room
from gameserv.classic.http import Request
from gameserv.games.go import model as m
from gameserv.games.go.classic import sgf
from gameserv.games.go.classic.sockets import VoterSocket, is_open_crowd


class GoWire(ClassicWire):
    addresses = ("ws:ws",)
    app = http.routes()

    @app.route("/", methods=["GET"])
    @app.route("/ws", methods=["GET"])
    async def connect(self, request: Request) -> IResource:
        room = await self.room_for(request)
        if not is_open_crowd(room.committed):
            raise no_such_room()
        return self.accept(request, VoterSocket(self.rooms, room))

    @app.route("/rooms/<id>/game.sgf", methods=["GET"])
    async def record(self, request: Request, id: str) -> bytes:
        room = await self.rooms.find(id, request.address)
        self.count_request(request.address)
        if http.bearer(request) is not None:
            self.player_of(room, request)
        else:
            password = http.room_password(request)
            await self.check_password(room, password, request.address)
        back = http.natural(http.argument(request, "back") or "0")
        if back is None or back >= room.committed.meta.match:
            raise codec.ValidationError(
                "back", f"must be from 0 to {room.committed.meta.match - 1}"
            )
        text = await self._sgf(room, back)
        saved_as = f'attachment; filename="{room.id}.sgf"'
        http.set_headers(request, {b"Content-Disposition": saved_as.encode()})
        return http.answer(request, text.encode(), 200, b"application/x-go-sgf")

    async def _sgf(self, room: Room, back: int) -> str:
        # The first and the last change may also hold parts of the neighbouring games.
        games: list[list[Any]] = [[]]
        names: dict[int, str] = {}
        scored = None
        async for change in self.rooms.match_changes(room, back):
            if not names:
                names = {each.id: each.name for each in change.after.meta.players}
            for event in change.events:
                match event:
                    case m.Voted():
                        continue
                    case events.MatchStarted():
                        games.append([])
                    case m.Scored():
                        scored = change.before.state
                    case events.PlayerJoined(player):
                        names[player.id] = player.name
                    case events.PlayerRenamed(player, name):
                        names[player] = name
                games[-1].append(event)
        return sgf.write(games[1], names, scored)
