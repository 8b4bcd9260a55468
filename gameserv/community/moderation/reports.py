"""Players' reports to the operator, each with the chat that its author could see."""

from collections.abc import Collection
from functools import partial
from typing import Annotated, Any

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Said
from gameserv.api.routing import route
from gameserv.community.moderation import messages as m
from gameserv.community.moderation.tables import reports
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.erasure import anonymise
from gameserv.engine.errors import Refusal
from gameserv.net.limits import RateLimiters
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.chat import ERASED_TEXT
from gameserv.rooms.registry import Rooms
from gameserv.store.sql import Sql, marks

_PER_HOUR = 20


class Reports:
    def __init__(self, rooms: Rooms, gateway: Gateway) -> None:
        limits = rooms.settings.limits
        most = _PER_HOUR if limits.messages_per_second and limits.chat_per_minute else 0
        self._rooms = rooms
        self._db = rooms.db
        self._talk = gateway.talk
        self._proxies = gateway.proxies.addresses
        self._made = RateLimiters(rooms.clock, "reports", most, 3600)

    @route("POST", "/rooms/<room>/reports", Caller.PLAYER, status=201)
    async def report(self, call: Call, body: m.NewReport) -> m.Reported:
        """Report a player to the server's operator, with the chat that you can see."""
        room, reporter, meta = call.room, call.player, call.room.committed.meta
        lines = await self._talk.read(room, reporter)
        involved = {reporter, body.player, *(line.player for line in lines)}
        # A room forgets who has left, but their chat and their seat's row remain.
        people = await self._db.read(lambda store: _people(store, room.id, involved))
        known = {line.player: (line.name, people.get(line.player)) for line in lines}
        known |= {
            e.player: (e.name, e.person) for e in meta.left if e.player in involved
        }
        for player in involved:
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
        fields = room.id, body.player, details
        if not await self._db.run(lambda store: reports.add(store, *fields)):
            raise Refusal("store_full", "The operator has too many reports to read.")
        return m.Reported(body.player)

    @route("DELETE", "/admin/reports/<report>", Caller.OPERATOR)
    async def dismiss(
        self, call: Call, report: Annotated[str, "A report's id"]
    ) -> dict[str, Any]:
        """Delete a report."""
        if not await self._db.run(lambda store: reports.dismiss(store, report)):
            raise Refusal("not_found", "There is no such report.")
        return {"dismissed": report}

    async def add_addresses(self) -> None:
        for id, room_id, player in await self._db.read(reports.without_address):
            room = self._rooms.cache.peek(room_id)
            address = room and room.presence.addresses.get(player)
            if address and address not in self._proxies:
                await self._db.execute(reports.set_address(id, address))

    async def export(self, person: str) -> list[dict[str, Any]]:
        named = await self._db.read(partial(reports.naming, person=person))
        found = [await self._db.read(partial(_own_part, *e)) for e in named.items()]
        return [each for each in found if each]

    async def forget(self, person: str) -> None:
        """One report at a time, since commits wait meanwhile."""
        named = await self._db.run(partial(reports.naming, person=person))
        for id, players in named.items():
            while not await self._db.run(partial(_erase, id, players)):
                pass


def _people(store: Sql, room: str, players: Collection[int]) -> dict[int, str]:
    query = "SELECT player, person FROM seats JOIN people ON id = person "
    query += f"WHERE room = ? AND player IN {marks(players)} AND erased IS NULL"
    return dict(store.select(query, room, *players))


def _own_part(id: str, players: list[int], store: Sql) -> dict[str, Any] | None:
    """Only the reporter gets the reason, which could tell who they are."""
    if (report := reports.find(store, id)) is None:
        return None
    details = codec.parse(report.details)
    by_you, about_you = details["reporter"] in players, report.player in players
    return {
        "room": report.room,
        "created": report.created,
        "by_you": by_you,
        "about_you": about_you,
        "reason": details["reason"] if by_you else None,
        "address": report.address if about_you else None,
        "chat": [line["text"] for line in details["chat"] if line["player"] in players],
    }


def _erase(id: str, players: list[int], store: Sql) -> bool:
    """The reported player stays, as evidence. False if it must be tried again."""
    if (report := reports.find(store, id)) is None:
        return True
    details = codec.parse(report.details)
    gone = [player for player in players if player != report.player]
    anonymise([*details["players"], *details["chat"]], gone)
    for line in details["chat"]:
        if line["player"] in gone:
            line["text"] = ERASED_TEXT
    if details["reporter"] in players:
        details["reason"] = ""
    erased = codec.encode(details)
    return erased == report.details or reports.rewrite(store, report, erased, gone)
