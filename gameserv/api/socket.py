"""The native WebSocket."""

from collections.abc import Hashable
from functools import lru_cache, partial
from typing import Any

from twisted.internet.interfaces import IDelayedCall

from gameserv.api.callers import Door, SignedIn
from gameserv.api.deltas import Parts, patch_between
from gameserv.api.members import joined
from gameserv.api.messages import FROM_CLIENT, Chat, Command, Hello, Ping, Signal
from gameserv.api.state_encoder import StateEncoder
from gameserv.api.subscribers import NativeSubscribers
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room import operations
from gameserv.engine.room.commands import Rename
from gameserv.net.merging import Merger
from gameserv.net.websocket.protocol import NORMAL, POLICY, Socket, frame
from gameserv.rooms.admission.joining import player_for
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.preparing import is_slow
from gameserv.rooms.live.room import Outcome, Room

_MESSAGES = codec.Tagged(FROM_CLIENT)
_MERGE_SECONDS = 0.1
_PACKET_BYTES = 1400
"""A state that fits in one packet is cheaper to send whole than to compare."""
_shared_frame = lru_cache(1)(frame)


def merge_key(room: Room, command: Any) -> Hashable:
    """What a command shares with those that it replaces; or None."""
    if type(command) is Rename:
        return Rename
    if "merge_key" not in room.rules.hooks or type(command) in room.rules.room_commands:
        return None
    try:
        return room.rules.game.merge_key(command)
    except BaseException:
        with room.calling_game():  # only now, since entering it costs each move
            raise


