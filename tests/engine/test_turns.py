from twisted.trial.unittest import SynchronousTestCase

from gameserv import Turns


def movers(turns, count):
    return [turns.mover] + [(turns := turns.next()).mover for _ in range(count - 1)]


class Order(SynchronousTestCase):
    def test_a_snake_turns_back_for_its_rounds_only(self):
        self.assertEqual(movers(Turns.of([4, 7], snake=2), 8), [4, 7, 7, 4, 4, 7, 4, 7])

    def test_a_player_who_is_out_is_skipped_and_not_waited_for(self):
        turns = Turns.of([0, 1, 2], "bet").ask([1, 2], "reply").without(1)
        self.assertEqual(turns.awaited, (2,))
        self.assertEqual(movers(turns, 3), [0, 2, 0])
        last = Turns.of([0, 1, 2], "bet", snake=2).next().next().without(2, "draw")
        self.assertEqual((last.mover, last.round, last.step(1)), (1, 1, "draw"))


class Questions(SynchronousTestCase):
    turns = Turns.of([0, 1, 2], "build")

    def test_the_mover_goes_on_once_all_have_answered(self):
        asked = self.turns.ask(self.turns.others, "discard")
        self.assertEqual([*map(asked.step, range(3))], [None, "discard", "discard"])
        self.assertEqual(asked.answered(2).awaited, (1,))
        self.assertEqual(asked.answered(2).answered(1), self.turns)
        self.assertEqual(self.turns.ask([], "discard"), self.turns)

    def test_only_a_question_with_its_own_clock_is_another_turn(self):
        self.assertEqual(self.turns.ask([1], "reply").key, self.turns.key)
        self.assertNotEqual(self.turns.ask([1], "discard", True).key, self.turns.key)
