"""Players of all five games who go on through any outage, and write down what they
are told. `tests.support.audit` holds that record against the journal."""

import json
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from random import Random
from urllib.parse import urlsplit

from attrs import Factory, define
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.support.process import until

SETTINGS = (
    "go.round_seconds=0.1",
    "go.idle_seconds=0",
    "booth.speed=40",
    "bela.pause_seconds=0.05",
    "cardsity.pause_seconds=0.1",
    "limits.messages_per_second=0",
    "limits.rooms_per_minute=0",
)
"""For the server: short clocks, so that timeouts fall among the moves."""

TABLES = {
    "bela": (4, {"turn_seconds": 0.3, "target": 501}),
    "booth": (2, {}),
    "cardsity": (3, {"max_rounds": 5}),
    "go": (2, {}),
    "memory": (2, {"pairs": 4, "turn_seconds": 0.3}),
}

_ANSWER_SECONDS = 10
_QUIET_SECONDS = 1
_LINK_FAULTS = (OSError, HTTPException, WebSocketException)


@define
class Move:
    room: str
    player: int
    id: int
    command: dict
    seq: int | None = None
    """Where the server said that it is stored."""
    refusal: str | None = None
    tries: int = 0
    overtaken: bool = False
    """Whether a try may still have been on its way when the next was sent."""


@define
class Record:
    rooms: dict = Factory(dict)
    """The game of each room that the server said it had made."""
    joins: list = Factory(list)
    """Room, player and name."""
    moves: list = Factory(list)
    sightings: set = Factory(set)
    """Room, player, `seq`, and `lasting(state)`."""
    surprises: list = Factory(list)
    """Answers that no outage excuses."""


def lasting(state):
    """What the journal alone decides of a state."""
    kept = {key: state[key] for key in ("status", "you", "view", "player_count")}
    # To JSON, 0 and 0.0 are one number.
    return json.dumps(json.loads(json.dumps(kept), parse_int=float), sort_keys=True)


class Party:
    """Plays from `with` to its end, each seat on a thread; half by WebSocket.

    Given several URLs, each connection goes to one of them at random.
    """

    def __init__(self, *urls, seed=0):
        self.record = Record()
        self.urls = [url.rstrip("/") for url in urls]
        self.over = threading.Event()
        self._random = Random(seed)
        self._threads = []
        self.tables = {}

    def __enter__(self):
        host = _Client(self, self._random.random())
        for game, (players, options) in TABLES.items():
            room, seats = host.open_table(game, players, options)
            self.tables[room] = game
            for number, seat in enumerate(seats):
                kind = _RestSeat if number % 2 else _SocketSeat
                self._threads.append(kind(self, self._random.random(), room, **seat))
        self._threads.append(_Drifter(self, self._random.random()))
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self.over.set()
        for thread in self._threads:
            thread.join()

    def acknowledged(self):
        """How many moves of each game's table were acknowledged."""
        moves = [move for move in list(self.record.moves) if move.seq is not None]
        return Counter(self.tables.get(move.room) for move in moves)

    def await_moves(self, each=1):
        """Return once every table has had so many more moves acknowledged."""
        before = self.acknowledged()

        def moved():
            assert not self.record.surprises, self.record.surprises
            time.sleep(0.05)
            now = self.acknowledged()
            return all(now[game] >= before[game] + each for game in TABLES)

        until(moved, "a move at every table")


class _Outage(Exception):
    def __init__(self, pending):
        self.pending = pending
        """Whether the request may yet be carried out."""


class _Client(threading.Thread):
    def __init__(self, party, seed):
        super().__init__(daemon=True)
        self.party, self.record, self.random = party, party.record, Random(seed)

    def run(self):
        try:
            while not self.party.over.is_set():
                try:
                    self.play()
                except (_Outage, *_LINK_FAULTS):
                    self.party.over.wait(self.random.uniform(0.05, 0.2))
        except Exception as error:
            self.record.surprises.append(repr(error))

    def call(self, method, path, body=None, token=None, seconds=_ANSWER_SECONDS):
        """The JSON of an answer or of a 409."""
        url = urlsplit(self.random.choice(self.party.urls))
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            with closing(HTTPConnection(url.netloc, timeout=seconds)) as link:
                data = None if body is None else json.dumps(body)
                link.request(method, f"{url.path}/api/v1{path}", data, headers)
                response = link.getresponse()
                status, answer = response.status, response.read()
        except _LINK_FAULTS as error:
            raise _Outage(isinstance(error, TimeoutError)) from None
        if status in (429, 502, 503, 504):
            raise _Outage(status != 429)
        assert status in (200, 201, 409), f"{method} {path}: {status} {answer}"
        return json.loads(answer)

    def open_table(self, game, players, options):
        """A join is not safe to send again, so an outage begins another room."""

        def attempt():
            with suppress(_Outage):
                room = self.create(game, options)
                return room, [self.sit(room, f"Seat {n}") for n in range(players)]

        return until(attempt, f"a table of {game}")

    def create(self, game, options):
        room = self.call("POST", "/rooms", {"game": game, "options": options})["id"]
        self.record.rooms[room] = game
        return room

    def sit(self, room, name):
        seat = self.call("POST", f"/rooms/{room}/players", {"name": name})
        self.record.joins.append((room, seat["player"], name))
        return {"player": seat["player"], "token": seat["token"]}

    def post(self, move, token):
        move.tries += 1
        body = {"id": move.id, "command": move.command}
        try:
            answer = self.call("POST", f"/rooms/{move.room}/commands", body, token)
        except _Outage as outage:
            move.overtaken |= outage.pending
            raise
        self.settle(move, answer.get("seq"), answer.get("code"))

    def settle(self, move, seq, refusal):
        assert refusal not in ("stale_id", "game_error"), (move, refusal)
        move.seq, move.refusal = seq, refusal


