from gameserv import Result
from tests.web.outside.nim.rules import Nim


class ScoredNim(Nim):
    """Take the most sticks."""

    title = "Scored Nim"

    def undoable(self, before, after):
        return True

    def score(self, state, player):
        return sum(state.taken[state.seats.index(player) :: 2])

    def result(self, state):
        return None if state.sticks else Result()
