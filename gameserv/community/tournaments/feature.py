"""Tournaments as a feature: how they hear of results, and what people have of them."""

from collections.abc import Sequence
from typing import Any

from gameserv.api.app import Api
from gameserv.api.qr import QrCodes
from gameserv.community import outbox
from gameserv.community.feature import Feature
from gameserv.community.people.messages import Me
from gameserv.community.tournaments import reports, views
from gameserv.community.tournaments.director import Director
from gameserv.community.tournaments.log import Log
from gameserv.community.tournaments.messages import TournamentSummary
from gameserv.community.tournaments.routes import MOST_LISTED, TournamentRoutes
from gameserv.community.tournaments.watchers import Watchers
from gameserv.engine.encoding import codec
from gameserv.engine.room.state import Change
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room
from gameserv.store.sql import Statement

CHANNEL = "tournament"
_TICK_SECONDS = 1
_REPORT_SECONDS = 10 * 366 * 86400
"""No outage may cost a result."""


class Tournaments(Feature):
    def __init__(
        self, api: Api, gateway: Gateway, qr_codes: QrCodes, box: outbox.Outbox
    ) -> None:
        rooms = gateway.rooms
        self._log = log = Log(rooms.db, rooms.shares)
        self._director = Director(log, rooms, gateway.pool)
        self._watchers = Watchers(log, rooms)
        api.add(
            TournamentRoutes(gateway, qr_codes, log, self._director, self._watchers)
        )
        api.extend(Me, "tournaments", tuple[TournamentSummary, ...], self._of_each)
        box.consumers[CHANNEL] = self._hear

    def start(self, tasks: PeriodicTasks) -> None:
        tasks.with_store_every(_TICK_SECONDS, self._director.tend_due)
        tasks.with_store_every(_TICK_SECONDS, self._watchers.wake)

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        meta = change.after.meta
        if meta is change.before.meta or not meta.terms.report_to.startswith(
            reports.PAGE
        ):
            return ()
        if (report := reports.report_in(change)) is None:
            return ()
        return [outbox.add(CHANNEL, room.id, codec.encode(report), _REPORT_SECONDS)]

    async def export(self, person: str) -> dict[str, Any]:
        exported = []
        for id in await self._log.of_person(person):
            exported.append(views.own_part(id, await self._log.read(id), person))
        return {"tournaments": exported}

    async def needs(self, person: str) -> bool:
        return bool(await self._log.of_person(person, limit=1))

    async def forget(self, person: str) -> None:
        for id in await self._log.of_person(person):
            await self._log.erase(id, person)

    async def _of_each(self, people: Sequence[Me]) -> list[list[TournamentSummary]]:
        return [await self._of_person(each.id) for each in people]

    async def _of_person(self, person: str) -> list[TournamentSummary]:
        ids = await self._log.of_person(person, MOST_LISTED)
        return [views.summary(id, await self._log.read(id), person) for id in ids]

    async def _hear(self, message: outbox.Message) -> list[Statement]:
        report = codec.structure(codec.parse(message.body), reports.Report)
        sent = message.expires - _REPORT_SECONDS
        await self._log.change(
            report.tournament,
            lambda state: reports.heard(state, report, message.room, sent),
        )
        return [message.done()]
