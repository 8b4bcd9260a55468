"""The routes that make, find and join rooms."""

from functools import partial
from typing import Annotated, Literal

from attrs import evolve

from gameserv.api import messages as m
from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.qr import Base, QrCodes, checked_base
from gameserv.api.routing import After, PlayerNumber, Rate, route
from gameserv.engine.contract.bot import fallback_notice
from gameserv.engine.contract.values import Between
from gameserv.engine.room import operations
from gameserv.engine.room.admission import why_no_seat
from gameserv.engine.room.terms import Terms
from gameserv.net import http
from gameserv.net.lan import is_local
from gameserv.rooms.admission.joining import Applicant, seat_bot
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import Rooms

_ROOM = "/rooms/<room>"
_LARGEST_PAGE = 200


def applicant_of(call: Call, name: str = "", key: str | None = None) -> Applicant:
    token, person = http.bearer(call.request), call.person
    if person is None:
        return Applicant(name, key, token)
    return Applicant(
        name, person.key, token, person.id, person.device, person.name, person.bot
    )


class RoomRoutes:
    def __init__(
        self, api: Api, rooms: Rooms, gateway: Gateway, qr_codes: QrCodes
    ) -> None:
        self._api = api
        self._rooms = rooms
        self._gateway = gateway
        self._qr_codes = qr_codes

    @route("POST", "/rooms", Caller.GUEST, rate=Rate.NONE, status=201)
    async def create_room(self, call: Call, body: m.NewRoom) -> m.RoomMade:
        """Make a room."""
        rules = self._rooms.rules_for(body.game)
        options = rules.read_options({} if body.options is None else body.options)
        terms = Terms(body.rated, body.seats)
        for check in self._api.terms_checks:
            await check(call, terms)
        self._gateway.new_rooms.charge(call.request.address)
        details = rules, options, body.listed, body.password
        create = partial(self._rooms.create, *details, terms=terms, key=body.key)
        made = self._api.reserve(call, terms, create) if body.seats else create()
        room = await made
        return m.RoomMade(room.id, self._gateway.page_of(room, call.request))

    @route("GET", "/rooms")
    async def list_rooms(
        self,
        call: Call,
        game: Annotated[str, "Only this game's rooms"] = "",
        after: After = 0,
        limit: Annotated[int, Between(1), "50 by default; cut to 200"] = 50,
        order: Annotated[Literal["oldest", "newest"], "Which come first"] = "oldest",
    ) -> m.RoomPage:
        """The listed rooms."""
        if game:
            self._rooms.rules_for(game)
        limit = min(limit, _LARGEST_PAGE)
        found = await self._rooms.directory.listed(
            game, after, limit + 1, order == "newest"
        )
        page = tuple(
            evolve(room, host=None, options=None) if room.locked else room
            for _, room in found[:limit]
            if room.game in self._rooms.games
        )
        more = str(found[limit - 1][0]) if len(found) > limit else None
        return m.RoomPage(page, more)

    @route("GET", f"{_ROOM}/invitation", Caller.GUEST)
    def invitation(
        self,
        call: Call,
        base: Base = "",
    ) -> m.Invitation:
        """The link to share, and its QR code."""
        room, meta = call.room, call.room.committed.meta
        url = self._gateway.page_of(room, call.request, checked_base(base))
        applicant = applicant_of(call)
        expected = applicant.is_expected(room)
        refusal = why_no_seat(
            room.rules.game, meta, applicant.person, outside_bot=applicant.outside_bot
        )
        # Joining a rated room agrees to its options.
        shown = expected or meta.terms.rated or not meta.password_hash
        return m.Invitation(
            game=room.rules.name,
            locked=bool(meta.password_hash),
            url=url,
            qr=self._qr_codes.draw(url, call.address),
            local_only=is_local(url),
            closed=refusal.code if refusal else None,
            rated=meta.terms.rated,
            options=meta.options if shown else None,
            expected=applicant.person in meta.terms.seats,
            yours=applicant.has_seat(room),
        )

    @route("POST", f"{_ROOM}/players", Caller.GUEST, status=201, refusals=[409])
    async def join(self, call: Call, body: m.NewPlayer) -> m.Seat:
        """Join; the first player is the host."""
        applicant = applicant_of(call, body.name, body.key)
        if not applicant.is_expected(call.room):
            await self._gateway.check_password(call.room, body.password, call.address)
        return m.Seat(*await applicant.join(call.room))

    @route("DELETE", f"{_ROOM}/players/<player>", Caller.PLAYER, refusals=[409])
    async def remove_player(self, call: Call, player: PlayerNumber) -> m.Committed:
        """Leave, or as the host remove a player."""
        change = await call.room.ask(operations.leave(player, call.player))
        return m.Committed(change.seq)

    @route("POST", f"{_ROOM}/bots", Caller.PLAYER, status=201, refusals=[409])
    async def add_bot(self, call: Call, body: m.NewBot) -> m.BotSeat:
        """As the host, seat a bot, or have one stand in for an absent player."""
        rules, settings = call.room.rules, call.room.settings
        level = rules.read_level(body.level, settings)
        notice = fallback_notice(rules.game, rules.bot, settings, body.level)
        player = await seat_bot(call.room, call.player, level, body.player)
        return m.BotSeat(player, notice)
