from enum import Enum
from typing import Annotated, Literal

from attrs import evolve, frozen

from gameserv import Between, Free, Game, Length, Map, Result, Setup


@frozen
class Round:
    players: tuple[int, ...]
    moves: Map[int, object] = Map()


def one_round(*offers, view=lambda state, player: {}, **overrides):
    """A game in which all send one of `offers` at once. `Round.moves` keeps them."""

    class OneRound(Game[Round]):
        setup = Setup(players=4, min_players=1)
        commands = tuple(dict.fromkeys(map(type, offers)))

        def start(self, options, seats, random):
            return Round(tuple(seats))

        def legal(self, state, player):
            return () if player in state.moves else offers

        def evolve(self, state, move):
            return evolve(state, moves=state.moves.set(move.player, move.command))

        def view(self, state, player):
            return view(state, player)

        def result(self, state):
            if len(state.moves) < len(state.players):
                return None
            return self.outcome(state)

        def outcome(self, state):
            return Result(ranks={player: player + 1 for player in state.players})

    return type("OneRound", (OneRound,), overrides)


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


@frozen
class Wait:
    pass


@frozen
class Paint:
    colour: Colour | None
    cell: tuple[Annotated[int, Between(1, 2)], bool]


@frozen
class Bid:
    amount: Annotated[int, Between(1, 3), Free()]


@frozen
class Raise:
    to: Annotated[int, Between(1, 9)]


@frozen
class Mix:
    colours: tuple[Colour, ...]


@frozen
class Give:
    cards: Annotated[tuple[Literal["a", "b", "c"], ...], Length(0, 9)]


@frozen
class Count:
    number: int


@frozen
class Say:
    text: str


@frozen
class Aim:
    x: Annotated[int, Between(0, 999)]
    y: Annotated[int, Between(0, 999)]
