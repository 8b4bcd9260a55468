"""A game that never returns from the function that a player names."""

from contextlib import suppress

from tests.support.toys import Explode, Noted, Tally


def spin():
    while True:
        with suppress(Exception):
            sum(range(100))


class Looping(Tally):
    def decide(self, state, player, command, context):
        if command == Explode("decide") or (player is None and is_due(state, context)):
            spin()
        if isinstance(command, Explode):
            return [Noted(f"break {command.place}")]
        return super().decide(state, player, command, context)

    def view(self, state, player):
        return spin() if state.broken == "view" else {"total": state.total}


def is_due(state, context):
    return state.due is not None and state.due <= context.now
