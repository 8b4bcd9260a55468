"""The routes under `/api/v1/me` and `/api/v1/people`, and leaderboards."""

from functools import partial

from gameserv.api.people import messages as m
from gameserv.api.people import reports
from gameserv.api.qr import QrCodes
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.net import http
from gameserv.net.http import answer, answer_json, read_json
from gameserv.net.http.request import Request
from gameserv.people.delivery import Delivery, Poster
from gameserv.people.identity import Caller, Identities
from gameserv.people.passkeys import Passkeys
from gameserv.people.ratings import rate_pending
from gameserv.people.web_push import WebPush
from gameserv.rooms.erasure import Eraser
from gameserv.rooms.gateway import Gateway
from gameserv.store import passkeys, people, seats, subscriptions

_ME, _PEOPLE = "/api/v1/me", "/api/v1/people"
_TICK_SECONDS, _TICKS_WHEN_QUIET = 0.5, 4
_SWEEP_SECONDS = 600
_PERSON_BYTES = 400


def serves(segments: list[bytes]) -> bool:
    """Whether a path below `/api/v1` is one of these routes."""
    return segments[:1] in ([b"me"], [b"people"]) or segments[2:] == [b"leaderboard"]


async def caller_of(request: Request, identities: Identities) -> Caller:
    return await identities.recognise(
        http.header(request, b"person-key"), request.address
    )


