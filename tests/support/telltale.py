"""A game whose every exception quotes its secret."""

from attrs import frozen

from gameserv import Game, Setup

HAND = "ace" + " of spades"  # in two parts, or a traceback's source line would have it


@frozen
class Fail:
    text: str


@frozen
class Held:
    hand: str


class Telltale(Game[Held]):
    setup = Setup(players=1)
    commands = (Fail,)

    def start(self, options, seats, random):
        return Held(HAND)

    def legal(self, state, player):
        return []

    def decide(self, state, player, command, context):
        try:
            return {}[state.hand]
        except KeyError as error:
            raise ValueError(f"{command.text} with {state}") from error

    def evolve(self, state, event):
        return state

    def view(self, state, player):
        return {}

    def result(self, state):
        return None
