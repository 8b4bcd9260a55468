from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.encoding import codec, records
from gameserv.testing import Sandbox
from tests.support.auction import Auction, Roll


def about_to_roll(seed=0):
    table = Sandbox(Auction, 2, seed=seed)
    table.time_out(), table.time_out()
    return table


class ChanceInAMove(SynchronousTestCase):
    def test_the_same_state_and_command_give_any_result(self):
        table, rolls = about_to_roll(), set()
        for _ in range(300):
            (transaction := table.transaction()).command(0, Roll())
            rolls.add(transaction.state.dice[0])
        self.assertEqual(len(rolls), 36)

    def test_only_a_move_that_draws_stores_a_seed_and_it_replays_the_same(self):
        table = about_to_roll()
        table.time_out()
        *_, plain, rolled = (records.write_entry(table.rules, c) for c in table.changes)
        self.assertNotIn("chance", codec.parse(plain)["events"][0])
        for entry in codec.parse(rolled), records.without_credentials(rolled):
            replayed = records.read_change(table.rules, table.changes[-1].before, entry)
            self.assertEqual(replayed.after.state, table.state)

    def test_a_stored_seed_keeps_its_results(self):
        table = about_to_roll()
        table.do(0, Roll())
        entry = codec.parse(records.write_entry(table.rules, table.changes[-1]))
        entry["events"][0]["chance"] = {"seed": "00ff", "forced": []}
        del entry["checksum"]
        change = records.read_change(table.rules, table.changes[-1].before, entry)
        self.assertEqual(change.after.state.dice[0], (6, 6))
