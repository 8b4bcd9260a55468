"""A tournament, as one person or a spectator sees it."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from gameserv.client.person import Json
from gameserv.client.rest import call
from gameserv.engine.errors import Refusal

_POLL_SECONDS = 40


class Tournament:
    """Made by a `Client`."""

    def __init__(
        self, api: str, patience: float, id: str, headers: Mapping[str, str]
    ) -> None:
        self.id = id
        self._api = api
        self._url = f"{api}/tournaments/{quote(id, safe='')}"
        self._patience = patience
        self._headers = headers

    def state(self, after: int = 0) -> Json:
        """With `after`, it waits up to 25 s for a later `version`."""
        return dict(self._get(f"?after={after}", seconds=_POLL_SECONDS))

    def next_room(self) -> str | None:
        """Wait until you have a table, and give its room. None once it is all over."""
        state = self.state()
        while state["status"] != "over":
            room = (state["you"] or {}).get("room")
            if room and self._is_open(room):
                return str(room)
            state = self.state(after=state["version"])
        return None

    def standings_csv(self) -> str:
        return str(
            self._get("/standings.csv", read=lambda it: it.read().decode("utf-8-sig"))
        )

    def live(self) -> list[Json]:
        """The scores at the tables that are in play."""
        return list(self._get("/live")["tables"])

    def enter(self, name: str, partner: int | None = None, device: bool = True) -> int:
        """The entrant's number. With no `device`, the organiser enters another."""
        body: Json = {
            "name": name,
            "entrant": partner,
            "people": None if device else [],
        }
        return int(self._call("POST", "/entrants", body)["entrant"])

    def withdraw(self, entrant: int) -> None:
        self._call("DELETE", f"/entrants/{entrant}")

    def readmit(self, entrant: int) -> None:
        self._call("POST", f"/entrants/{entrant}")

    def begin_round(
        self,
        game: str | None = None,
        options: Json | None = None,
        tables: Sequence[Sequence[int]] = (),
    ) -> Json:
        """`game` is for a night. `tables` are paired by hand."""
        body = {"game": game, "options": options, "tables": tables}
        return self._call("POST", "/rounds", body)

    def add_table(self, entrants: Sequence[int]) -> Json:
        return self._call("POST", "/tables", {"entrants": entrants})

    def set_result(
        self,
        table: int,
        ranks: Mapping[int, int],
        scores: Mapping[int, float] | None = None,
    ) -> None:
        body = {"ranks": dict(ranks), "scores": dict(scores or {})}
        self._call("POST", f"/tables/{table}/result", body)

    def void(self, table: int) -> None:
        self._call("DELETE", f"/tables/{table}/result")

    def hand_over(self, person: str) -> None:
        self._call("POST", "/organiser", {"person": person})

    def end(self) -> None:
        self._call("POST", "/end")

    def _is_open(self, room: str) -> bool:
        """The tournament hears of a room's end a moment after its players do."""
        url = f"{self._api}/rooms/{room}"
        try:
            state = call("GET", url, self._patience, None, None, self._headers, True)
        except Refusal as refusal:
            if refusal.code != "no_such_room":
                raise
            return False
        return bool(state["status"] != "over")

    def _get(self, path: str, **how: Any) -> Any:
        url, headers = self._url + path, self._headers
        return call("GET", url, self._patience, None, None, headers, True, **how)

    def _call(self, method: str, path: str, body: object = None) -> Json:
        url, headers = self._url + path, self._headers
        return dict(
            call(
                method, url, self._patience, body, None, headers, seconds=_POLL_SECONDS
            )
        )
