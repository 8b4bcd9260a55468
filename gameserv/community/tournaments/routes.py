"""The routes about tournaments."""

from contextlib import suppress
from functools import partial
from inspect import isawaitable
from itertools import islice, product
from typing import Annotated, Any

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.qr import Base, QrCodes, checked_base
from gameserv.api.routing import Rate, route
from gameserv.community.decks.tables import choose_for_tournament
from gameserv.community.tournaments import events as e
from gameserv.community.tournaments import messages as m
from gameserv.community.tournaments import planning, reports, rules, seating, views
from gameserv.community.tournaments.director import Director
from gameserv.community.tournaments.log import Decision, Events, Log
from gameserv.community.tournaments.standings import MOST_ROUNDS
from gameserv.community.tournaments.state import (
    VOID,
    Member,
    Result,
    Seating,
    Tournament,
)
from gameserv.community.tournaments.watchers import Watchers
from gameserv.engine.contract.values import Between, Length
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.matches import require_rateable
from gameserv.net import http
from gameserv.net.lan import is_local
from gameserv.net.limits import too_fast
from gameserv.rooms.gateway import Gateway
from gameserv.store import credentials

MOST_LISTED = 20
_MOST_LIVE = 24
_ID_LENGTH = 10
_BURST_SECONDS = 600
_AS_PLANNED = m.NewRound()
_T = "/tournaments/<id>"

Id = Annotated[str, Length(1, 64), "A tournament's id"]
EntrantNumber = Annotated[int, "An entrant's number"]
TableNumber = Annotated[int, "A table's number"]


