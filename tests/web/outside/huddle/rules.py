from attrs import evolve, frozen

from gameserv import Game, Role, Setup, Start


@frozen
class Cheer:
    pass


@frozen
class BreakView:
    pass


@frozen
class Wave:
    pass


@frozen
class Cheers:
    seats: tuple[int, ...]
    count: int = 0
    broken_for: int | None = None


class Huddle(Game[Cheers]):
    """Teams, roles, channels and signals, with hardly any rules."""

    title = "Huddle"
    setup = Setup(
        players=4,
        min_players=2,
        start=Start.BY_HOST,
        teams=("red", "blue"),
        roles=(Role("captain", 1), Role("crew")),
        turn_seconds=13 * 24 * 3600,
    )
    commands = (Cheer, BreakView)
    signals = (Wave,)

    def start(self, options, seats, random):
        return Cheers(tuple(seats))

    def legal(self, state, player):
        return [Cheer(), BreakView()]

    def evolve(self, state, move):
        if move.command == BreakView():
            return evolve(state, broken_for=move.player)
        return evolve(state, count=state.count + 1, broken_for=None)

    def view(self, state, player):
        if player is not None and player == state.broken_for:
            raise RuntimeError("the view is broken")
        return {"count": state.count}

    def channels(self, state, player):
        return ["team", *(f"player:{each}" for each in state.seats if each != player)]

    def result(self, state):
        return None
