"""The way into a server's rooms."""

from typing import Any
from urllib.parse import quote

from gameserv.client.rest import call
from gameserv.client.seat import Seat


class Client:
    """A server, by the address of its lobby.

    `patience` is how many seconds to bear with a lost connection or a limit.
    """

    def __init__(
        self, url: str = "http://127.0.0.1:8080", patience: float = 60
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"{url!r} must begin with http:// or https://")
        self._rooms = f"{url.rstrip('/')}/api/v1/rooms"
        self._patience = patience

    def create(
        self,
        game: str,
        options: dict[str, Any] | None = None,
        listed: bool = False,
        password: str | None = None,
    ) -> str:
        """Make a room, and get its id."""
        body = {
            "game": game,
            "options": options,
            "listed": listed,
            "password": password,
        }
        return str(call("POST", self._rooms, self._patience, body)["id"])

    def join(self, room: str, name: str, password: str | None = None) -> Seat:
        body = {"name": name, "password": password}
        joined = call("POST", f"{self._url_of(room)}/players", self._patience, body)
        return self.resume(room, joined["token"])

    def resume(self, room: str, token: str) -> Seat:
        """Take up a seat again, by its `token`."""
        return Seat(self._url_of(room), self._patience, token=token)

    def watch(self, room: str, password: str | None = None) -> Seat:
        """A spectator's seat."""
        return Seat(self._url_of(room), self._patience, password=password)

    def _url_of(self, room: str) -> str:
        return f"{self._rooms}/{quote(room, safe='')}"
