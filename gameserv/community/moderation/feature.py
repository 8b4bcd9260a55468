"""Moderation as a feature. Every node polls the store for bans and the announcement."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypeVar

from attrs import evolve
from twisted.logger import Logger

from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.routing import After, Rate, route
from gameserv.api.socket import NativeSocket
from gameserv.community.feature import Feature
from gameserv.community.moderation import messages as m
from gameserv.community.moderation.bans import Bans, ban, name_of, unban
from gameserv.community.moderation.last_addresses import LastAddresses
from gameserv.community.moderation.order_queue import carry_out_queued
from gameserv.community.moderation.people_routes import OperatorsPeopleRoutes
from gameserv.community.moderation.reports import Reports
from gameserv.community.moderation.room_routes import OperatorsRoomRoutes
from gameserv.community.moderation.tables import actions, addresses, bans, reports
from gameserv.community.people.feature import People
from gameserv.engine.encoding import codec
from gameserv.net.websocket.fanout import Fanout
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import Rooms
from gameserv.store.base import Store

T = TypeVar("T")

_POLL_SECONDS, _SWEEP_SECONDS = 1, 3600

_log = Logger()


class Moderation(Feature):
    def __init__(
        self, api: Api, rooms: Rooms, gateway: Gateway, people: People
    ) -> None:
        self._rooms = rooms
        self._db = rooms.db
        self._gateway = gateway
        self._now = rooms.clock.seconds
        self._version = 0, 0
        self._bans = Bans(self._now)
        self._announcement = "", -math.inf
        self._announcing = Fanout(rooms.clock, self._announce_to)
        self._reports = Reports(rooms, gateway)
        self._addresses = LastAddresses(rooms.db, gateway.proxies)
        api.add(self._reports)
        api.add(OperatorsRoomRoutes(rooms))
        api.add(OperatorsPeopleRoutes(rooms, people))
        api.callers.watchers.append(self._addresses.note)
        gateway.vetoes.append(self._bans.check)
        gateway.newcomer_vetoes.append(self._bans.check_newcomer)
        gateway.greeters.append(self._greet)

    def start(self, tasks: PeriodicTasks) -> None:
        self._take(*self._db.read_at_start(_read))
        tasks.with_store_every(_POLL_SECONDS, partial(carry_out_queued, self._rooms))
        tasks.with_store_every(_POLL_SECONDS, self._refresh)
        tasks.with_store_every(_POLL_SECONDS, self._addresses.save)
        tasks.with_store_every(_SWEEP_SECONDS, self._sweep)

    async def export(self, person: str) -> dict[str, Any]:
        await self._addresses.save()
        in_force = await self._db.read(bans.in_force)
        address = await self._db.read(partial(addresses.last_of, person=person))
        return {
            "reports": await self._reports.export(person),
            "bans": [each for each in in_force if each.target == person],
            "last_address": address,
        }

    async def forget(self, person: str) -> None:
        await self._db.execute(addresses.forget(person))
        await self._reports.forget(person)

    @route("GET", "/announcement", rate=Rate.NONE)
    def announcement(self, call: Call) -> m.Announcement:
        """The operator's announcement."""
        return self._current()

    @route("POST", "/admin/announcement", Caller.OPERATOR)
    async def announce(self, call: Call, body: m.NewAnnouncement) -> m.NewAnnouncement:
        """Show a text to all players."""
        await self._change(
            lambda it: actions.announce(it, body.text, 60 * body.minutes)
        )
        return body

    @route("GET", "/admin/moderation", Caller.OPERATOR)
    async def moderation_lists(self, call: Call, after: After = 0) -> m.Lists:
        """A page of reports, the bans, and what the operator has done."""
        proxies = sorted(self._gateway.proxies.addresses)
        return await self._db.read(lambda store: _lists(store, after, proxies))

    @route("POST", "/admin/bans", Caller.OPERATOR, status=201)
    async def ban(self, call: Call, body: m.NewBan) -> m.Banned:
        """Ban an address, a network or a person."""
        await self._addresses.save()
        proxies = frozenset(self._gateway.proxies.addresses)
        return await self._change(lambda store: ban(store, body, proxies))

    @route("DELETE", "/admin/bans/<path:target>", Caller.OPERATOR)
    async def unban(
        self, call: Call, target: Annotated[str, "Who is banned"]
    ) -> dict[str, Any]:
        """End a ban."""
        return {"unbanned": await self._change(lambda store: unban(store, target))}

    async def _sweep(self) -> None:
        for table in bans, reports, actions:
            await self._db.run(table.delete_old)
        await self._addresses.sweep()

    async def _change(self, action: Callable[[Store], T]) -> T:
        """It holds here at once, and on other nodes within a second."""
        result = await self._db.run(action)
        await self._refresh()
        return result

    async def _refresh(self) -> None:
        if await self._db.read(actions.version) != self._version:
            self._take(*await self._db.read(_read))
            await self._reports.add_addresses()

    def _take(
        self,
        version: tuple[int, int],
        in_force: list[bans.Ban],
        announcement: tuple[str, float],
        wall_time: float,
    ) -> None:
        self._version = version
        if self._bans.replace(in_force, wall_time):
            _log.info("Bans in force: {count}", count=len(in_force))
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
) -> tuple[tuple[int, int], list[bans.Ban], tuple[str, float], float]:
    version, in_force = actions.version(store), bans.in_force(store)
    return version, in_force, actions.announcement(store), store.wall_clock()


def _lists(store: Store, after: int, proxies: list[str]) -> m.Lists:
    page = [
        evolve(each, address=None) if each.address in proxies else each
        for each in reports.page(store, after)
    ]
    in_force, log = bans.in_force(store), actions.latest(store)
    targets = {each.target for each in in_force} | {each.target for each in log}
    names = {id: name for id in targets if (name := name_of(store, id))}
    count, shown = reports.count(store), after + len(page)
    more = str(shown) if shown < count else None
    return m.Lists(page, in_force, log, count, more, names, proxies)
