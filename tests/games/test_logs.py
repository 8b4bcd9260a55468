"""What each game's log says of a whole match. The laws check that it keeps secrets."""

from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.bela import model as bela
from gameserv.games.bela.rules import Bela
from gameserv.games.booth.rules import Booth
from gameserv.games.cardsity import model as cardsity
from gameserv.games.cardsity.rules import Cardsity
from gameserv.games.go import model as go
from gameserv.games.go.rules import Go
from gameserv.games.memory import model as memory
from gameserv.games.memory.rules import Memory
from gameserv.testing import Sandbox, Undo, random_play


def played(game, players, options=None):
    *_, table = random_play(Sandbox(game, players, options), seed=1)
    return table


def entries(table, kind):
    return [entry for entry in table.log() if entry["type"] == kind]


class Logs(SynchronousTestCase):
    def test_bela_has_every_card_that_is_played_and_no_discard(self):
        table = played(Bela, 3, bela.Options(deals=1))
        cards = {entry["card"] for entry in entries(table, "card_played")}
        self.assertEqual((len(cards), len(entries(table, "trick_won"))), (30, 10))
        self.assertEqual(table.log(table.state.deal.caller), table.log())
        self.assertFalse(cards & {*table.state.deal.discards})

    def test_go_has_each_stone_and_pass_and_an_undo(self):
        table = Sandbox(Go, 2, go.Options(duel=True))
        for player, command in enumerate(
            [go.Vote(1), go.Vote(0), go.Vote(9), go.Pass()]
        ):
            table.do(player % 2, command)
        table.do(1, Undo()), table.do(0, Undo())
        self.assertEqual(
            table.log()[2:],
            [
                {"type": "stone", "team": 1, "point": 9, "captured": [0]},
                {"type": "pass", "team": -1},
                {"type": "undo", "player": 1},
            ],
        )

    def test_memory_has_each_pair_and_no_face(self):
        table = played(Memory, 2, memory.Options(pairs=4))
        cards = [card for entry in entries(table, "pair") for card in entry["cards"]]
        self.assertEqual(sorted(cards), [*range(8)])
        self.assertEqual({*entries(table, "miss")[0]}, {"type", "player"})

    def test_cardsity_has_each_round_and_its_winner(self):
        table = played(Cardsity, 3, cardsity.Options(max_rounds=2))
        self.assertEqual([each["round"] for each in entries(table, "round")], [1, 2])
        self.assertEqual(
            [(each["player"], tuple(each["cards"])) for each in entries(table, "win")],
            [(win.player, win.cards) for win in table.state.history],
        )

    def test_the_booth_has_the_habitat_and_the_totals(self):
        table = played(Booth, 2)
        self.assertEqual(len(entries(table, "habitat")), 1)
        self.assertEqual([each["side"] for each in entries(table, "total")], [1, 2])
