from attrs import frozen

from gameserv import Game, Result, Setup, Start


@frozen
class GoHome:
    pass


@frozen
class Evening:
    seats: tuple[int, ...]
    over: bool = False


class Party(Game[Evening]):
    """Thirty players on the default table, with much to show."""

    title = "Party"
    setup = Setup(players=30, min_players=2, start=Start.BY_HOST)
    commands = (GoHome,)

    def start(self, options, seats, random):
        return Evening(tuple(seats))

    def legal(self, state, player):
        return [GoHome()]

    def evolve(self, state, move):
        return Evening(state.seats, over=True)

    def view(self, state, player):
        return {
            "prompt": "Who goes home first?",
            "scores": {each: self.score(state, each) for each in state.seats[:10]},
            "board": [["x", "o", None] * 2] * 6,
            "jokes": [f"Joke number {number} is a long one" for number in range(20)],
        }

    def score(self, state, player):
        return 100 * min(player, 28)

    def result(self, state):
        return Result() if state.over else None
