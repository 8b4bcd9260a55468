from random import Random

from twisted.trial.unittest import SynchronousTestCase

from gameserv.games.memory.bot import MemoryBot
from gameserv.games.memory.model import Flip
from gameserv.games.memory.rules import Memory
from gameserv.testing import Sandbox


class Recall(SynchronousTestCase):
    def finds_the_first_card_again(self, level):
        """After ten different faces, the twin of the first is turned up."""
        table, bot, notes = Sandbox(Memory, 1), MemoryBot(0, level), None
        faces = table.state.faces
        cards = [faces.index(face) for face in range(10)]
        for card in [*cards, faces.index(0, cards[0] + 1)]:
            table.do(0, Flip(card))
            notes = bot.remember(notes, table.view(0))
        return {
            bot.choose(table.view(0), table.legal(0), notes, Random(seed))
            for seed in range(5)
        } == {Flip(cards[0])}

    def test_hard_recalls_what_easy_has_forgotten(self):
        self.assertTrue(self.finds_the_first_card_again("hard"))
        self.assertFalse(self.finds_the_first_card_again("easy"))