class _Drifter(_Client):
    """Starts a clock in one new room after another, and never comes back."""

    def play(self):
        room = self.create("go", {})
        seat = self.sit(room, "Drifter")
        self.sit(room, "Idler")  # a round ends at once if everybody has voted
        move = Move(room, seat["player"], 1, {"type": "vote", "point": 40})
        self.record.moves.append(move)
        self.post(move, seat["token"])
        self.party.over.wait(0.1)


class _Seat(_Client):
    def __init__(self, party, seed, room, player, token):
        super().__init__(party, seed)
        self.room, self.player, self.token = room, player, token
        self.move = None

    @property
    def unanswered(self):
        move = self.move
        return move is not None and move.seq is None and move.refusal is None

    def see(self, state):
        sighting = (self.room, self.player, state["seq"], lasting(state))
        self.record.sightings.add(sighting)

    def choose(self, state):
        # Now and then too slow for the turn's clock.
        self.party.over.wait(0.35 if self.random.random() < 0.03 else 0.01)
        # A new id even after a refusal, so that the journal tells the two apart.
        id = self.move.id + 1 if self.move else 1
        self.move = Move(self.room, self.player, id, self.random.choice(state["legal"]))
        self.record.moves.append(self.move)


class _RestSeat(_Seat):
    def play(self):
        if self.unanswered:
            self.post(self.move, self.token)
        state = self._state()
        while not state["legal"] and not self.party.over.is_set():
            state = self._state(f"?after={state['seq']}", _QUIET_SECONDS)
        if state["legal"]:
            self.choose(state)

    def _state(self, query="", seconds=_ANSWER_SECONDS):
        state = self.call(
            "GET", f"/rooms/{self.room}{query}", None, self.token, seconds
        )
        self.see(state)
        return state


class _SocketSeat(_Seat):
    def play(self):
        url = "ws" + self.random.choice(self.party.urls).removeprefix("http")
        url += f"/api/v1/rooms/{self.room}/ws"
        with connect(url, proxy=None, max_queue=None, close_timeout=0.1) as link:
            link.send(json.dumps({"type": "hello", "token": self.token, "legal": True}))
            self._state = None
            while self._state is None:
                self._hear(link, _ANSWER_SECONDS)
            while not self.party.over.is_set():
                self._take_turn(link)

    def _take_turn(self, link):
        with suppress(TimeoutError):
            while True:
                self._hear(link, 0)
        behind = self.move and (self.move.seq or 0) > self._state["seq"]
        if not self.unanswered and self._state["legal"] and not behind:
            self.choose(self._state)
        if self.unanswered:
            self._send(link, self.move)
            return
        try:
            self._hear(link, _QUIET_SECONDS)
        except TimeoutError:
            link.send('{"type": "ping"}')
            self._hear(link, _ANSWER_SECONDS)

    def _send(self, link, move):
        move.tries += 1
        message = {"type": "command", "id": move.id, "command": move.command}
        link.send(json.dumps(message))
        try:
            while self.unanswered:
                self._hear(link, _ANSWER_SECONDS)
        except (TimeoutError, _Outage):
            move.overtaken = True
            raise

    def _hear(self, link, seconds):
        message = json.loads(link.recv(seconds))
        kind = message["type"]
        if kind == "state":
            self._state = message
            self.see(message)
        if kind == "error" and message["code"] in ("unavailable", "too_fast"):
            raise _Outage(True)
        if kind in ("ack", "error") or "ack" in message:
            id = message.get("ack", message.get("id"))
            assert self.unanswered and id == self.move.id, message
            self.settle(self.move, message.get("seq"), message.get("code"))
