"""What every wire of a server works with, native or classic."""

from collections.abc import Callable
from typing import Any

from gameserv.engine.errors import Refusal
from gameserv.net.descriptors import most_connections, raise_file_limit
from gameserv.net.http import root_of
from gameserv.net.http.proxies import SeenProxies
from gameserv.net.http.request import Request
from gameserv.net.lan import for_others
from gameserv.net.limits import Occupancy, RateLimiters
from gameserv.net.socketio.sessions import Sessions
from gameserv.net.websocket.protocol import Sockets
from gameserv.rooms.admission.attempt_limits import RoomFinder, Secrets
from gameserv.rooms.admission.joining import player_for
from gameserv.rooms.live.room import Room
from gameserv.rooms.live.talk import Talk
from gameserv.rooms.registry import Rooms
from gameserv.workers.pool import Pool


class Gateway:
    def __init__(self, rooms: Rooms, pool: Pool) -> None:
        settings = rooms.settings
        clock, limits = rooms.clock, settings.limits
        self.rooms = rooms
        self.pool = pool
        self.settings = settings
        self.talk = Talk(rooms)
        self.vetoes: list[Callable[[str | None, str | None], None]] = []
        """Each may refuse an address or a person."""
        self.newcomer_vetoes: list[Callable[[str | None], None]] = []
        """Each may refuse a guest or a new person from an address."""
        self.proxies = SeenProxies()
        self.greeters: list[Callable[[Any], None]] = []
        """Each is given every native socket that has said hello."""
        self.listening_on: str | None = None
        # A client that is being sent a file holds that file open too.
        files_each = 2 if settings.web.client_dir else 1
        most = most_connections(limits.connections, raise_file_limit(), files_each)
        self.occupancy = Occupancy("connections", limits.connections_per_address, most)
        self.sockets = Sockets(clock, limits, self.occupancy)
        self.sessions = Sessions(clock, limits, most)
        self.requests = RateLimiters(clock, "requests", limits.messages_per_second)
        self.new_rooms = RateLimiters(clock, "new rooms", limits.rooms_per_minute, 60)
        secrets = Secrets(rooms, limits)
        self.check_password = secrets.check_password
        self.key_matches = secrets.key_matches
        self.find_room = RoomFinder(rooms, limits).find

    def admit(self, room: Room, token: str) -> int:
        """A request's player. It counts against their limit, and as their presence."""
        player = self.player_for(room, token)
        self.requests.charge((room.id, player))
        room.presence.touch(player)
        return player

    def player_for(self, room: Room, token: str) -> int:
        player = player_for(room, token)
        self.vet(person=room.committed.meta.players[player].person)
        return player

    def vet(self, address: str | None = None, person: str | None = None) -> None:
        """Refuse whoever is banned."""
        for veto in self.vetoes:
            veto(address, person)

    def vet_newcomer(self, address: str | None) -> None:
        for veto in self.newcomer_vetoes:
            veto(address)

    def dismiss_the_vetoed(self) -> None:
        for socket in list(self.sockets.open):
            try:
                self.vet(socket.address)
                socket.check_access()
            except Refusal as refusal:
                socket.dismiss(refusal)

    def page_of(self, room: Room, request: Request, dialled: str | None = None) -> str:
        return f"{self.public_url(request, dialled)}/r/{room.id}"

    def public_url(self, request: Request, dialled: str | None = None) -> str:
        """Where others reach this server, without a last slash."""
        dialled = for_others(dialled or root_of(request), self.listening_on)
        return (self.settings.web.public_url or dialled).rstrip("/")

    async def close(self) -> None:
        """Answer what is on its way to the store, then hang up."""
        await self.rooms.close()
        self.sessions.close()
        await self.sockets.close()
