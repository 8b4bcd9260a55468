"""Players' reports to the operator, each with the chat that its author could see."""

from functools import partial
from typing import Annotated, Any

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Said
from gameserv.api.routing import route
from gameserv.community.moderation import messages as m
from gameserv.community.moderation import tables
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.erasure import anonymise
from gameserv.engine.errors import Refusal
from gameserv.net.limits import RateLimiters
from gameserv.rooms.live.chat import ERASED_TEXT
from gameserv.rooms.live.talk import Talk
from gameserv.rooms.registry import Rooms
from gameserv.store.base import Store

_PER_HOUR = 20


class Reports:
    def __init__(self, rooms: Rooms, talk: Talk) -> None:
        limits = rooms.settings.limits
        most = _PER_HOUR if limits.messages_per_second and limits.chat_per_minute else 0
        self._rooms = rooms
        self._db = rooms.db
        self._talk = talk
        self._made = RateLimiters(rooms.clock, "reports", most, 3600)

    @route("POST", "/rooms/<room>/reports", Caller.PLAYER, status=201)
    async def report(self, call: Call, body: m.NewReport) -> m.Reported:
        """Report a player to the server's operator, with the chat that you can see."""
        room, reporter, meta = call.room, call.player, call.room.committed.meta
        known = {each.player: (each.name, each.person) for each in meta.left}
        lines = await self._talk.read(room, reporter)
        for player in {reporter, body.player, *(line.player for line in lines)}:
            if seated := meta.players.get(player):
                known[player] = seated.name, seated.person
        if body.player not in known:
            raise Refusal("no_such_player", f"There is no player {body.player} here.")
        self._rooms.space.check()
        self._made.charge(call.address)
        details = {
            "game": room.rules.name,
            "reporter": reporter,
            "reason": body.reason,
            "players": [
                {"player": player, "name": name, "person": person}
                for player, (name, person) in known.items()
            ],
            "chat": list(map(Said.of, lines)),
        }
        fields = room.id, reporter, body.player, codec.encode(details)
        if not await self._db.run(lambda store: tables.add_report(store, *fields)):
            raise Refusal("store_full", "The operator has too many reports to read.")
        return m.Reported(body.player)

    @route("DELETE", "/admin/reports/<report>", Caller.OPERATOR)
    async def dismiss(
        self, call: Call, report: Annotated[str, "A report's id"]
    ) -> dict[str, Any]:
        """Delete a report."""
        if not await self._db.run(lambda store: tables.dismiss(store, report)):
            raise Refusal("not_found", "There is no such report.")
        return {"dismissed": report}

    async def add_addresses(self) -> None:
        for id, room_id, player in await self._db.read(tables.without_address):
            room = self._rooms.cache.peek(room_id)
            if address := room and room.presence.addresses.get(player):
                await self._db.execute(tables.set_address(id, address))

    async def forget(self, person: str) -> None:
        await self._db.run(partial(_erase_from_reports, person))


def _erase_from_reports(person: str, store: Store) -> None:
    """A report outlives its room's seats, so it names its people itself."""
    for id, reported, body in tables.all_details(store):
        if person.encode() in body:
            details = codec.parse(body)
            players = [e["player"] for e in details["players"] if e["person"] == person]
            anonymise([*details["players"], *details["chat"]], players)
            for line in details["chat"]:
                if line["player"] in players:
                    line["text"] = ERASED_TEXT
            erased = codec.encode(details)
            tables.rewrite(store, id, erased, keep_address=reported not in players)
