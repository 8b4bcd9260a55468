from typing import Annotated

from attrs import evolve, frozen

from gameserv import Between, Game, Map, Secret, Setup


@frozen
class Play:
    card: Annotated[int, Between(1, 13)]


@frozen
class State:
    hands: Annotated[Map[int, tuple[int, ...]], Secret.OWN]
    played: tuple[tuple[int, int], ...] = ()


class HighCard(Game[State]):
    setup = Setup(players=2, turn_seconds=30)
    commands = (Play,)

    def start(self, options, seats, random):
        deck = random.sample(range(1, 14), 6)
        return State(Map((p, tuple(sorted(deck[i::2]))) for i, p in enumerate(seats)))

    def legal(self, state, player):
        on_turn = list(state.hands)[len(state.played) % 2]
        return [Play(card) for card in state.hands[player] if player == on_turn]

    def evolve(self, state, move):
        hand = tuple(c for c in state.hands[move.player] if c != move.command.card)
        played = (*state.played, (move.command.card, move.player))
        return evolve(state, hands=state.hands.set(move.player, hand), played=played)

    def view(self, state, player):
        return {"hand": state.hands.get(player), "played": state.played}

    def result(self, state):
        if len(state.played) < 6:
            return None
        tricks = [max(state.played[i : i + 2])[1] for i in (0, 2, 4)]
        return [max(tricks, key=tricks.count)]
