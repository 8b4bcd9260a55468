"""One classic connection: its login, its seat, and one reply to each request."""

from collections.abc import Callable
from typing import Any

from attrs import frozen

from gameserv.engine import codec, commands, operations
from gameserv import Refusal
from gameserv.classic import Hold
from gameserv.classic import Status
from gameserv.classic import Transaction
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity.classic import requests
from gameserv.games.cardsity.classic.directory import Directory, no_such_lobby
from gameserv.games.cardsity.classic.members import Members
from gameserv.games.cardsity.classic.packets import Identity, Packet, identity_of
from gameserv.net.websocket.protocol import NOT_JSON, Socket
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.room import Room

_NO_ANSWER = -1


@frozen
class _Seat:
    members: Members
    player: int


class Guest(Socket):
    """A request that waits for a commit resumes before the room tells its listeners,
    so its reply leaves ahead of the pushes that it causes.
    """

    _who: Identity | None = None
    _seat: _Seat | None = None

    def __init__(
        self, server: Gateway, directory: Directory, address: str | None
    ) -> None:
        super().__init__()
        self._server = server
        self._rooms = server.rooms
        self._directory = directory
        self._client_address = address

    def received(self, message: bytes) -> None:
        if packet := self._open(message):
            self.finish_first(self._serve(packet))

    def received_too_fast(self, message: bytes, refusal: Refusal) -> None:
        if packet := self._open(message):
            self._refuse(refusal.message, requestId=packet["requestId"])

    def received_too_deep(self, refusal: Refusal) -> None:
        self._refuse(refusal.message)

    def closed(self) -> None:
        if seat := self._seat:
            seat.members.remove(seat.player)
            seat.members.room.presence.detach(seat.player)
        self._log_out()

    def unseated(self) -> None:
        self._seat = None

    def _open(self, message: bytes) -> Packet | None:
        try:
            packet = requests.parse(message)
        except ValueError:
            self.close(NOT_JSON, "That is not JSON.")
            return None
        if isinstance(packet, dict):
            id = packet.get("requestId")
            if type(id) in (str, float) or (type(id) is int and abs(id) < 2**63):
                return packet
        self._refuse("A request is a JSON object with a requestId.")
        return None

    async def _serve(self, packet: Packet) -> None:
        def reply(fields: Packet) -> None:
            head = {"requestId": packet["requestId"], "success": True}
            self.send(codec.encode(head | fields))

        try:
            await self._handle(requests.read(packet), reply)
        except Refusal as refusal:
            self._refuse(refusal.message, requestId=packet["requestId"])
        if not self.alive:
            # It closed while we waited, perhaps before it got its name or seat.
            self.closed()

    async def _handle(self, request: Any, reply: Callable[[Packet], None]) -> None:
        who, seat = self._who, self._seat
        if isinstance(request, requests.Login):
            if who is not None:
                raise Refusal("logged_in", "You are logged in already.")
            self._who = who = await self._directory.log_in(request.name, request.color)
            reply({"you": who.connection(0), "message": f"Welcome, {who.name}!"})
        elif who is None:
            raise Refusal("log_in_first", "Log in first.")
        elif isinstance(request, requests.Logout):
            if seat is not None:
                await self._leave(seat)
            self._log_out()
            reply({"message": "You are logged out."})
        elif isinstance(request, requests.List):
            self._server.requests.charge(self._client_address)
            reply(await self._directory.page(request.pageNumber, request.pageSize))
        elif isinstance(request, requests.Create | requests.Join):
            if seat is not None:
                raise Refusal("in_a_lobby", "You are in a lobby already.")
            if isinstance(request, requests.Create):
                reply(await self._create(request, who))
            else:
                reply(await self._join(request, who))
        elif seat is None:
            raise Refusal("no_lobby", "You are not in a lobby.")
        elif isinstance(request, requests.Chat):
            await seat.members.room.settled()
            if self._seat is None:
                raise Refusal("no_lobby", "You are no longer in the lobby.")
            reply({"message": "Sent."})
            seat.members.room.say(seat.player, request.message)
        else:
            await self._act(request, seat)
            reply({"message": "Done."})

    async def _create(self, request: requests.Create, who: Identity) -> Packet:
        rules = self._directory.rules
        options = rules.read_options(
            {"name": request.name, "decks": [1], **request.options()}
        )
        password = requests.checked_password(request.password or "")
        self._server.new_rooms.charge(self._client_address)
        room = await self._rooms.create(
            rules, options, True, password, then=_sit(who.id, who.name, who.color)
        )
        player, password_hash = 0, room.committed.meta.password_hash
        try:
            number = await self._rooms.directory.number_of(room)
        except Refusal:
            room.presence.detach(player)
            raise
        return self._take_seat(room, number, player, password, password_hash)

    async def _join(self, request: requests.Join, who: Identity) -> Packet:
        self._server.requests.charge(self._client_address)
        room = await self._directory.room(request.lobbyId)
        await self._server.check_password(room, request.password, self._client_address)
        lobby = (await room.ask(_sit(who.id, who.name, who.color))).before.meta
        return self._take_seat(
            room,
            request.lobbyId,
            lobby.next_player,
            request.password or "",
            lobby.password_hash,
        )

    def _take_seat(
        self, room: Room, number: int, player: int, password: str, password_hash: str
    ) -> Packet:
        members = self._directory.members(room, number)
        members.learn_password(password, password_hash)
        members.add(player, self)
        self._seat = _Seat(members, player)
        return members.lobby_status()

    async def _act(self, request: Any, seat: _Seat) -> None:
        room, lobby = seat.members.room, seat.members.number
        match request:
            case requests.Leave():
                await self._leave(seat)
            case requests.Update():
                await self._update(request, seat)
            case requests.Start():
                again = room.head.meta.status is Status.OVER
                command = commands.Rematch() if again else commands.Start()
                await room.ask(
                    await self._rooms.preparer.operation_for(room, seat.player, command)
                )
            case requests.Kick(id, reason):
                await room.ask(_kick(lobby, seat.player, id, reason or ""))
            case requests.Pick(winner):
                await room.ask(_pick(lobby, seat.player, winner))
            case _:
                await room.ask(operations.command(seat.player, request))

    async def _update(self, request: requests.Update, seat: _Seat) -> None:
        members, room = seat.members, seat.members.room
        given = request.password or ""
        # The client sends back the one that it was shown, with every change.
        new = None if given == members.password else requests.checked_password(given)
        command = commands.Configure(request.options(), new)
        change = await room.ask(
            await self._rooms.preparer.operation_for(room, seat.player, command)
        )
        if new is not None:
            members.learn_password(new, change.after.meta.password_hash)

    async def _leave(self, seat: _Seat) -> None:
        await seat.members.room.ask(_stand_up(seat.player))
        if self._seat is not None:
            seat.members.remove(seat.player)

    def _log_out(self) -> None:
        who, self._who = self._who, None
        if who is not None:
            self._directory.log_out(who)

    def _refuse(self, message: str, **head: object) -> None:
        self.send(codec.encode({**head, "success": False, "message": message}))


