"""The native REST routes."""

import re

from attrs import evolve
from twisted.web.resource import IResource

from gameserv.api import messages, openapi
from gameserv.api.matchmaking import Matchmaker, Wanted
from gameserv.api.metrics import Metrics
from gameserv.api.people.routes import caller_of
from gameserv.api.poll import LongPoll
from gameserv.api.qr import QrCodes
from gameserv.api.socket import NativeSocket
from gameserv.api.state_encoder import StateEncoder, choices_of, tagged
from gameserv.api.talk import Talk
from gameserv.engine.contract.bot import fallback_notice
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal, unavailable
from gameserv.engine.room import allowed, operations
from gameserv.engine.room.seating import why_no_seat
from gameserv.net import http
from gameserv.net.http import answer, answer_json, read_json
from gameserv.net.http.compressed import Compressed
from gameserv.net.http.request import Request
from gameserv.net.lan import is_local
from gameserv.net.websocket.fanout import Fanout
from gameserv.people.identity import Identities
from gameserv.rooms.admission.joining import Applicant, player_for, seat_bot
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room

_ROOM = "/api/v1/rooms/<room>"
_PAGE_SIZE, _LARGEST_PAGE = 50, 200
_MOST_LEGAL = 10_000


def _announce_to(sockets: list[NativeSocket]) -> None:
    for socket in sockets:
        socket.announce()


