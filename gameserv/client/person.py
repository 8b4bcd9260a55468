"""A person, on one device."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from gameserv.client.rest import call

Json = dict[str, Any]


class Person:
    """Made by a `Client`. Keep `key` to be the same person in a later run."""

    def __init__(self, api: str, patience: float, key: str) -> None:
        self.key = key
        self._url = f"{api}/me"
        self._patience = patience

    def me(self) -> Json:
        """Your `id`, `name`, `rooms`, `invitations`, `challenges` and `ratings`."""
        return self._call("GET", "")

    def rename(self, name: str) -> None:
        self._call("POST", "", {"name": name})

    def matches(self) -> Iterator[Json]:
        """All your past matches, newest first."""
        after = "0"
        while after:
            page = self._call("GET", f"/matches?after={after}")
            yield from page["matches"]
            after = page["next"]

    def opponents(self) -> list[Json]:
        """Whom you have played with lately."""
        return list(self._call("GET", "/opponents")["opponents"])

    def invitations(self) -> list[Json]:
        """The rooms that hold a seat for you. `Client.accept` takes one."""
        return list(self.me()["invitations"])

    def decline(self, room: str, reason: str = "") -> None:
        path = f"/invitations/{quote(room, safe='')}?reason={quote(reason, safe='')}"
        self._call("DELETE", path)

    def withdraw(self, room: str) -> None:
        """Call off a challenge that you sent."""
        self._call("DELETE", f"/challenges/{quote(room, safe='')}")

    def offer(self, game: str, options: Json) -> Json:
        """As a bot, be listed as online for a while. `stay_online` repeats it."""
        path = f"/offers/{quote(game, safe='')}"
        return self._call("POST", path, {"options": options})

    def end_offers(self) -> None:
        self._call("DELETE", "/offers")

    def block(self, person: str) -> None:
        self._call("POST", "/blocks", {"person": person})

    def unblock(self, person: str) -> None:
        self._call("DELETE", f"/blocks/{quote(person, safe='')}")

    def link_code(self) -> str:
        """For `Client.link` on another device."""
        return str(self._call("POST", "/links")["code"])

    def devices(self) -> list[Json]:
        return list(self._call("GET", "/devices")["devices"])

    def revoke(self, device: str) -> None:
        self._call("DELETE", f"/devices/{quote(device, safe='')}")

    def passkeys(self) -> list[Json]:
        return list(self._call("GET", "/devices")["passkeys"])

    def remove_passkey(self, passkey: str) -> None:
        self._call("DELETE", f"/passkeys/{quote(passkey, safe='')}")

    def push_key(self) -> str:
        """The server's public key, to make a Web Push subscription with."""
        return str(self._call("GET", "/push")["public_key"])

    def subscribe(self, subscription: Json) -> None:
        self._call("POST", "/push", subscription)

    def unsubscribe(self) -> None:
        self._call("DELETE", "/push")

    def export(self) -> Json:
        return self._call("GET", "/export")

    def erase(self) -> None:
        self._call("DELETE", "")

    def _call(self, method: str, path: str, body: object = None) -> Json:
        headers = {"Person-Key": self.key}
        answer: Json = call(
            method, self._url + path, self._patience, body, None, headers
        )
        return answer