def _player_with(transaction: Transaction, lobby: int, id: int) -> int | None:
    found = (p.id for p in transaction.meta.players if identity_of(p, lobby).id == id)
    return next(found, None)


@operations.operation("cardsity.sit")
def _sit(transaction: Transaction, id: int, name: str, color: str) -> None:
    if transaction.meta.next_player and not transaction.meta.players:
        raise no_such_lobby()
    transaction.join(name, Hold.CONNECTION, traits=Identity(id, name, color).traits())


@operations.operation("cardsity.stand_up")
def _stand_up(transaction: Transaction, player: int) -> None:
    if player in transaction.meta.players:  # unless a kick came first
        transaction.leave(player)


@operations.operation("cardsity.kick")
def _kick(transaction: Transaction, lobby: int, by: int, id: int, reason: str) -> None:
    target = _player_with(transaction, lobby, id)
    if target is None:
        raise Refusal("no_such_player", "That player is not in this lobby.")
    if target == by:
        raise Refusal("forbidden", "You cannot kick yourself; leave instead.")
    transaction.leave(target, by, reason)


@operations.operation("cardsity.pick")
def _pick(transaction: Transaction, lobby: int, czar: int, winner: int) -> None:
    author = _player_with(transaction, lobby, winner)
    authors = transaction.state.authors if transaction.state else {}
    answer = next((id for id, who in authors.items() if who == author), _NO_ANSWER)
    transaction.command(czar, m.Pick(answer))
