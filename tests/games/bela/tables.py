"""Cards as text, and a pack that is stacked for a test."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal, evolve
from gameserv.games.bela.cards import PACK
from gameserv.games.bela.model import Row
from gameserv.games.bela.rules import Bela
from gameserv.testing import Sandbox, Start, random_play
from tests.support import memory


def cards(text):
    return tuple(text.split())


class Stacked(Random):
    """Deals these hands, in seat order and with the covered cards last, every time."""

    def __init__(self, *hands):
        super().__init__(0)
        self._pack = [card for hand in hands for card in cards(hand)]
        assert sorted(self._pack) == sorted(PACK)

    def sample(self, population, count):
        return list(self._pack)


def stacked_server(test, hands, *settings):
    test.patch(memory, "Random", lambda seed: Stacked(*hands))
    return memory.MemoryServer(*settings)


# With hearts for trumps, seat 0 has bela and two runs, and seat 1 a run of four.
FOUR_HANDS = (
    "HJ HQ HK SQ SK SA D7 C7",
    "H7 C8 C9 CX CJ S7 DA S9",
    "H9 HA CQ CA S8 DX DJ DK",
    "H8 HX CK SX SJ D8 D9 DQ",
)
A_SUIT_EACH = tuple(" ".join(PACK[first : first + 8]) for first in range(0, 32, 8))
THREE_HANDS = (
    "HJ HQ HK H9 SA CA C7 D7 S7 S9",
    "H7 C8 C9 CX CK S8 SJ SK D9 DJ",
    "H8 HX CJ CQ SX SQ DQ DK DA D8",
    "HA DX",
)


class TableTest(SynchronousTestCase):
    def deal(self, hands=FOUR_HANDS, players=4, options=None):
        self.table = Sandbox(Bela, players, options)
        self.table.random = Stacked(*hands)
        self.table.do(0, Start())
        self.table.time_out()

    def at(self, *totals, options=None):
        """A deal begins with these totals."""
        hands = {2: (FOUR_HANDS, 4), 3: (THREE_HANDS, 3)}[len(totals)]
        self.deal(*hands, options)
        self.table.state = evolve(self.table.state, sheet=(Row(totals, 0, "H"),))

    def do(self, *commands):
        for command in commands:
            self.table.do(self.table.state.turn, command)

    def assertRefused(self, player, command, code):
        refusal = self.assertRaises(Refusal, self.table.do, player, command)
        self.assertEqual(refusal.code, code)
        return refusal.message

    def play_until(self, done):
        for table in random_play(self.table, 0):
            if done(table.view()):
                break
