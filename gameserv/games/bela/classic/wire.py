"""The classic wire: Socket.IO clients of either dialect, as players of a room."""

from functools import partial

from gameserv.classic import ClassicWire, http
from gameserv.classic.http import Request
from gameserv.classic.socketio import Answer
from gameserv.games.bela.classic.connection import Connection
from gameserv.games.bela.classic.seating import Seating


class BelaWire(ClassicWire):
    # A path in the address would be a namespace to these clients, not a prefix.
    addresses = ("http:/",)
    root_segments = ("socket.io",)
    app = http.routes()

    def set_up(self) -> None:
        origins = self.settings.origins.replace(",", " ").split()
        self._endpoint = self.socket_io(
            partial(Connection, Seating(self)),
            {origin.rstrip("/") for origin in origins},
        )

    def body_refused(self, request: Request) -> None:
        self._endpoint.body_refused(request)

    @app.route("/socket.io")
    @app.route("/socket.io/")
    def render(self, request: Request) -> Answer:
        return self._endpoint.render(request)
