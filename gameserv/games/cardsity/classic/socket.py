"""One classic connection: its login, its seat, and one reply to each request."""

from collections.abc import Callable
from typing import Any

from gameserv import Refusal
from gameserv.classic import (
    ClassicWire,
    Hold,
    Seat,
    Status,
    Transaction,
    codec,
    commands,
    operation,
)
from gameserv.classic.websocket import NOT_JSON, Socket
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity.classic import directory, requests
from gameserv.games.cardsity.classic.packets import Identity, Packet, identity_of
from gameserv.games.cardsity.classic.subscribers import CardsitySubscribers, push

_NO_ANSWER = -1


class CardsitySocket(Socket):
    """A request that waits for a commit resumes before subscribers see the change.

    So its reply is sent before the pushes that it causes.
    """

    _who: Identity | None = None
    _seat: Seat | None = None

    def __init__(self, wire: ClassicWire) -> None:
        super().__init__()
        self._wire = wire
        self._rooms = wire.rooms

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
            self.leave_lobby()
            seat.release()
        self._log_out()

    def dismiss(self, why: Refusal) -> None:
        self.send_frames(push({"kickReason": why.message}))
        self.leave_lobby()

    def leave_lobby(self) -> None:
        seat, self._seat = self._seat, None
        if seat is not None:
            CardsitySubscribers.of(seat.room).remove(self)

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
            who = await directory.log_in(self._rooms, request.name, request.color)
            self._who = who
            reply({"you": who.connection(0), "message": f"Welcome, {who.name}!"})
        elif who is None:
            raise Refusal("log_in_first", "Log in first.")
        elif isinstance(request, requests.Logout):
            if seat is not None:
                await self._leave(seat)
            self._log_out()
            reply({"message": "You are logged out."})
        elif isinstance(request, requests.List):
            self._wire.count_request(self.address)
            reply(
                await directory.page(self._rooms, request.pageNumber, request.pageSize)
            )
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
            await seat.room.settled()
            if self._seat is None:
                raise Refusal("no_lobby", "You are no longer in the lobby.")
            reply({"message": "Sent."})
            seat.say(request.message)
        else:
            await self._act(request, seat)
            reply({"message": "Done."})

    async def _create(self, request: requests.Create, who: Identity) -> Packet:
        options = self._wire.rules.read_options(
            {"name": request.name, "decks": [1], **request.options()}
        )
        password = requests.checked_password(request.password or "")
        sit = _sit(who.id, who.name, who.color)
        room = await self._rooms.create(self.address, options, True, password, sit)
        seat, password_hash = (
            self._rooms.seat(room, 0),
            room.committed.meta.password_hash,
        )
        try:
            number = await self._rooms.number_of(room)
        except Refusal:
            seat.release()
            raise
        return self._enter(seat, number, password, password_hash)

    async def _join(self, request: requests.Join, who: Identity) -> Packet:
        self._wire.count_request(self.address)
        room = await directory.room_of(self._rooms, request.lobbyId)
        await self._wire.check_password(room, request.password, self.address)
        seat = await self._rooms.join(room, _sit(who.id, who.name, who.color))
        password_hash = room.committed.meta.password_hash
        return self._enter(seat, request.lobbyId, request.password or "", password_hash)

    def _enter(
        self, seat: Seat, number: int, password: str, password_hash: str
    ) -> Packet:
        self._seat = seat
        lobby = CardsitySubscribers.of(seat.room)
        lobby.number = number
        lobby.learn_password(password, password_hash)
        lobby.add(self, seat.player)
        return lobby.lobby_status()

    async def _act(self, request: Any, seat: Seat) -> None:
        room, lobby = seat.room, CardsitySubscribers.of(seat.room)
        match request:
            case requests.Leave():
                await self._leave(seat)
            case requests.Update():
                await _update(request, seat, lobby)
            case requests.Start():
                again = room.head.meta.status is Status.OVER
                await seat.ask(commands.Rematch() if again else commands.Start())
            case requests.Kick(id, reason):
                await room.ask(_kick(lobby.number, seat.player, id, reason or ""))
            case requests.Pick(winner):
                await room.ask(_pick(lobby.number, seat.player, winner))
            case _:
                await seat.ask(request)

    async def _leave(self, seat: Seat) -> None:
        await seat.room.ask(_stand_up(seat.player))
        self.leave_lobby()

    def _log_out(self) -> None:
        who, self._who = self._who, None
        if who is not None:
            directory.log_out(self._wire, who)

    def _refuse(self, message: str, **head: object) -> None:
        self.send(codec.encode({**head, "success": False, "message": message}))


async def _update(
    request: requests.Update, seat: Seat, lobby: CardsitySubscribers
) -> None:
    given = request.password or ""
    # The client sends back the one that it was shown, with every change.
    new = None if given == lobby.password else requests.checked_password(given)
    change = await seat.ask(commands.Configure(request.options(), new))
    if new is not None:
        lobby.learn_password(new, change.after.meta.password_hash)


def _player_with(transaction: Transaction, lobby: int, id: int) -> int | None:
    found = (p.id for p in transaction.meta.players if identity_of(p, lobby).id == id)
    return next(found, None)


@operation("cardsity.sit")
def _sit(transaction: Transaction, id: int, name: str, color: str) -> None:
    if transaction.meta.next_player and not transaction.meta.players:
        raise directory.no_such_lobby()
    transaction.join(name, Hold.CONNECTION, traits=Identity(id, name, color).traits())
    # Native players are dealt in late, but this protocol refuses that.
    if transaction.meta.status is Status.PLAYING:
        raise Refusal("already_started", "That game has begun.")


@operation("cardsity.stand_up")
def _stand_up(transaction: Transaction, player: int) -> None:
    if player in transaction.meta.players:  # unless a kick came first
        transaction.leave(player)


@operation("cardsity.kick")
def _kick(transaction: Transaction, lobby: int, by: int, id: int, reason: str) -> None:
    target = _player_with(transaction, lobby, id)
    if target is None:
        raise Refusal("no_such_player", "That player is not in this lobby.")
    if target == by:
        raise Refusal("forbidden", "You cannot kick yourself; leave instead.")
    transaction.leave(target, by, reason)


@operation("cardsity.pick")
def _pick(transaction: Transaction, lobby: int, czar: int, winner: int) -> None:
    author = _player_with(transaction, lobby, winner)
    authors = transaction.state.authors if transaction.state else {}
    answer = next((id for id, who in authors.items() if who == author), _NO_ANSWER)
    transaction.command(czar, m.Pick(answer))
