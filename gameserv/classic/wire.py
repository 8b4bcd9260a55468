"""The base of a wire that lets the clients of another server connect unchanged."""

from collections.abc import Sequence
from typing import Any, ClassVar

from gameserv.engine.catalog import Rulebook
from gameserv.net.http import argument
from gameserv.net.http.request import Request
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import no_such_room
from gameserv.rooms.room import Room


class ClassicWire:
    """Turns messages into commands, and committed changes into messages.

    It is served under `/NAME/`, and at `/` as well by `twistd gameserv-NAME`. It
    holds no rule.
    """

    app: Any
    """Its routes: made by `http.routes()`."""
    addresses: ClassVar[Sequence[str]] = ()
    """What to dial, for the front page: `ws:PATH` or `http:PATH` below its root."""
    root_segments: ClassVar[Sequence[str]] = ()
    """First path segments that reach it at the host's root under any command."""

    def __init__(self, server: Gateway, rules: Rulebook) -> None:
        self.server = server
        self.rules = rules
        self.settings = server.settings.games.get(rules.name, rules.default_settings)

    def body_limit(self, method: str, path: str) -> int | None:
        """A limit in bytes for a route that takes more than `limits.body_bytes`."""
        return None

    def body_refused(self, request: Request) -> None:
        """A body was too large, and is refused unread."""

    def allows_client_file(self, first_segment: str) -> bool:
        """Whether `web.client_dir` may answer such a path when this wire is at `/`."""
        return True

    async def room_for(self, request: Request, key: str = "room") -> Room:
        """The room that the query names, or else the standing one.

        A room with a password is absent, since these wires have no field for one.
        """
        id = argument(request, key) or self.rules.name
        room = await self.server.find_room(id, request.address)
        locked = room.committed.meta.password_hash or room.head.meta.password_hash
        if room.rules is not self.rules or locked:
            raise no_such_room()
        return room
