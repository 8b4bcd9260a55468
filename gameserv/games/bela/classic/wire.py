"""The classic wire: Socket.IO clients of either dialect, as players of a room."""

from functools import partial

from gameserv.classic.wire import ClassicWire
from gameserv.engine import commands, operations
from gameserv.engine.catalog import Rulebook
from gameserv import Refusal
from gameserv.engine.operations import Operation
from gameserv.classic import Status
from gameserv.classic import Transaction
from gameserv.games.bela import model as m
from gameserv.games.bela.classic.dialects.base import (
    AnswerBela,
    Dialect,
    Move,
    Quit,
    Reorder,
    Sit,
    Request,
    names_at,
)
from gameserv.games.bela.classic.dialects.classic import ClassicDialect
from gameserv.games.bela.classic.dialects.rooms import RoomsDialect
from gameserv.games.bela.classic.party import Chair
from gameserv.games.bela.classic.seating import Seating, agree
from gameserv.games.bela.moves import may_call_bela
from gameserv.net import http
from gameserv.net.http.site import Request
from gameserv.net.socketio.endpoint import Answer, Endpoint
from gameserv.classic.socketio import Event, Session, Wait
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.room import Outcome

_OPENINGS: dict[str, type[Dialect]] = {
    "newUser": ClassicDialect,
    "clientMessage": RoomsDialect,
}


def _not_allowed() -> Refusal:
    """These clients are told no reason."""
    return Refusal("not_allowed", "That move is not allowed.")


class Guest:
    """One session. Its first event of either dialect fixes which it speaks."""

    def __init__(
        self, seating: Seating, query: dict[str, str], session: Session
    ) -> None:
        self._seating = seating
        self._room_id = query.get("room", "")
        self._session = session
        self._dialect: type[Dialect] | None = None
        self._chair: Chair | None = None

    def received(self, event: Event, too_fast: bool) -> None:
        dialect = self._dialect = self._dialect or _OPENINGS.get(event.name)
        if dialect is None or (request := dialect.read(event)) is None:
            return
        chair = self._chair
        if (
            chair is None
            or not chair.taken
            or chair.player not in chair.party.room.head.meta.players
        ):
            if isinstance(request, Sit):
                self._session.finish_first(self._sit(dialect, request, too_fast))
        elif chair.session is not self._session:
            # The seat has moved to another connection; this one is never told.
            return
        elif isinstance(request, Sit):
            if dialect is ClassicDialect:
                agree(chair, movable=True)
        elif isinstance(request, Quit):
            self._session.finish_first(_quit(chair, request))
        else:
            try:
                if too_fast:
                    raise _not_allowed()
                operation = _step_for(chair, request)
            except Refusal as refusal:
                operation = operations.refuse(refusal.code, refusal.message)
            chair.party.room.propose(operation, partial(self._reply, chair, request))

    def ended(self) -> None:
        chair = self._chair
        if chair is not None and chair.session is self._session:
            chair.party.stand_up(chair)

    async def _sit(self, dialect: type[Dialect], request: Sit, too_fast: bool) -> None:
        session = self._session
        if self._chair is not None:
            await self._chair.party.room.settled()
            if self._chair.taken:  # the store lost his leaving
                return
        try:
            if too_fast:
                raise _not_allowed()
            self._chair = await self._seating.seat(
                session, dialect, request, self._room_id
            )
        except Refusal:
            session.send([dialect.turned_away(_echo(request.name))])
        if not session.alive:
            self.ended()

    def _reply(self, chair: Chair, request: Request, outcome: Outcome) -> None:
        if chair.session is not self._session:
            return
        if isinstance(outcome, Refusal):
            self._session.send(chair.words().refused(request))
            room = chair.party.room
            card = chair.offered(room.committed.state)
            if card and isinstance(request, AnswerBela) and request.card == card:
                # His dialog is gone, and no card is taken until he answers.
                pause = Wait(room.settings.pause_seconds)
                self._session.send([pause, chair.words().bela_offered(card)])
        elif not outcome.events and (card := chair.offered(outcome.after.state)):
            self._session.send([chair.words().bela_offered(card)])


def _echo(name: object) -> str:
    """The client drops a `hand` that bears another name, however bad its own."""
    return name.encode(errors="replace").decode() if isinstance(name, str) else ""


async def _quit(chair: Chair, request: Quit) -> None:
    """Whether he still has a seat decides what his next event means."""
    chair.party.tidy(chair.player, request.even_after_the_match)
    await chair.party.room.settled()


def _step_for(chair: Chair, request: Move | AnswerBela | Reorder) -> Operation:
    room, player = chair.party.room, chair.player
    room_state = room.head
    offered = chair.offered(room_state.state)
    if isinstance(request, Reorder):
        seats = {name: id for id, name in names_at(room_state.meta).items()}
        if not isinstance(request.names, list):
            raise _not_allowed()
        order = [seats.get(n, -1) if isinstance(n, str) else -1 for n in request.names]
        return _start_in_order(player, order)
    if isinstance(request, AnswerBela):
        if offered is None or request.card != offered or type(request.called) is not bool:
            raise _not_allowed()
        answer = m.CallBela(offered) if request.called else m.Play(offered)
        return operations.command(player, answer)
    if offered is not None:
        raise _not_allowed()
    move = request.command()
    if (
        isinstance(move, m.Play)
        and room_state.meta.status is Status.PLAYING
        and may_call_bela(room_state.state, player, move.card)
    ):
        chair.offer = move.card, room_state.state
        return operations.nothing()
    return operations.command(player, move)


@operations.operation("bela.start_in_order")
def _start_in_order(transaction: Transaction, host: int, order: list[int]) -> None:
    transaction.command(host, commands.Arrange(tuple(order)))
    transaction.command(host, commands.Start())


class BelaWire(ClassicWire):
    # A path in the address would be a namespace to these clients, not a prefix.
    addresses = ("http:/",)
    root_segments = ("socket.io",)
    app = http.routes()

    def __init__(self, server: Gateway, rules: Rulebook) -> None:
        super().__init__(server, rules)
        seating = Seating(server, rules)
        origins = self.settings.origins.replace(",", " ").split()
        self._endpoint = Endpoint(
            server.sessions,
            server.sockets,
            partial(Guest, seating),
            {origin.rstrip("/") for origin in origins},
        )

    def body_refused(self, request: Request) -> None:
        self._endpoint.body_refused(request)

    @app.route("/socket.io")
    @app.route("/socket.io/")
    def socket_io(self, request: Request) -> Answer:
        return self._endpoint.render(request)