class NativeApi:
    app = http.routes()

    def __init__(self, server: Gateway, identities: Identities) -> None:
        self._identities = identities
        self._server = server
        self._rooms = server.rooms
        self._talk = Talk(server.rooms)
        self._matchmaker = Matchmaker(server)
        self._qr_codes = QrCodes(server.rooms.clock, server.settings.limits)
        self._metrics = Metrics(server)
        self._announcing = Fanout(server.rooms.clock, _announce_to)
        server.moderation.on_announcement.append(self._announce)
        games = openapi.describe_games(server.rooms.games, server.settings.games)
        self._games = Compressed(codec.encode(games), b"application/json")
        self._openapi = codec.encode(openapi.document(server.rooms.games))

    @app.route("/healthz", methods=["GET"])
    def health(self, request: Request) -> bytes:
        if not self._rooms.healthy:
            raise unavailable()
        return answer_json(request, messages.Health())

    @app.route("/metrics", methods=["GET"])
    def metrics(self, request: Request) -> bytes:
        return self._metrics.answer(request)

    @app.route("/api/v1/openapi.json", methods=["GET"])
    def openapi(self, request: Request) -> bytes:
        return answer(request, self._openapi)

    @app.route("/api/v1/games", methods=["GET"])
    def games(self, request: Request) -> bytes:
        return self._games.answer(request)

    @app.route("/api/v1/rooms", methods=["POST"])
    async def create_room(self, request: Request) -> bytes:
        asked = read_json(request, messages.NewRoom)
        rules = self._rooms.rules_for(asked.game)
        options = rules.read_options({} if asked.options is None else asked.options)
        self._server.new_rooms.charge(request.address)
        room = await self._rooms.create(
            rules, options, asked.listed, asked.password, rated=asked.rated
        )
        made = messages.RoomMade(room.id, self._page_of(room, request))
        return answer_json(request, made, 201)

    @app.route("/api/v1/quick-play", methods=["POST"])
    async def quick_play(self, request: Request) -> bytes:
        asked, address = read_json(request, messages.QuickPlay), request.address
        rules = self._rooms.rules_for(asked.game)
        self._server.requests.charge(address)
        applicant = await self._applicant(request, asked.name, asked.key)
        wanted = Wanted({} if asked.options is None else asked.options, asked.rated)
        room, seated = await self._matchmaker.seat(rules, applicant, wanted, address)
        seat = messages.QuickSeat(*seated, room.id, self._page_of(room, request))
        return answer_json(request, seat, 201)

    @app.route(f"{_ROOM}/invitation", methods=["GET"])
    async def invitation(self, request: Request, room: str) -> bytes:
        found = await self._server.find_room(room, request.address)
        base = http.argument(request, "base")
        if base and not re.fullmatch(r"https?://[!-~]{1,292}", base):
            raise ValidationError("base", "must be an http or https address")
        self._server.requests.charge(request.address)
        url = self._page_of(found, request, base)
        meta = found.committed.meta
        refusal = why_no_seat(found.rules.game, meta)
        invitation = messages.Invitation(
            game=found.rules.name,
            locked=bool(meta.password_hash),
            url=url,
            qr=self._qr_codes.draw(url, request.address),
            local_only=is_local(url),
            closed=refusal.code if refusal else None,
            rated=meta.rated,
            yours=(await self._applicant(request, "", None)).has_seat(found),
        )
        return answer_json(request, invitation)

    @app.route("/api/v1/rooms", methods=["GET"])
    async def list_rooms(self, request: Request) -> bytes:
        if game := http.argument(request, "game"):
            self._rooms.rules_for(game)
        limit = http.number(request, "limit")
        if limit == 0:
            raise ValidationError("limit", "must be at least 1")
        limit = min(limit or _PAGE_SIZE, _LARGEST_PAGE)
        order = http.argument(request, "order") or "oldest"
        if order not in ("oldest", "newest"):
            raise ValidationError("order", 'must be "oldest" or "newest"')
        after = http.number(request, "after") or 0
        self._server.requests.charge(request.address)
        found = await self._rooms.directory.listed(
            game, after, limit + 1, order == "newest"
        )
        page = tuple(
            evolve(room, host=None, options=None) if room.locked else room
            for _, room in found[:limit]
            if room.game in self._rooms.games
        )
        more = str(found[limit - 1][0]) if len(found) > limit else None
        return answer_json(request, messages.RoomPage(page, more))

    @app.route(f"{_ROOM}/players", methods=["POST"])
    async def join(self, request: Request, room: str) -> bytes:
        found = await self._server.find_room(room, request.address)
        asked = read_json(request, messages.NewPlayer)
        self._server.requests.charge(request.address)
        applicant = await self._applicant(request, asked.name, asked.key)
        if not applicant.has_seat(found):
            await self._server.check_password(found, asked.password, request.address)
        seat = messages.Seat(*await applicant.join(found))
        return answer_json(request, seat, 201)

    @app.route(f"{_ROOM}/players/<player>", methods=["DELETE"])
    async def remove_player(self, request: Request, room: str, player: str) -> bytes:
        found, caller = await self._as_player(request, room)
        leaver = http.natural(player)
        if leaver is None:
            raise Refusal("no_such_player", "A player is named by their number.")
        change = await found.ask(operations.leave(leaver, caller))
        return answer_json(request, messages.Committed(change.seq))

    @app.route(f"{_ROOM}/bots", methods=["POST"])
    async def add_bot(self, request: Request, room: str) -> bytes:
        found, caller = await self._as_player(request, room)
        asked = read_json(request, messages.NewBot)
        rules, settings = found.rules, found.settings
        level = rules.read_level(asked.level, settings)
        notice = fallback_notice(rules.game, rules.bot, settings, asked.level)
        player = await seat_bot(found, caller, level, asked.player)
        return answer_json(request, messages.BotSeat(player, notice), 201)

    @app.route(_ROOM, methods=["GET"])
    async def state(self, request: Request, room: str) -> bytes:
        after = http.number(request, "after")
        found, player = await self._as_viewer(request, room)
        await found.settled()
        poll = LongPoll(found, player, -1 if after is None else after)
        encoder = await poll.wait()
        if player is not None:
            player_for(found, http.bearer(request) or "")  # unless kicked meanwhile
        return answer(request, encoder.state(player, legal=True))

    @app.route(f"{_ROOM}/legal", methods=["GET"])
    async def legal(self, request: Request, room: str) -> bytes:
        found, player = await self._as_player(request, room)
        await found.settled()
        with found.calling_game():
            offered = allowed.legal(found.rules, found.committed, player)
            commands = tagged(offered, _MOST_LEGAL + 1)
        listed = commands[:_MOST_LEGAL]
        legal = messages.Legal((*listed,), listed != commands, (*choices_of(listed),))
        return answer_json(request, legal)

    @app.route(f"{_ROOM}/history/<seq>", methods=["GET"])
    async def history(self, request: Request, room: str, seq: str) -> bytes:
        found, player = await self._as_viewer(request, room)
        self._server.requests.charge(request.address)
        past = await self._rooms.history.public_state_at(
            found, http.whole_number(seq, "seq")
        )
        return answer(request, StateEncoder(found, past).state(player, legal=True))

    @app.route(f"{_ROOM}/commands", methods=["POST"])
    async def command(self, request: Request, room: str) -> bytes:
        found, player = await self._as_player(request, room)
        asked = read_json(request, messages.Command)
        command = found.rules.commands.structure(asked.command, "command")
        operation = await self._rooms.preparer.operation_for(
            found, player, command, asked.id, asked.turn
        )
        return answer_json(
            request, messages.Committed((await found.ask(operation)).seq)
        )

    @app.route(f"{_ROOM}/chat", methods=["POST"])
    async def chat(self, request: Request, room: str) -> bytes:
        found, player = await self._as_player(request, room)
        asked = read_json(request, messages.Chat)
        said = await self._talk.say_and_wait(found, player, asked.text, asked.channel)
        return answer_json(request, said)

    @app.route(f"{_ROOM}/chat", methods=["GET"])
    async def chat_log(self, request: Request, room: str) -> bytes:
        found, player = await self._as_viewer(request, room)
        self._server.requests.charge(request.address)
        lines = await self._talk.read(found, player)
        return answer_json(request, messages.ChatLog(lines))

    @app.route(f"{_ROOM}/reports", methods=["POST"])
    async def report(self, request: Request, room: str) -> bytes:
        found, player = await self._as_player(request, room)
        asked = read_json(request, messages.NewReport)
        await self._talk.report(found, player, asked, request.address)
        return answer_json(request, messages.Reported(asked.player), 201)

    @app.route("/api/v1/announcement", methods=["GET"])
    def announcement(self, request: Request) -> bytes:
        current = self._server.moderation.announcement()
        return answer_json(request, messages.Announcement(*current))

    @app.route(f"{_ROOM}/ws", methods=["GET"])
    async def socket(self, request: Request, room: str) -> IResource:
        found = await self._server.find_room(room, request.address)
        socket = NativeSocket(found, self._server, self._talk)
        return self._server.sockets.accept(request, socket)

    def _announce(self) -> None:
        self._announcing.add(
            each for each in self._server.sockets.open if isinstance(each, NativeSocket)
        )

    def _page_of(self, room: Room, request: Request, base: str | None = None) -> str:
        return f"{self._server.public_url(request, base)}/r/{room.id}"

    async def _applicant(
        self, request: Request, name: str, key: str | None
    ) -> Applicant:
        token = http.bearer(request)
        if http.header(request, b"person-key") is None:
            return Applicant(name, key, token)
        caller = await caller_of(request, self._identities)
        self._server.moderation.check_person(caller.person.id)
        return Applicant(name, caller.key, token, caller.person.id, caller.device.id)

    async def _as_player(self, request: Request, id: str) -> tuple[Room, int]:
        room = await self._server.find_room(id, request.address)
        token = http.bearer(request)
        if not token:
            raise Refusal("unknown_token", "Send your token as Authorization: Bearer.")
        return room, self._server.admit(room, token)

    async def _as_viewer(self, request: Request, id: str) -> tuple[Room, int | None]:
        if http.bearer(request) is not None:
            return await self._as_player(request, id)
        room = await self._server.find_room(id, request.address)
        password = http.room_password(request)
        if password:
            self._server.requests.charge(request.address)
        await self._server.check_password(room, password, request.address)
        return room, None
