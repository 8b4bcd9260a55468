"""The loop that keeps a bot listed, answers its challenges and finds its rooms."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event

from gameserv.client.online.key_file import default_key_file, kept_key
from gameserv.client.online.visit import Visit, log, why_not
from gameserv.client.rest import PASSING_REFUSALS
from gameserv.client.seat import Json, Seat
from gameserv.client.server import Client
from gameserv.engine.errors import Refusal

AT_ONCE = 8

_POLL_SECONDS = 1
_MOST_ROOMS = 100
"""As many as `GET /me` lists."""


def stay_online(
    choose: Callable[[Json], Json],
    url: str,
    games: Mapping[str, Json],
    name: str,
    *,
    key_file: Path | str | None = None,
    invitation: str | None = None,
    at_once: int = AT_ONCE,
    tournaments: Sequence[str] = (),
    rated_matches: int = 0,
    stop: Event | None = None,
) -> None:
    """Play `choose(state)` against whoever asks, until Ctrl-C or until `stop` is set.

    `games` gives, for each game, the options that a room must have.
    """
    if not games or at_once < 1:
        raise ValueError("a bot needs a game, and at_once must be at least 1")
    client, stop = Client(url), stop or Event()
    path = Path(key_file or default_key_file(name, url))
    key = kept_key(path, lambda: client.new_person(name, invitation, bot=True).key)
    bot = _Bot(Client(url, key=key), key, choose, games, at_once)
    bot.tournaments, bot.rated_matches = [*tournaments], rated_matches
    try:
        bot.run(stop)
    except Refusal as refusal:
        if refusal.code in ("unknown_person", "invitation_required"):
            why = f"{url} does not know the key in {path}. Delete it to make a new bot."
            raise Refusal(refusal.code, why) from None
        raise
    finally:
        bot.go_offline()


class _Bot:
    def __init__(
        self,
        client: Client,
        key: str,
        choose: Callable[[Json], Json],
        games: Mapping[str, Json],
        at_once: int,
    ) -> None:
        self.tournaments: list[str] = []
        """Those that it has yet to enter."""
        self.rated_matches = 0
        self._client = client
        self._person = client.person(key)
        self._choose = choose
        self._games = dict(games)
        self._at_once = at_once
        self._name = ""
        self._visits: dict[str, Visit] = {}
        self._refused: set[str] = set()
        self._offer_due = 0.0
        self._levels: list[tuple[str, str]] | None = None
        """The game and the level of each rated match that is still to come."""
        self._rated_room = ""

    def run(self, stop: Event) -> None:
        was_online = None
        while not stop.is_set():
            try:
                self._look_round()
                if not was_online:
                    log.info("%s is online for %s", self._name, ", ".join(self._games))
                was_online = True
            except (ConnectionError, Refusal) as error:
                if _is_final(error):
                    raise
                if was_online is not False:
                    log.warning("%s; trying again", error)
                was_online, self._offer_due = False, 0
            stop.wait(_POLL_SECONDS)

    def go_offline(self) -> None:
        for visit in self._visits.values():
            visit.hang_up()
        with suppress(ConnectionError, Refusal):
            self._person.end_offers()

    def _look_round(self) -> None:
        if time.monotonic() >= self._offer_due:
            self._offer()
        # Before we ask, or the answer could name a room that we have just left.
        self._visits = {room: it for room, it in self._visits.items() if it.is_alive()}
        me = self._person.me()
        self._name = me["name"]
        for visit in self._visits.values():
            visit.leave_if_unneeded()
        rooms = [*me["rooms"], *reversed(me["invitations"])]
        self._refused &= {each["id"] for each in rooms}
        for room in rooms:
            if room["id"] not in self._visits and room["id"] not in self._refused:
                self._consider(room)
        while self.tournaments:
            self._enter(self.tournaments[-1])
            self.tournaments.pop()
        if self.rated_matches and self._rated_room not in self._visits:
            self._play_next_level()

    def _offer(self) -> None:
        for game, options in self._games.items():
            offered = self._person.offer(game, options)
            self._games[game] = offered["options"]
            self._offer_due = time.monotonic() + offered["seconds"] / 3

    def _enter(self, id: str) -> None:
        """A refusal must not stop a bot that restarts after its tournament."""
        try:
            self._client.tournament(id, self._person).enter(self._name)
            log.info("tournament %s: entered", id)
        except Refusal as refusal:
            if not _is_final(refusal):
                raise
            log.warning("tournament %s: %s", id, refusal)

    def _consider(self, room: Json) -> None:
        """One of our rooms, a challenge, or a tournament's table."""
        id, game = room["id"], room["game"]
        try:
            if room.get("challenge") and (reason := self._why_decline(id, game)):
                self._person.decline(id, reason)
                log.info("room %s: declined. %s", id, reason)
            elif game in self._games:
                self._visit(self._client.join(id, self._name), game)
        except Refusal as refusal:
            log.warning("room %s: %s", id, refusal)
            if _is_final(refusal):
                self._refused.add(id)

    def _why_decline(self, room: str, game: str) -> str | None:
        if game not in self._games:
            return f"I play only {', '.join(self._games)}."[:200]
        busy = sum(each.is_busy for each in self._visits.values())
        if busy >= self._at_once or len(self._visits) >= _MOST_ROOMS:
            return "I am busy with other matches. Try again later."
        return why_not(self._games[game], self._client.terms(room)["options"])

    def _visit(self, seat: Seat, game: str) -> None:
        log.info("room %s: playing %s", seat.room, game)
        self._visits[seat.room] = visit = Visit(seat, self._choose, self._games[game])
        visit.start()

    def _play_next_level(self) -> None:
        client = self._client
        if self._levels is None:
            self._levels = self.rated_matches * [
                (game, each["name"])
                for game in self._games
                for each in client.leaderboard(game, bots=True)
                if each["id"] is None
            ]
        if not self._levels:
            log.info("the rated matches are played")
            self.rated_matches = 0
            return
        game, level = self._levels[-1]
        room = client.create(game, self._games[game], rated=True)
        seat = client.join(room, self._name)
        for _ in range(1, seat.state["min_players"]):
            seat.add_bot(level)
        self._levels.pop()
        self._rated_room = room
        self._visit(seat, game)


def _is_final(error: ConnectionError | Refusal) -> bool:
    return isinstance(error, Refusal) and error.code not in PASSING_REFUSALS