class PeopleApi:
    app = http.routes()

    def __init__(self, server: Gateway, identities: Identities, poster: Poster) -> None:
        rooms, settings = server.rooms, server.settings
        self._server = server
        self._rooms = rooms
        self._identities = identities
        self._passkeys = Passkeys(rooms)
        self._push = WebPush(rooms, settings)
        self._delivery = Delivery(rooms, poster, self._push, settings.webhooks)
        self._eraser = Eraser(rooms, partial(rate_pending, rooms))
        self._qr_codes = QrCodes(rooms.clock, settings.limits)
        self._quiet_ticks = 0
        rooms.tasks.with_store_every(_TICK_SECONDS, self._follow_up)
        rooms.tasks.with_store_every(_SWEEP_SECONDS, self._delivery.delete_expired)

    @app.route(_PEOPLE, methods=["POST"])
    async def create_person(self, request: Request) -> bytes:
        asked = read_json(request, m.NewPerson)
        self._count(request)
        self._rooms.space.check()
        self._rooms.shares.current().stored(_PERSON_BYTES)
        made = await self._identities.create(asked.name, asked.device)
        return answer_json(request, m.PersonKey(*made), 201)

    @app.route(f"{_PEOPLE}/link", methods=["POST"])
    async def link(self, request: Request) -> bytes:
        asked = read_json(request, m.Link)
        made = await self._identities.link(asked.code, asked.device, request.address)
        return answer_json(request, m.PersonKey(*made), 201)

    @app.route(f"{_PEOPLE}/passkey/options", methods=["POST"])
    async def sign_in_options(self, request: Request) -> bytes:
        self._count(request)
        self._rooms.space.check()
        options = await self._passkeys.request_options(self._origin(request))
        return answer(request, options.encode())

    @app.route(f"{_PEOPLE}/passkey", methods=["POST"])
    async def sign_in(self, request: Request) -> bytes:
        asked = read_json(request, m.Credential)
        self._count(request)
        person = await self._passkeys.owner_of(asked.credential, self._origin(request))
        made = await self._identities.add_device(person, asked.device)
        return answer_json(request, m.PersonKey(*made), 201)

    @app.route(f"{_PEOPLE}/<person>/profile", methods=["GET"])
    async def profile(self, request: Request, person: str) -> bytes:
        self._count(request)
        await rate_pending(self._rooms)
        found = await self._rooms.read(partial(reports.profile, person))
        return answer_json(request, found)

    @app.route("/api/v1/games/<name>/leaderboard", methods=["GET"])
    async def leaderboard(self, request: Request, name: str) -> bytes:
        if name not in self._rooms.games:
            raise Refusal("not_found", "There is no such game.")
        self._count(request)
        await rate_pending(self._rooms)
        found = await self._rooms.read(partial(reports.leaderboard, name))
        return answer_json(request, found)

    @app.route(_ME, methods=["GET"])
    async def me(self, request: Request) -> bytes:
        person = (await self._caller(request)).person
        await rate_pending(self._rooms)
        return answer_json(request, await self._rooms.read(partial(reports.me, person)))

    @app.route(_ME, methods=["POST"])
    async def rename_person(self, request: Request) -> bytes:
        id, asked = (
            (await self._caller(request)).person.id,
            read_json(request, m.NewName),
        )
        await self._rooms.with_store(lambda store: people.rename(store, id, asked.name))
        return answer_json(request, m.Done())

    @app.route(_ME, methods=["DELETE"])
    async def erase(self, request: Request) -> bytes:
        await self._eraser.erase((await self._caller(request)).person.id)
        return answer_json(request, m.Done())

    @app.route(f"{_ME}/matches", methods=["GET"])
    async def matches(self, request: Request) -> bytes:
        id = (await self._caller(request)).person.id
        after = http.number(request, "after") or 0
        await rate_pending(self._rooms)
        page = partial(reports.match_page, id, after, reports.PAGE_SIZE)
        return answer_json(request, await self._rooms.read(page))

    @app.route(f"{_ME}/export", methods=["GET"])
    async def export(self, request: Request) -> bytes:
        caller, rooms = await self._caller(request), self._rooms
        await rate_pending(rooms)
        exported = await rooms.read(partial(reports.export, caller))
        exported["matches"] = []
        after: str | None = "0"
        while after:
            page = await rooms.read(
                partial(reports.match_page, caller.person.id, int(after), 200)
            )
            exported["matches"] += page.matches
            after = page.next
        return answer(request, codec.encode(exported))

    @app.route(f"{_ME}/links", methods=["POST"])
    async def link_code(self, request: Request) -> bytes:
        code = await self._identities.new_link_code(await self._caller(request))
        # A fragment reaches no log.
        url = f"{self._server.public_url(request)}/?me#{code}"
        qr = self._qr_codes.draw(url, request.address)
        return answer_json(request, m.LinkCode(code, url, qr), 201)

    @app.route(f"{_ME}/devices", methods=["GET"])
    async def devices(self, request: Request) -> bytes:
        listed = partial(reports.devices, await self._caller(request))
        return answer_json(request, await self._rooms.read(listed))

    @app.route(f"{_ME}/devices/<device>", methods=["DELETE"])
    async def revoke(self, request: Request, device: str) -> bytes:
        """Its tokens end too. The row goes last, so that this can be repeated."""
        rooms, person = self._rooms, (await self._caller(request)).person.id
        held = await rooms.read(partial(people.devices_of, person=person))
        if not any(each.id == device for each in held):
            raise Refusal("not_found", "You have no such device.")
        await rooms.with_store(partial(people.disable_device, device=device))
        for seat in await rooms.read(partial(seats.of_person, person=person)):
            if seat.seated:
                await self._end_token(seat, device)
        await rooms.with_store(partial(people.delete_device, device=device))
        return answer_json(request, m.Done())

    @app.route(f"{_ME}/passkeys/options", methods=["POST"])
    async def passkey_options(self, request: Request) -> bytes:
        caller, origin = await self._caller(request), self._origin(request)
        options = await self._passkeys.creation_options(caller, origin)
        return answer(request, options.encode())

    @app.route(f"{_ME}/passkeys", methods=["POST"])
    async def add_passkey(self, request: Request) -> bytes:
        caller, asked = await self._caller(request), read_json(request, m.Credential)
        origin = self._origin(request)
        await self._passkeys.add(caller, asked.credential, origin, asked.device)
        return answer_json(request, m.Done(), 201)

    @app.route(f"{_ME}/passkeys/<passkey>", methods=["DELETE"])
    async def remove_passkey(self, request: Request, passkey: str) -> bytes:
        person = (await self._caller(request)).person.id
        if not await self._rooms.with_store(
            lambda it: passkeys.delete(it, passkey, person)
        ):
            raise Refusal("not_found", "You have no such passkey.")
        return answer_json(request, m.Done())

    @app.route(f"{_ME}/push", methods=["GET"])
    async def push_key(self, request: Request) -> bytes:
        await self._caller(request)
        return answer_json(request, m.PushKey(await self._push.public_key()))

    @app.route(f"{_ME}/push", methods=["POST"])
    async def subscribe(self, request: Request) -> bytes:
        device = (await self._caller(request)).device.id
        asked = read_json(request, m.PushSubscription)
        keys = asked.keys
        read = self._push.read_subscription(asked.endpoint, keys.p256dh, keys.auth)
        await self._rooms.with_store(lambda it: subscriptions.put(it, device, read))
        return answer_json(request, m.Done(), 201)

    @app.route(f"{_ME}/push", methods=["DELETE"])
    async def unsubscribe(self, request: Request) -> bytes:
        device = (await self._caller(request)).device.id
        await self._rooms.with_store(
            lambda it: it.execute(subscriptions.delete(device))
        )
        return answer_json(request, m.Done())

    async def _caller(self, request: Request) -> Caller:
        self._count(request)
        return await caller_of(request, self._identities)

    def _count(self, request: Request) -> None:
        self._server.requests.charge(request.address)

    def _origin(self, request: Request) -> str:
        root = self._server.settings.web.public_url or http.root_of(request)
        return "/".join(root.split("/")[:3])

    async def _end_token(self, seat: seats.Seat, device: str) -> None:
        try:
            room = await self._rooms.get(seat.room, visit=False)
            await room.ask(operations.set_device(seat.player, device, ""))
        except Refusal as refusal:
            if refusal.code == "unavailable":
                raise

    async def _follow_up(self) -> None:
        """Soon after a commit that left work; otherwise seldom, for retries."""
        journal = self._rooms.journal
        self._quiet_ticks += 1
        if journal.has_follow_up or self._quiet_ticks >= _TICKS_WHEN_QUIET:
            journal.has_follow_up, self._quiet_ticks = False, 0
            await rate_pending(self._rooms)
            await self._delivery.send_due()
