"""Tables of any game, played as the page plays them.

Each seat is a person with a socket of its own. It asks for `legal` and for deltas,
applies the patches, and sends a random legal command with its `id` and `turn`.
"""

from collections import deque
from random import Random

import orjson
from attrs import frozen

from gameserv.client.patch import apply_patch
from tests.bench import load
from tests.bench.connections import Socket, each, fetch


@frozen
class Kind:
    game: str
    players: int
    options: dict
    hurry: tuple = ()
    """What the host may send when nobody can move."""


# No clock runs out while a table waits for the other contenders.
KINDS = {
    "tic-tac-toe": Kind("tictactoe", 2, {}),
    "Bela for four": Kind("bela", 4, {}),
    "Cardsity for four": Kind("cardsity", 4, {"pick_seconds": 300}),
    "a duel of 9×9 Go": Kind("go", 2, {"duel": True}),
    "memory for two": Kind("memory", 2, {"turn_seconds": 3600}),
    "the booth for two": Kind("booth", 2, {}, ({"type": "quick_start"},)),
}
# No table waits out a pause, and the booth's round outlasts the run.
SETTINGS = ("bela.pause_seconds=0", "cardsity.pause_seconds=0", "booth.speed=0.001")
_STUCK_SECONDS = 200
_GO_MOVES = 60


class Seat(Socket):
    state = None
    unanswered = False
    bytes = 0

    def __init__(self, changed):
        self._changed, self._id = changed, 0

    async def enter(self, port, path):
        name = {"name": "Player"}
        key = (await fetch(port, "/api/v1/people", name))["key"]
        token = (await fetch(port, f"{path}/players", name, person=key))["token"]
        await self.connect(port, f"{path}/ws")
        self.send({"type": "hello", "token": token, "legal": True, "deltas": True})
        return self

    def choices(self):
        state = self.state
        if state["status"] == "waiting":
            return [{"type": "start"}]
        if state["status"] == "over":
            agreed = state["rematch"]["agreed"] if state["rematch"] else ()
            return [] if state["you"]["player"] in agreed else [{"type": "rematch"}]
        # Random Go would end at once with passes, and never without them.
        if state["game"] == "go" and state["view"]["moves"] >= _GO_MOVES:
            return [{"type": "resign"}]
        stones = [each for each in state["legal"] if each["type"] == "vote"]
        # In the booth, one goes on by changing parts.
        changes = (each for each in state["may"] if each["type"] == "place")
        return stones or state["legal"] or list(changes)

    def play(self, command):
        self._id, self.unanswered = self._id + 1, True
        message = {"type": "command", "id": self._id, "command": command}
        if self.state["status"] == "playing":
            message["turn"] = self.state["turn"]
        self.send(message)

    def received(self, payload):
        self.bytes += len(payload)
        message = orjson.loads(payload)
        if message["type"] == "state":
            self.state = message
        elif message["type"] == "patch":
            apply_patch(self.state, message["patch"])
        else:
            assert message["type"] == "ack", message
        if message.get("ack", message.get("id")) == self._id:
            self.unanswered = False
        self._changed()


class Table:
    """A move is done when it is answered and every seat has the same newer state."""

    _done = _mover = None

    def __init__(self, kind, number):
        self.seats, self._kind, self._random = [], kind, Random(number)

    async def open(self, port):
        kind = self._kind
        made = await fetch(
            port, "/api/v1/rooms", {"game": kind.game, "options": kind.options}
        )
        for _ in range(kind.players):  # in order, so the first seat is the host's
            seat = Seat(self._go_on)
            self.seats.append(await seat.enter(port, f"/api/v1/rooms/{made['id']}"))

    def move(self, done):
        self._done = done
        self._go_on()

    def _go_on(self):
        states = [seat.state for seat in self.seats]
        if not self._done or None in states or len({s["seq"] for s in states}) > 1:
            return
        if self._mover is None:
            self._begin(states[0])
        elif not self._mover.unanswered and states[0]["seq"] > self._seq:
            done, self._done, self._mover = self._done, None, None
            done()

    def _begin(self, state):
        seats = self.seats
        if state["status"] == "playing":
            seats = self._random.sample(seats, len(seats))
        offers = ((seat, choices) for seat in seats if (choices := seat.choices()))
        seat, choices = next(offers, (self.seats[0], self._kind.hurry))
        if choices:
            self._mover, self._seq = seat, state["seq"]
            seat.play(self._random.choice(choices))
        else:  # the game's timer will soon let somebody move
            assert (state["seconds_left"] or 0) < _STUCK_SECONDS, state


async def tables(kinds, port, stagger):
    """One of each of `kinds`, some way into its game: up to `stagger` moves."""

    async def open_(numbered):
        number, kind = numbered
        table = Table(kind, number)
        await table.open(port)
        for _ in range(1 + Random(number).randrange(stagger)):
            await load.moved(table)
        return table

    return deque(await each(open_, enumerate(kinds)))