class NativeSocket(Socket):
    __slots__ = (
        "_ack",
        "_attached",
        "_door",
        "_hello_timer",
        "_is_small",
        "_key",
        "_logged",
        "_merger",
        "_missed_a_state",
        "_parts",
        "_room",
        "_server",
        "_subscribers",
        "_token",
        "_wants_deltas",
        "_wants_legal",
        "player",
        "watcher",
    )

    def __init__(
        self, room: Room, server: Gateway, door: Door | None, key: str | None
    ) -> None:
        """`key` is the `Person-Key` that it was opened with, if any."""
        super().__init__()
        self._door, self._key = door, key
        self.watcher: SignedIn | None = None
        """The spectator, on a server for members."""
        self._room = room
        self._token = ""
        self._wants_deltas = self._is_small = False
        self._logged: int | None = None
        """The `seq` up to which the client has the log, if it wants that."""
        self._parts: Parts | None = None
        """The last state that was sent, if the client takes deltas."""
        self._merger: Merger[tuple[Any, Command]] | None = None
        self._server = server
        self.player: int | None = None
        self._subscribers: NativeSubscribers | None = None
        self._hello_timer: IDelayedCall | None = None
        self._attached = self._wants_legal = self._missed_a_state = False
        self._ack: tuple[int, int] | None = None
        """An id and its `seq`, to ride in the state that is about to be shown."""

    @property
    def person(self) -> str | None:
        """Who plays or watches here, as far as that is known."""
        if self.player is not None:
            seated = self._room.committed.meta.players.get(self.player)
            return seated.person if seated else None
        return self.watcher.id if self.watcher else None

    def opened(self) -> None:
        if seconds := self.factory.limits.hello_seconds:
            self._hello_timer = self.factory.clock.callLater(
                seconds, self.close, POLICY, "No hello came in time."
            )

    def closed(self) -> None:
        self._stop_hello_timer()
        if self._merger is not None:
            self._merger.flush()
        if self._subscribers is not None:
            self._subscribers.remove(self)
        if self._attached:
            self._room.presence.detach(self.player)

    def received(self, message: bytes) -> None:
        raw = None
        try:
            raw = codec.parse(message)
            self._handle(_MESSAGES.structure(raw))
        except Refusal as refusal:
            self._refuse_in_turn(raw, refusal)

    def received_too_fast(self, message: bytes, refusal: Refusal) -> None:
        try:
            raw = codec.parse(message)
        except Refusal:
            raw = None
        self._refuse_in_turn(raw, refusal)

    def received_too_deep(self, refusal: Refusal) -> None:
        self._refuse_in_turn(None, refusal)

    def show(self, encoder: StateEncoder) -> None:
        self._missed_a_state = self.backed_up
        if self._logged is not None and not self.backed_up:
            self._show_log(self._logged)
            self._missed_a_state = self.backed_up
        shared = self.player is None and encoder.for_spectators
        if shared and not (self.backed_up or self._wants_legal or self._wants_deltas):
            self.flush(_shared_frame(shared))
            return
        ack, self._ack = self._ack, None
        if not self.backed_up and self._wants_deltas and not self._is_small:
            self._show_patch(encoder.parts(self.player, self._wants_legal), ack)
        elif not self.backed_up:
            state = encoder.state(self.player, self._wants_legal, ack and ack[0])
            self._is_small = len(state) <= _PACKET_BYTES
            self.send_frames(frame(state))
        elif ack is not None:
            self._send_ack(*ack)

    def caught_up(self) -> None:
        if self._missed_a_state and self._subscribers is not None:
            self.show(self._subscribers.encoder())

    def dismiss(self, why: Refusal) -> None:
        self._send_error(None, why)
        self.close(NORMAL)

    def check_access(self) -> None:
        if self._token:
            self._server.player_for(self._room, self._token)
        elif self.watcher:
            self._server.vet(person=self.watcher.id)

    def notify(self, message: bytes) -> None:
        """Send what is not about the room, unless the client has yet to say hello."""
        if self._attached:
            self.send(message)

    def _show_log(self, after: int) -> None:
        log = self._room.log()
        self._logged = log.seq
        if log.has_news(after, self.player):
            self.send(b'{"type":"log",%b}' % log.read(after, self.player))

    def _show_patch(self, parts: Parts, ack: tuple[int, int] | None) -> None:
        """Or the whole state, if it is the first or is no longer than the patch."""
        earlier, self._parts = self._parts, parts
        acked = b',"ack":%d' % ack[0] if ack else b""
        patch = None if earlier is None else patch_between(earlier, parts)
        shared, members = parts
        if patch is None or (
            len(patch) >= len(shared) and len(patch) >= len(shared + joined(members))
        ):
            state = b'{"type":"state"%b%b%b}' % (shared, joined(members), acked)
            if len(state) <= _PACKET_BYTES:
                self._is_small, self._parts = True, None
            self.send(state)
        else:
            self.send(b'{"type":"patch","patch":[%b]%b}' % (patch, acked))

    def _handle(self, message: Hello | Command | Chat | Signal | Ping) -> None:
        room, player = self._room, self.player
        if isinstance(message, Command) and player is not None and self._attached:
            command = room.rules.commands.structure(message.command, "command")
            if (key := merge_key(room, command)) is not None:
                self._merger = self._merger or Merger(
                    room.clock, _MERGE_SECONDS, self._propose_last
                )
                self._merger.add(key, (command, message))
                return
            if self._merger is not None:
                self._merger.flush()
            if is_slow(command):
                self.finish_first(self._propose_slowly(player, command, message))
            else:
                room.propose(
                    operations.command(player, command, message.id, None, message.turn),
                    partial(self._answer, message.id),
                )
            return
        if self._merger is not None:
            self._merger.flush()
        if isinstance(message, Hello):
            if self._attached:
                raise Refusal("already_greeted", "To say hello again, connect again.")
            self.finish_first(self._greet(message))
        elif isinstance(message, Ping):
            room.in_turn(partial(self.send, b'{"type":"pong"}'))
        elif not self._attached:
            raise Refusal("hello_first", 'The first message must be a "hello".')
        elif player is None:
            raise Refusal("forbidden", "A spectator only watches; join to take part.")
        elif isinstance(message, Chat):
            self._server.talk.say(room, player, message.text, message.channel)
        elif isinstance(message, Signal):
            self._server.talk.signal(room, player, message.signal)

    async def _greet(self, hello: Hello) -> None:
        room = self._room
        try:
            # The player may just have joined on another node.
            await self._server.rooms.get(room.id)
            if hello.token is None:
                if self._door:
                    key = hello.key or self._key
                    self.watcher = await self._door.member_for(key, self.address)
                    self.check_access()
                await self._server.check_password(room, hello.password, self.address)
            else:
                self.player, self._token = (
                    self._server.player_for(room, hello.token),
                    hello.token,
                )
            if hello.log is not None and "log" in room.rules.hooks:
                self._logged = hello.log
                await self._server.rooms.history.log(room, hello.log)
            if not self.alive:
                return
            self._stop_hello_timer()
            self._attached, self._wants_legal = True, hello.legal
            self._wants_deltas = hello.deltas
            room.presence.attach(self.player)
            await room.settled()
            if why := room.why_closed():
                raise why
            if hello.token is not None:
                player_for(room, hello.token)  # unless removed meanwhile
        except Refusal as refusal:
            self._send_error(None, refusal)
            self.close(POLICY, refusal.code)
        if self.alive:
            self._subscribers = NativeSubscribers.of(room)
            self._subscribers.add(self, self.player)
            self.show(self._subscribers.encoder())
            for greet in self._server.greeters:
                greet(self)

    def _stop_hello_timer(self) -> None:
        timer, self._hello_timer = self._hello_timer, None
        if timer is not None and timer.active():
            timer.cancel()

    async def _propose_slowly(self, player: int, command: Any, asked: Command) -> None:
        id = asked.id
        try:
            operation = await self._server.rooms.preparer.operation_for(
                self._room, player, command, id, asked.turn
            )
        except Refusal as refusal:
            self._refuse_in_turn({"id": id}, refusal)
        else:
            self._room.propose(operation, partial(self._answer, id))

    def _propose_last(self, run: list[tuple[Any, Command]]) -> None:
        """The commands that it replaces get the same answer."""
        *replaced, (command, last) = run

        def answer(outcome: Outcome) -> None:
            for _, asked in replaced:
                if isinstance(outcome, Refusal):
                    self._send_error(asked.id, outcome)
                else:
                    self._send_ack(asked.id, outcome.seq)
            self._answer(last.id, outcome)

        operation = operations.command(self.player, command, last.id, None, last.turn)
        self.share.run_now(self._room.propose, operation, answer)

    def _answer(self, id: int | None, outcome: Outcome) -> None:
        subscribers = self._subscribers
        if isinstance(outcome, Refusal):
            self._send_error(id, outcome)
        elif (
            id is None
            or subscribers is None
            or not outcome.events
            or subscribers.merges(outcome)
        ):
            self._send_ack(id, outcome.seq)
        else:
            self._ack = id, outcome.seq

    def _refuse_in_turn(self, raw: object, refusal: Refusal) -> None:
        self._server.rooms.journal.meter.refused(self._room.rules.name, refusal.code)
        if self._merger is not None:
            self._merger.flush()
        id = raw.get("id") if isinstance(raw, dict) else None
        self._room.in_turn(
            partial(self._send_error, id if type(id) is int else None, refusal)
        )

    def _send_ack(self, id: int | None, seq: int) -> None:
        self.send(codec.encode({"type": "ack", "id": id, "seq": seq}))

    def _send_error(self, id: int | None, refusal: Refusal) -> None:
        error = {"type": "error", "id": id, "code": refusal.code}
        self.send(codec.encode({**refusal.details, **error, "detail": refusal.message}))
