"""The way into a server's rooms."""

from collections.abc import Mapping, Sequence
from secrets import token_urlsafe
from typing import Any
from urllib.parse import quote

from gameserv.client.person import Person
from gameserv.client.rest import call
from gameserv.client.seat import Seat
from gameserv.client.tournament import Tournament


class Client:
    """A server, by the address of its lobby.

    `patience` is how many seconds to bear with a lost connection or a limit.
    With a person's `key`, it acts as that person wherever a call names no other.
    A server for members needs one.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8080",
        patience: float = 60,
        key: str | None = None,
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"{url!r} must begin with http:// or https://")
        self._api = f"{url.rstrip('/')}/api/v1"
        self._rooms = f"{self._api}/rooms"
        self._patience = patience
        self._key = key

    def create(
        self,
        game: str,
        options: dict[str, Any] | None = None,
        listed: bool = False,
        password: str | None = None,
        rated: bool = False,
        seats: Sequence[str] = (),
        key: str | None = None,
        person: Person | None = None,
    ) -> str:
        """Make a room, and get its id. `seats` reserves it for these people."""
        body = {
            "game": game,
            "options": options,
            "listed": listed,
            "password": password,
            "rated": rated,
            "seats": list(seats),
            "key": key,
        }
        headers = self._headers(person)
        return str(call("POST", self._rooms, self._patience, body, None, headers)["id"])

    def challenge(
        self,
        person: Person,
        opponent: str,
        game: str,
        options: dict[str, Any] | None = None,
        rated: bool = False,
    ) -> Seat:
        """The first seat in a new room, whose second is held for `opponent`, an id."""
        me = person.me()
        seats = me["id"], opponent
        room = self.create(game, options, rated=rated, seats=seats, person=person)
        return self.join(room, me["name"], person=person)

    def accept(self, person: Person, room: str) -> Seat:
        """Take the seat that one of the person's invitations holds."""
        return self.join(room, person.me()["name"], person=person)

    def terms(self, room: str, person: Person | None = None) -> dict[str, Any]:
        """What a room would play: its `game`, `options`, `rated` and more."""
        return dict(self._get(f"{self._url_of(room)}/invitation", person))

    def join(
        self,
        room: str,
        name: str,
        password: str | None = None,
        person: Person | None = None,
    ) -> Seat:
        body = {"name": name, "password": password}
        joined = self._ask_for_seat(f"{self._url_of(room)}/players", body, person)
        return self._seat(room, person, token=joined["token"])

    def quick_play(
        self,
        game: str,
        name: str,
        options: dict[str, Any] | None = None,
        rated: bool = False,
        person: Person | None = None,
    ) -> Seat:
        """A seat in a public room that has these options."""
        body = {"game": game, "name": name, "options": options, "rated": rated}
        joined = self._ask_for_seat(f"{self._api}/quick-play", body, person)
        return self._seat(joined["id"], person, token=joined["token"])

    def resume(self, room: str, token: str) -> Seat:
        """Take up a seat again, by its `token`."""
        return self._seat(room, None, token=token)

    def watch(self, room: str, password: str | None = None) -> Seat:
        """A spectator's seat."""
        return self._seat(room, None, password=password)

    def new_person(
        self, name: str, invitation: str | None = None, bot: bool = False
    ) -> Person:
        """`invitation` is the code of a server for members."""
        body = {"name": name, "invitation": invitation, "bot": bot}
        made = call("POST", f"{self._api}/people", self._patience, body)
        return self.person(made["key"])

    def link(self, code: str) -> Person:
        """The person who made this link code, with a key for this device."""
        made = call("POST", f"{self._api}/people/link", self._patience, {"code": code})
        return self.person(made["key"])

    def person(self, key: str) -> Person:
        return Person(self._api, self._patience, key)

    def profile(self, person: str) -> dict[str, Any]:
        """The name and ratings of the person with this id."""
        url = f"{self._api}/people/{quote(person, safe='')}/profile"
        return dict(self._get(url))

    def leaderboard(self, game: str, bots: bool = False) -> list[dict[str, Any]]:
        url = f"{self._api}/games/{quote(game, safe='')}/leaderboard"
        return list(self._get(url)["bots" if bots else "people"])

    def members(self) -> list[dict[str, Any]]:
        """The people of a server for members, and who is online."""
        return list(self._get(f"{self._api}/members")["members"])

    def _get(self, url: str, person: Person | None = None) -> Any:
        return call("GET", url, self._patience, headers=self._headers(person))

    def _headers(self, person: Person | None) -> dict[str, str]:
        key = person.key if person else self._key
        return {"Person-Key": key} if key else {}

    def _seat(self, room: str, person: Person | None, **credential: str | None) -> Seat:
        headers = self._headers(person)
        return Seat(self._url_of(room), self._patience, headers=headers, **credential)

    def new_tournament(
        self, organiser: Person, name: str, format: str, **plan: Any
    ) -> Tournament:
        """`plan` has the other fields of `POST /tournaments`, such as `game`."""
        body = {"name": name, "format": format, **plan}
        url, headers = f"{self._api}/tournaments", {"Person-Key": organiser.key}
        made = call("POST", url, self._patience, body, None, headers)
        return self.tournament(made["id"], organiser)

    def tournament(self, id: str, person: Person | None = None) -> Tournament:
        return Tournament(self._api, self._patience, id, self._headers(person))

    def tournaments(self) -> list[dict[str, Any]]:
        """The listed ones that are not over."""
        found = self._get(f"{self._api}/tournaments")
        return list(found["tournaments"])

    def _ask_for_seat(
        self, url: str, body: Mapping[str, object], person: Person | None
    ) -> Any:
        """The key makes it safe to ask again after a lost answer."""
        headers = self._headers(person)
        body = {**body, "key": token_urlsafe()}
        return call("POST", url, self._patience, body, None, headers, repeatable=True)

    def _url_of(self, room: str) -> str:
        return f"{self._rooms}/{quote(room, safe='')}"
