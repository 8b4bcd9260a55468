from typing import Annotated

from attrs import evolve, frozen

from gameserv import Game, Map, Pick, Range, Secret, Setup


@frozen
class Bid:
    amount: int


@frozen
class Discard:
    cards: tuple[str, ...]


@frozen
class Roll:
    pass


@frozen
class State:
    hands: Annotated[Map[int, tuple[str, ...]], Secret.OWN]
    bids: Map[int, int] = Map()
    dice: Map[int, tuple[int, int]] = Map()


class Auction(Game[State]):
    """Each player bids, discards two cards and rolls. The highest bid wins."""

    setup = Setup(turn_seconds=30)
    commands = (Bid, Discard, Roll)

    def start(self, options, seats, random):
        return State(Map((p, ("a", "a", "b", random.choice("cde"))) for p in seats))

    def legal(self, state, player):
        if player != next((p for p in state.hands if p not in state.dice), None):
            return []
        if player not in state.bids:
            return [Bid(Range(4, 200))]
        hand = state.hands[player]
        return [Discard(Pick(hand, 2)) if len(hand) > 2 else Roll()]

    def evolve(self, state, move):
        match move.command:
            case Bid(amount):
                return evolve(state, bids=state.bids.set(move.player, amount))
            case Discard(cards):
                hand = list(state.hands[move.player])
                for card in cards:
                    hand.remove(card)
                return evolve(state, hands=state.hands.set(move.player, tuple(hand)))
        dice = move.random.randint(1, 6), move.random.randint(1, 6)
        return evolve(state, dice=state.dice.set(move.player, dice))

    def view(self, state, player):
        return {"bids": state.bids, "dice": state.dice, "hand": state.hands.get(player)}

    def result(self, state):
        if len(state.dice) == len(state.hands):
            return [max(state.bids, key=state.bids.get)]
        return None
