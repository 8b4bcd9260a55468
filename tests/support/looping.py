"""A game that never returns from the function that a player names."""

from contextlib import suppress

from gameserv import Timeout
from tests.support.toys import Explode, Tally


def spin():
    while True:
        with suppress(Exception):
            sum(range(100))


class Looping(Tally):
    def decide(self, state, player, command, context):
        if command == Explode("decide") or isinstance(command, Timeout):
            spin()
        return super().decide(state, player, command, context)

    def view(self, state, player):
        return spin() if state.broken == "view" else {"total": state.total}
