"""One Socket.IO session: its events become commands."""

from functools import partial

from gameserv import Refusal
from gameserv.classic import Change, Status, Transaction, commands, operation
from gameserv.classic.socketio import Event, Session, Wait
from gameserv.games.bela import model as m
from gameserv.games.bela.classic.dialects.base import (
    AnswerBela,
    Dialect,
    Move,
    Quit,
    Reorder,
    Request,
    Sit,
    names_at,
)
from gameserv.games.bela.classic.dialects.classic import ClassicDialect
from gameserv.games.bela.classic.dialects.rooms import RoomsDialect
from gameserv.games.bela.classic.seating import Seating, agree
from gameserv.games.bela.classic.subscribers import Client
from gameserv.games.bela.moves import may_call_bela

_OPENINGS: dict[str, type[Dialect]] = {
    "newUser": ClassicDialect,
    "clientMessage": RoomsDialect,
}


def _not_allowed() -> Refusal:
    """These clients are told no reason."""
    return Refusal("not_allowed", "That move is not allowed.")


class Connection:
    """Its first event of either dialect fixes which one it speaks."""

    def __init__(
        self, seating: Seating, query: dict[str, str], session: Session
    ) -> None:
        self._seating = seating
        self._room_id = query.get("room", "")
        self._session = session
        self._dialect: type[Dialect] | None = None
        self._client: Client | None = None

    def received(self, event: Event, too_fast: bool) -> None:
        dialect = self._dialect = self._dialect or _OPENINGS.get(event.name)
        if dialect is None or (request := dialect.read(event)) is None:
            return
        client = self._client
        if (
            client is None
            or not client.seated
            or client.seat.player not in client.seat.room.head.meta.players
        ):
            if isinstance(request, Sit):
                self._session.finish_first(self._sit(dialect, request, too_fast))
        elif client.session is not self._session:
            # The seat has moved to another connection; this one is never told.
            return
        elif isinstance(request, Sit):
            if dialect is ClassicDialect:
                agree(client, movable=True)
        elif isinstance(request, Quit):
            self._session.finish_first(_quit(client, request))
        else:
            try:
                if too_fast:
                    raise _not_allowed()
                self._act(client, request)
            except Refusal as refusal:
                client.seat.refuse(refusal, partial(self._reply, client, request))

    def ended(self) -> None:
        if self._client is not None and self._client.session is self._session:
            self._client.disconnect()

    async def _sit(self, dialect: type[Dialect], request: Sit, too_fast: bool) -> None:
        session = self._session
        if self._client is not None:
            await self._client.seat.room.settled()
            if self._client.seated:  # the store failed to keep the leave
                return
        try:
            if too_fast:
                raise _not_allowed()
            self._client = await self._seating.seat(
                session, dialect, request, self._room_id
            )
        except Refusal:
            session.send([dialect.seat_refused(_echo(request.name))])
        if not session.alive:
            self.ended()

    def _act(self, client: Client, request: Move | AnswerBela | Reorder) -> None:
        seat, reply = client.seat, partial(self._reply, client, request)
        head = seat.room.head
        offered = client.offered(head.state)
        if isinstance(request, Reorder):
            if not isinstance(request.names, list):
                raise _not_allowed()
            ids = {name: id for id, name in names_at(head.meta).items()}
            order = [ids.get(n, -1) if type(n) is str else -1 for n in request.names]
            seat.room.propose(_start_in_order(seat.player, order), reply)
        elif isinstance(request, AnswerBela):
            called = request.called
            if offered is None or request.card != offered or type(called) is not bool:
                raise _not_allowed()
            seat.send(m.CallBela(offered) if called else m.Play(offered), reply)
        elif offered is not None:
            raise _not_allowed()
        elif (
            isinstance(move := request.command(), m.Play)
            and head.meta.status is Status.PLAYING
            and may_call_bela(head.state, seat.player, move.card)
        ):
            client.offer = move.card, head.state.deal
            seat.room.in_turn(partial(self._offer_bela, client))
        else:
            seat.send(move, reply)

    def _offer_bela(self, client: Client) -> None:
        card = client.offered(client.seat.room.committed.state)
        if card and client.session is self._session:
            self._session.send([client.translator().bela_offered(card)])

    def _reply(
        self, client: Client, request: Request, outcome: Change | Refusal
    ) -> None:
        if client.session is self._session and isinstance(outcome, Refusal):
            translator, room = client.translator(), client.seat.room
            self._session.send(translator.refused(request))
            card = client.offered(room.committed.state)
            if card and isinstance(request, AnswerBela) and request.card == card:
                # The dialog is gone, and no card is taken until it is answered.
                pause = Wait(room.settings.pause_seconds)
                self._session.send([pause, translator.bela_offered(card)])


def _echo(name: object) -> str:
    """The client drops a `hand` that bears another name, however bad its own."""
    return name.encode(errors="replace").decode() if isinstance(name, str) else ""


async def _quit(client: Client, request: Quit) -> None:
    """It waits, since the next event's meaning depends on whether the seat is kept."""
    client.subscribers.tidy(client.seat.player, request.even_after_the_match)
    await client.seat.room.settled()


@operation("bela.start_in_order")
def _start_in_order(transaction: Transaction, host: int, order: list[int]) -> None:
    transaction.command(host, commands.Arrange(tuple(order)))
    transaction.command(host, commands.Start())
