"""Games of Cardsity in a sandbox, with decks made to measure."""

from attrs import evolve

from gameserv import Map
from gameserv.games.cardsity.model import Deck, Options, Pick, Prompt, Supply
from gameserv.games.cardsity.rules import Cardsity
from gameserv.testing import Sandbox, Start


def with_deck(cards, blanks):
    """The game with so many white cards, and one prompt for each item of `blanks`."""

    class Dealt(Cardsity):
        prepare = None

        def start(self, options, seats, random):
            prompts = tuple(Prompt(f"Prompt {i}", n) for i, n in enumerate(blanks))
            whites = tuple(f"Card {n}" for n in range(cards))
            return super().start(
                Supply(options, Map({1: Deck("Test", prompts, whites)})), seats, random
            )

    return Dealt


class Table(Sandbox):
    def __init__(self, players=4, game=Cardsity, seed=0, **options):
        super().__init__(game, players, evolve(Options(), **options), seed=seed)
        self.do(0, Start())

    @property
    def czar(self):
        return self.state.czar

    @property
    def others(self):
        return [player for player in self.state.seats if player != self.czar]

    def answer(self, *players):
        for player in players or self.others:
            self.do(player, self.legal(player)[0])

    def answer_of(self, player):
        return next(id for id, who in self.state.authors.items() if who == player)

    def pick(self, winner=None):
        self.answer()
        self.do(self.czar, Pick(0 if winner is None else self.answer_of(winner)))

    def play_round(self, winner=None):
        self.pick(winner)
        self.time_out()
