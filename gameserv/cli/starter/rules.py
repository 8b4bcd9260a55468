"""The rules: pure functions over a frozen state."""

from typing import Annotated, Any

from attrs import evolve, frozen

from gameserv import Game, Map, Move, Random, Secret, Setup


@frozen
class Guess:
    """Name the total of both dice."""

    total: int


@frozen
class State:
    # The mark hides nothing by itself: `view` does, and the laws check that it does.
    dice: Annotated[Map[int, int], Secret.OWN]
    guesses: Map[int, int] = Map()


class Rules(Game[State]):
    """Each rolls a hidden die, and the nearer guess at the total wins."""

    # The first line of the docstring above is what the lobby says of the game.
    setup = Setup(players=2, turn_seconds=30)
    commands = (Guess,)

    def start(self, options: Any, seats: tuple[int, ...], random: Random) -> State:
        return State(Map((player, random.randint(1, 6)) for player in seats))

    def legal(self, state: State, player: int) -> list[Guess]:
        waiting = [each for each in state.dice if each not in state.guesses]
        if waiting[:1] != [player]:
            return []
        taken = state.guesses.values()
        return [Guess(total) for total in range(2, 13) if total not in taken]

    def evolve(self, state: State, move: Move) -> State:
        return evolve(state, guesses=state.guesses.set(move.player, move.command.total))

    def view(self, state: State, player: int | None) -> dict[str, Any]:
        return {"your_die": state.dice.get(player), "guesses": state.guesses}

    def result(self, state: State) -> list[int] | None:
        if len(state.guesses) < len(state.dice):
            return None
        total = sum(state.dice.values())
        misses = {player: abs(guess - total) for player, guess in state.guesses.items()}
        return [player for player in misses if misses[player] == min(misses.values())]
