"""Plays a game's rules forward with no room around them."""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any

from attrs import evolve

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.chance import NoChance
from gameserv.engine.contract.choices import drawn_from, variants_of
from gameserv.engine.contract.game import Context, Streamed, Timeout, with_chance
from gameserv.engine.errors import LoggableError
from gameserv.engine.room import matches
from gameserv.engine.room.roster import Roster
from gameserv.engine.room.state import RoomMeta, RoomState
from gameserv.engine.room.transaction import Transaction

_MOST_LEGAL = 1000
_MOST_TIMEOUTS = 100
_VALUES_OF_A_CHOICE = 8

Step = tuple[int | None, list[Any]]
"""Who is next, and their commands. For the clock, None and a `Timeout`."""


def candidates(legal: Iterable[Any]) -> list[Any]:
    """The commands to weigh, with a few values for each `Range` and `Pick`."""
    every = (
        each for offer in legal for each in variants_of(offer, _VALUES_OF_A_CHOICE)
    )
    return list(islice(every, _MOST_LEGAL))


class CannotSearch(LoggableError):
    """Search cannot work here, for the reason given."""


class Simulator:
    """Players answer at once, so a clock runs out only when nobody can move."""

    def __init__(
        self, rules: Rulebook, room_state: RoomState, settings: Any, random: Random
    ) -> None:
        self.game = rules.game
        self.random = random
        self.rules = rules
        self._meta = meta = room_state.meta
        self.seats = tuple(filter(meta.in_match, meta.players.seats()))
        self._start = self._context = Context(
            room_state.at, random, settings, meta.host, roster=meta.players
        )
        self._place = 0

    def new_match(self) -> Any:
        """A first state for these players and options, with other luck."""
        players = Roster.of(
            [evolve(self._meta.players[seat], first_match=0) for seat in self.seats]
        )
        meta = RoomMeta(self._meta.options, players=players, host=self.seats[0])
        transaction = Transaction(self.rules, RoomState(meta=meta), self._start, {})
        matches.start(transaction)
        self.rewind()
        return transaction.state

    def rewind(self) -> None:
        """Put the clock back, for another playout."""
        self._context, self._place = self._start, 0

    def legal(self, state: Any, player: int) -> list[Any]:
        return list(islice(self.game.legal(state, player), _MOST_LEGAL))

    def next_step(self, state: Any) -> Step | None:
        """None if the game is over or stuck. Awaited players take turns."""
        if self.game.result(state) is not None:
            return None
        for offset in range(1, len(self.seats) + 1):
            place = (self._place + offset) % len(self.seats)
            if legal := self.legal(state, self.seats[place]):
                return self.seats[place], legal
        return None if self.game.deadline(state) is None else (None, [Timeout()])

    def after(self, state: Any, player: int | None, command: Any) -> Any:
        game = self.game
        if player is None:
            now = max(self._context.now, game.deadline(state) or 0)
            self._context = evolve(self._context, now=now)
        else:
            self._place = self.seats.index(player)
        command = drawn_from(command, self.random)
        for event in list(game.decide(state, player, command, self._context)):
            if isinstance(event, Streamed):
                raise CannotSearch("the game is played in real time")
            try:
                state = game.evolve(state, event)
            except NoChance:
                state = game.evolve(state, with_chance(event, self.random))
        return state

    def past_timeouts(self, state: Any) -> tuple[Any, tuple[int, list[Any]] | None]:
        """The next state in which a player can move, and who with which commands."""
        for _ in range(_MOST_TIMEOUTS):
            if (step := self.next_step(state)) is None:
                break
            if step[0] is not None:
                return state, (step[0], step[1])
            state = self.after(state, None, Timeout())
        return state, None

    def random_play(self, state: Any) -> Iterator[Any]:
        """The states that follow when everybody moves at random."""
        while step := self.next_step(state):
            state = self.after(state, step[0], self.random.choice(step[1]))
            yield state
