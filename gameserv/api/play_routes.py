"""The routes of those who are in a room: its states, commands and chat."""

from typing import Annotated

from twisted.web.resource import IResource

from gameserv.api import messages as m
from gameserv.api.callers import Call, Caller, Callers
from gameserv.api.offers import choices_of, tagged
from gameserv.api.poll import LongPoll
from gameserv.api.routing import After, Rate, route
from gameserv.api.socket import NativeSocket
from gameserv.api.state_encoder import StateEncoder
from gameserv.engine.catalog import Rulebook
from gameserv.engine.room import allowed
from gameserv.engine.room.state import RoomState
from gameserv.net import http
from gameserv.rooms.admission.joining import player_for
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import Rooms

_ROOM = "/rooms/<room>"
_MOST_LEGAL = 10_000


def all_legal(rules: Rulebook, room_state: RoomState, player: int | None) -> m.Legal:
    commands = tagged(allowed.legal(rules, room_state, player), _MOST_LEGAL + 1)
    listed = commands[:_MOST_LEGAL]
    return m.Legal((*listed,), listed != commands, (*choices_of(listed),))


class PlayRoutes:
    def __init__(self, rooms: Rooms, gateway: Gateway, callers: Callers) -> None:
        self._callers = callers
        self._rooms = rooms
        self._gateway = gateway

    @route("GET", _ROOM, Caller.VIEWER, rate=Rate.NONE, answer=m.State)
    async def state(self, call: Call, after: After = -1) -> bytes:
        """The state; with `after`, wait up to 25 s for a newer one."""
        room, viewer = call.room, call.viewer
        await room.settled()
        encoder = await LongPoll(room, viewer, after).wait()
        if viewer is not None:  # who may have been removed meanwhile
            player_for(room, http.bearer(call.request) or "")
        return http.answer(call.request, encoder.state(viewer, legal=True))

    @route("GET", f"{_ROOM}/legal", Caller.PLAYER, refusals=[409])
    async def legal(self, call: Call) -> m.Legal:
        """All your legal commands, for when a state's list is cut."""
        room = call.room
        await room.settled()
        with room.calling_game():
            return all_legal(room.rules, room.committed, call.player)

    @route(
        "GET", f"{_ROOM}/history/<seq>", Caller.VIEWER, answer=m.State, refusals=[410]
    )
    async def history(
        self, call: Call, seq: Annotated[int, "From 0 to the room's present `seq`"]
    ) -> bytes:
        """The state as you could see it then."""
        past = await self._rooms.history.public_state_at(call.room, seq)
        encoder = StateEncoder(call.room, past)
        return http.answer(call.request, encoder.state(call.viewer, legal=True))

    @route("GET", f"{_ROOM}/log", Caller.VIEWER, answer=m.Log)
    async def log(
        self, call: Call, after: Annotated[int, "The `seq` that you have read to"] = 0
    ) -> bytes:
        """What you have learnt of each move, from the start of the latest match on."""
        room = call.room
        if "log" not in room.rules.hooks:
            return http.answer_json(call.request, m.Log(after, room.committed.seq, ()))
        log = await self._rooms.history.log(room, after)
        return http.answer(call.request, b"{%b}" % log.read(after, call.viewer))

    @route("POST", f"{_ROOM}/commands", Caller.PLAYER, refusals=[409])
    async def command(self, call: Call, body: m.Command) -> m.Committed:
        """Give a command; the answer comes once it is stored."""
        command = call.room.rules.commands.structure(body.command, "command")
        operation = await self._rooms.preparer.operation_for(
            call.room, call.player, command, body.id, body.turn
        )
        return m.Committed((await call.room.ask(operation)).seq)

    @route("POST", f"{_ROOM}/chat", Caller.PLAYER, refusals=[409])
    async def chat(self, call: Call, body: m.Chat) -> m.Said:
        """Say something; the answer comes once it is stored."""
        talk, room = self._gateway.talk, call.room
        return m.Said.of(
            await talk.say_and_wait(room, call.player, body.text, body.channel)
        )

    @route("GET", f"{_ROOM}/chat", Caller.VIEWER)
    async def chat_log(self, call: Call) -> m.ChatLog:
        """The latest chat messages that you may see."""
        lines = await self._gateway.talk.read(call.room, call.viewer)
        return m.ChatLog(tuple(map(m.Said.of, lines)))

    @route("GET", f"{_ROOM}/ws", Caller.SOCKET, rate=Rate.NONE, status=101)
    def socket(self, call: Call) -> IResource:
        """The WebSocket; a client's messages are the schema SocketMessage."""
        key = http.header(call.request, b"person-key")
        socket = NativeSocket(call.room, self._gateway, self._callers.door, key)
        return self._gateway.sockets.accept(call.request, socket)
