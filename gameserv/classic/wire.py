"""The base of a wire that lets the clients of another server connect unchanged."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, TypeVar

from twisted.web.resource import IResource

from gameserv.classic.rooms import GameRooms
from gameserv.engine.catalog import Rulebook
from gameserv.net import http
from gameserv.net.http.files import file_in
from gameserv.net.http.request import Request
from gameserv.net.socketio.endpoint import Endpoint
from gameserv.net.socketio.session import Handler, Session
from gameserv.net.websocket.protocol import Socket
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room
from gameserv.rooms.stored.archive import no_such_room

T = TypeVar("T")


class ClassicWire:
    """Turns messages into commands, and committed changes into messages.

    It is served under `/NAME/`, and at `/` as well by `twistd gameserv-NAME`. It
    holds no rule.
    """

    app: Any
    """Its Klein routes, made by `http.routes()`."""
    addresses: ClassVar[Sequence[str]] = ()
    """What to dial, for the front page: `ws:PATH` or `http:PATH` below its root."""
    root_segments: ClassVar[Sequence[str]] = ()
    """First path segments that reach it at the host's root under any command."""

    def __init__(self, server: Gateway, rules: Rulebook) -> None:
        self._server = server
        self.rules = rules
        self.rooms = GameRooms(server, rules)
        self.clock = server.rooms.clock
        self.limits = server.settings.limits
        self.settings = server.settings.games.get(rules.name, rules.default_settings)
        self.set_up()

    # A wire may override these.

    def set_up(self) -> None:
        """Called once, before the first request."""

    def body_limit(self, method: str, path: str) -> int | None:
        """A limit in bytes for a route that takes more than `limits.body_bytes`."""
        return None

    def body_refused(self, request: Request) -> None:
        """A body was too large, and is refused unread."""

    def allows_client_file(self, first_segment: str) -> bool:
        """Whether `web.client_dir` may answer such a path when this wire is at `/`."""
        return True

    # A wire calls these. They raise a `Refusal` when the answer is no.

    async def room_for(self, request: Request, key: str = "room") -> Room:
        """The room that the query names, or else the standing one.

        A room with a password is absent, since these wires have no field for one.
        """
        id = http.argument(request, key) or self.rules.name
        room = await self.rooms.find(id, request.address)
        if room.committed.meta.password_hash or room.head.meta.password_hash:
            raise no_such_room()
        return room

    def accept(self, request: Request, socket: Socket) -> IResource:
        """What a route returns to make its request a WebSocket."""
        return self._server.sockets.accept(request, socket)

    def socket_io(
        self,
        handler: Callable[[dict[str, str], Session], Handler],
        origins: Collection[str] = (),
    ) -> Endpoint:
        """A Socket.IO server, which calls `handler` with each session and its query."""
        return Endpoint(self._server.sessions, self._server.sockets, handler, origins)

    def count_request(self, address: str | None) -> None:
        """Count towards the address's `limits.messages_per_second`."""
        self._server.requests.charge(address)

    def player_of(self, room: Room, request: Request) -> int:
        """The native player whose token the request carries."""
        return self._server.admit(room, http.bearer(request) or "")

    async def check_password(
        self, room: Room, password: str | None, address: str | None
    ) -> None:
        await self._server.check_password(room, password, address)

    def key_matches(self, key: str, given: str | None, address: str | None) -> bool:
        """Compare a secret in constant time, and limit wrong guesses."""
        return self._server.key_matches(self.rules.name, key, given, address)

    def client_file(self, name: str) -> IResource | None:
        """A file of `web.client_dir`, if it is there."""
        folder = self._server.settings.web.client_dir
        return file_in(folder, [name.encode()]) if folder else None

    async def run_in_process(self, job: Callable[[], T], seconds: float) -> T:
        """Run a slow job that can be pickled. A failed one raises `JobFailed`."""
        share = self._server.rooms.shares.current()
        return await self._server.pool.uploads.run(job, key=share, seconds=seconds)
