"""Moderation as a feature. Every node polls the store for bans and the announcement."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypeVar

from twisted.logger import Logger

from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.routing import Rate, route
from gameserv.api.socket import NativeSocket
from gameserv.community.feature import Feature
from gameserv.community.moderation import messages as m
from gameserv.community.moderation import tables
from gameserv.community.moderation.bans import Bans, read_target
from gameserv.community.moderation.order_queue import carry_out_queued
from gameserv.community.moderation.reports import Reports
from gameserv.community.moderation.room_routes import OperatorsRoomRoutes
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.net.websocket.fanout import Fanout
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import Rooms
from gameserv.store.base import Store

T = TypeVar("T")

_POLL_SECONDS, _SWEEP_SECONDS = 1, 3600

_log = Logger()


class Moderation(Feature):
    def __init__(self, api: Api, rooms: Rooms, gateway: Gateway) -> None:
        self._rooms = rooms
        self._db = rooms.db
        self._gateway = gateway
        self._now = rooms.clock.seconds
        self._version = 0, 0
        self._bans = Bans(self._now)
        self._announcement = "", -math.inf
        self._announcing = Fanout(rooms.clock, self._announce_to)
        self._reports = Reports(rooms, gateway.talk)
        api.add(self._reports)
        api.add(OperatorsRoomRoutes(rooms))
        gateway.vetoes.append(self._bans.check)
        gateway.greeters.append(self._greet)

    def start(self, tasks: PeriodicTasks) -> None:
        self._take(*self._db.read_at_start(_read))
        tasks.with_store_every(_POLL_SECONDS, partial(carry_out_queued, self._rooms))
        tasks.with_store_every(_POLL_SECONDS, self._refresh)
        tasks.with_store_every(_SWEEP_SECONDS, partial(self._db.run, tables.delete_old))

    async def forget(self, person: str) -> None:
        await self._reports.forget(person)

    @route("GET", "/announcement", rate=Rate.NONE)
    def announcement(self, call: Call) -> m.Announcement:
        """The operator's announcement."""
        return self._current()

    @route("POST", "/admin/announcement", Caller.OPERATOR)
    async def announce(self, call: Call, body: m.NewAnnouncement) -> m.NewAnnouncement:
        """Show a text to all players."""
        await self._change(lambda it: tables.announce(it, body.text, 60 * body.minutes))
        return body

    @route("GET", "/admin/moderation", Caller.OPERATOR)
    async def moderation_lists(self, call: Call) -> m.Lists:
        """The reports, the bans, and what the operator has done."""
        return await self._db.read(
            lambda it: m.Lists(tables.reports(it), tables.bans(it), tables.actions(it))
        )

    @route("POST", "/admin/bans", Caller.OPERATOR, status=201)
    async def ban(self, call: Call, body: m.NewBan) -> dict[str, Any]:
        """Ban an address, a network or a person."""

        def ban(store: Store) -> str:
            kind, target = read_target(store, body.target)
            tables.ban(store, kind, target, body.reason, body.hours)
            return target

        return {"banned": await self._change(ban)}

    @route("DELETE", "/admin/bans/<path:target>", Caller.OPERATOR)
    async def unban(
        self, call: Call, target: Annotated[str, "Who is banned"]
    ) -> dict[str, Any]:
        """End a ban."""
        if not await self._change(lambda store: tables.unban(store, target)):
            raise Refusal("not_found", "There is no such ban.")
        return {"unbanned": target}

    async def _change(self, action: Callable[[Store], T]) -> T:
        """It holds here at once, and on other nodes within a second."""
        result = await self._db.run(action)
        await self._refresh()
        return result

    async def _refresh(self) -> None:
        if await self._db.read(tables.version) != self._version:
            self._take(*await self._db.read(_read))
            await self._reports.add_addresses()

    def _take(
        self,
        version: tuple[int, int],
        bans: list[tables.Ban],
        announcement: tuple[str, float],
        wall_time: float,
    ) -> None:
        self._version = version
        if self._bans.replace(bans, wall_time):
            _log.info("Bans in force: {count}", count=len(bans))
            self._gateway.dismiss_the_vetoed()
        shown, (text, left) = self._current().text, announcement
        self._announcement = text, self._now() + left
        if self._current().text != shown:
            sockets = self._gateway.sockets.open
            self._announcing.add(s for s in sockets if isinstance(s, NativeSocket))

    def _current(self) -> m.Announcement:
        text, until = self._announcement
        left = round(until - self._now(), 3) if text else 0
        return m.Announcement(text, left) if left > 0 else m.Announcement("", 0)

    def _greet(self, socket: NativeSocket) -> None:
        if self._current().text:
            self._announce_to([socket])

    def _announce_to(self, sockets: list[NativeSocket]) -> None:
        message = codec.encode(codec.tagged(self._current()))
        for socket in sockets:
            socket.notify(message)


def _read(
    store: Store,
) -> tuple[tuple[int, int], list[tables.Ban], tuple[str, float], float]:
    version, bans = tables.version(store), tables.bans(store)
    return version, bans, tables.announcement(store), store.wall_clock()