class TournamentRoutes:
    def __init__(
        self,
        gateway: Gateway,
        qr_codes: QrCodes,
        log: Log,
        director: Director,
        watchers: Watchers,
    ) -> None:
        self._gateway = gateway
        self._rooms = gateway.rooms
        self._qr_codes = qr_codes
        self._log = log
        self._director = director
        self._watchers = watchers
        self._paid_until: dict[str, float] = {}
        """By address: until when its tables use up its `rooms_per_minute`."""

    @route(
        "POST",
        "/tournaments",
        Caller.PERSON,
        rate=Rate.NONE,
        status=201,
        refusals=[409],
    )
    async def create_tournament(
        self, call: Call, body: m.NewTournament
    ) -> m.TournamentMade:
        """Make a tournament, and be its organiser."""
        game = None if body.game is None else self._rooms.rules_for(body.game)
        plan = planning.plan_of(body, game, self._log.now())
        self._gateway.new_rooms.charge(call.address)
        self._rooms.space.check()
        id = credentials.new_room_id(_ID_LENGTH)
        created = e.Created(
            Member(call.me.name, call.me.id), plan, credentials.new_secret()
        )
        held = []
        if game and plan.seating:
            options = game.read_options(plan.seating.options)
            held.append(choose_for_tournament(id, game, options))
        if body.room is None:
            await self._log.create(id, created, (), *held)
        else:
            room = await self._gateway.find_room(body.room, call.address)
            events = planning.night_from(room, created)
            if not room.committed.meta.moved_to:
                await self._log.create(id, created, events, *held)
                await room.ask(operations.move_on(reports.PAGE + id))
            id = room.committed.meta.moved_to.removeprefix(reports.PAGE)
        return m.TournamentMade(id, self._page_of(call, id))

    @route("GET", "/tournaments", Caller.GUEST)
    async def list_tournaments(self, call: Call) -> m.TournamentList:
        """The newest listed tournaments that are not over."""
        found = [
            views.summary(id, await self._log.read(id), _person(call))
            for id in await self._log.listed(MOST_LISTED)
        ]
        return m.TournamentList(tuple(found))

    @route("GET", "/games/<name>/tables")
    def table_shapes(
        self, call: Call, name: Annotated[str, "A game's name"]
    ) -> m.TableShapes:
        """The tables that a tournament of this game can have, with default options."""
        if name not in self._rooms.games:
            raise Refusal("not_found", "There is no such game.")
        options, shapes = {}, []
        for team, size in product(range(seating.LARGEST_TEAM, 0, -1), range(2, 7)):
            with suppress(Refusal):
                found = seating.seating_for(self._rooms.games[name], None, size, team)
                options = found.options
                shapes.append(m.TableShape(size, team))
        return m.TableShapes(options, tuple(shapes))

    @route("GET", _T, Caller.GUEST, answer=m.TournamentInfo)
    async def tournament(
        self,
        call: Call,
        id: Id,
        after: Annotated[int, "Wait up to 25 s for a `version` past this one"] = 0,
        last: Annotated[int, Between(0, MOST_ROUNDS), "Only so many rounds"] = 0,
    ) -> dict[str, Any]:
        """Its entrants, rounds and standings."""
        if (state := await self._log.read(id)).version <= after:
            await self._watchers.wait(id, after)
            state = await self._log.read(id)
        return views.whole(id, state, _person(call), self._log.now(), last)

    @route("GET", f"{_T}/standings.csv", answer=str, media="text/csv")
    async def standings_csv(self, call: Call, id: Id) -> bytes:
        """The standings, for a spreadsheet."""
        body = views.standings_csv(await self._log.read(id))
        return http.answer(call.request, body, content_type=b"text/csv; charset=utf-8")

    @route("GET", f"{_T}/live")
    async def live_tables(self, call: Call, id: Id) -> m.LiveTables:
        """The scores at the first 24 tables that are in play."""
        state, found = await self._log.read(id), []
        for table in islice(
            (each for each in state.pending() if each.room), _MOST_LIVE
        ):
            with suppress(Refusal):
                room = await self._rooms.get(table.room or "", visit=False)
                found.append(views.live_table(state, table, room))
        return m.LiveTables(tuple(found))

    @route("GET", f"{_T}/invitation")
    async def tournament_link(
        self, call: Call, id: Id, base: Base = ""
    ) -> m.TournamentLink:
        """The link to share, and its QR code."""
        await self._log.read(id)
        url = self._page_of(call, id, checked_base(base))
        return m.TournamentLink(
            url, self._qr_codes.draw(url, call.address), is_local(url)
        )

    @route("POST", f"{_T}/entrants", Caller.PERSON, status=201, refusals=[409])
    async def enter(self, call: Call, id: Id, body: m.NewEntrant) -> m.Entry:
        """Enter, come back, or become a partner."""
        member = Member(body.name, call.me.id, call.me.bot)
        if body.people is not None:
            member = Member(body.name)
        decide = partial(rules.enter, member=member, partner=body.entrant)
        if member.person:
            state = await self._log.change(id, decide)
            return m.Entry(state.entrant_of[member.person])
        state = await self._organise(call, id, decide)
        return m.Entry(
            len(state.entrants) - 1 if body.entrant is None else body.entrant
        )

    @route("POST", f"{_T}/entrants/<entrant>", Caller.PERSON, refusals=[409])
    async def readmit(self, call: Call, id: Id, entrant: EntrantNumber) -> Done:
        """As the organiser, bring back an entrant that is out."""
        await self._organise(call, id, partial(rules.readmit, number=entrant))
        return Done()

    @route("DELETE", f"{_T}/entrants/<entrant>", Caller.PERSON, refusals=[409])
    async def withdraw(self, call: Call, id: Id, entrant: EntrantNumber) -> Done:
        """Withdraw, or as the organiser take an entrant out."""
        await self._log.change(id, lambda it: rules.withdraw(it, call.me.id, entrant))
        await self._director.tend(id)
        return Done()

    @route("POST", f"{_T}/rounds", Caller.PERSON, status=201, refusals=[409])
    async def begin_round(
        self, call: Call, id: Id, body: m.NewRound = _AS_PLANNED
    ) -> m.RoundInfo:
        """Pair the next round, and open its rooms."""

        async def pair(state: Tournament) -> Events:
            if refusal := rules.why_no_round(state):
                raise refusal
            seats = self._seating(state, body)
            rules.require_pairable(state, seats, body.tables)
            return await self._director.pair(state, seats, body.tables)

        paired = await self._open_tables(call, id, pair)
        return views.round_info(await self._log.read(id), len(paired.rounds) - 1)

    @route("POST", f"{_T}/tables", Caller.PERSON, status=201, refusals=[409])
    async def add_table(self, call: Call, id: Id, body: m.NewTable) -> m.TableInfo:
        """Add a table to the latest round."""
        add = partial(rules.add_table, entrants=body.entrants)
        number = len((await self._open_tables(call, id, add)).tables) - 1
        state = await self._log.read(id)
        return views.table_info(state, state.tables[number])

    @route("POST", f"{_T}/tables/<table>/result", Caller.PERSON, refusals=[409])
    async def enter_result(
        self, call: Call, id: Id, table: TableNumber, body: m.NewResult
    ) -> Done:
        """Enter or correct a result. A room that is still in play closes."""
        result = Result(body.ranks, body.scores, "entered")
        await self._organise(call, id, partial(rules.rule, number=table, result=result))
        return Done()

    @route("DELETE", f"{_T}/tables/<table>/result", Caller.PERSON, refusals=[409])
    async def void_result(self, call: Call, id: Id, table: TableNumber) -> Done:
        """Void a table, so that it counts for nobody."""
        await self._organise(call, id, partial(rules.rule, number=table, result=VOID))
        return Done()

    @route("POST", f"{_T}/organiser", Caller.PERSON)
    async def hand_over(self, call: Call, id: Id, body: m.NewOrganiser) -> Done:
        """Make somebody else the organiser."""
        await self._organise(call, id, partial(rules.hand_over, person=body.person))
        return Done()

    @route("POST", f"{_T}/end", Caller.PERSON)
    async def end_tournament(self, call: Call, id: Id) -> Done:
        """End it now. Tables that have no result are void."""
        await self._organise(call, id, rules.end)
        return Done()

    @route("POST", f"/admin{_T}/end", Caller.OPERATOR)
    async def stop_tournament(self, call: Call, id: Id) -> Done:
        """End any tournament, which also takes it off the list."""
        await self._log.change(id, rules.end)
        return Done()

    async def _organise(self, call: Call, id: str, decide: Decision) -> Tournament:
        """The state after the change. By then its rooms are opened or closed."""

        def as_organiser(state: Tournament) -> Any:
            rules.require_organiser(state, call.me.id)
            return decide(state)

        state = await self._log.change(id, as_organiser)
        await self._director.tend(id)
        return state

    async def _open_tables(self, call: Call, id: str, decide: Decision) -> Tournament:
        """A round of any size is taken whole. Its address then waits off any excess."""
        rate, now = (
            self._rooms.settings.limits.rooms_per_minute,
            self._rooms.clock.seconds(),
        )
        paid = self._paid_until = {a: t for a, t in self._paid_until.items() if t > now}
        address = call.address or ""
        if (wait := paid.get(address, now) - now - _BURST_SECONDS) > 0:
            raise too_fast("new tables", wait)
        self._rooms.space.check()

        async def charged(state: Tournament) -> Events:
            decided = decide(state)
            events = await decided if isawaitable(decided) else decided
            count = sum(
                len(each.pairings) for each in events if isinstance(each, e.Paired)
            )
            if rate and address:
                until = self._paid_until.get(address, now) + 60 * count / rate
                self._paid_until[address] = until
            return events

        return await self._organise(call, id, charged)

    def _seating(self, state: Tournament, body: m.NewRound) -> Seating:
        plan = state.plan
        if plan.format != "night" and (body.game or body.options):
            raise ValidationError("game", "is fixed, except for a night")
        if body.game is None and body.options is None and plan.seating:
            return plan.seating
        if body.game is None:
            raise ValidationError("game", "is required")
        game = self._rooms.rules_for(body.game)
        found = seating.seating_for_party(game, body.options, plan.largest_table)
        if plan.rated:
            require_rateable(game.game, game.read_options(found.options))
        return found

    def _page_of(self, call: Call, id: str, base: str = "") -> str:
        return f"{self._gateway.public_url(call.request, base)}/{reports.PAGE}{id}"


def _person(call: Call) -> str | None:
    return call.person.id if call.person else None
