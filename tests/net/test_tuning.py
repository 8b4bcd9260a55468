import json
import subprocess
import sys

from twisted.trial.unittest import SynchronousTestCase

# In a process of its own, since tuning is for good.
SCRIPT = """
import gc, sys
from twisted.internet.task import Clock
from gameserv.net.tuning import tune

unfreeze, thaws = gc.unfreeze, []
gc.unfreeze = lambda: thaws.append(unfreeze())

def collections(work, times):
    # Of the oldest generation, and of the frozen objects too.
    before = gc.get_stats()[2]["collections"]
    thaws.clear()
    for _ in range(times):
        work()
        clock.advance(1)
    return [gc.get_stats()[2]["collections"] - before, len(thaws)]

def vote():
    global votes
    votes = None
    votes = [[] for _ in range(30_000)]

def abandon():
    # The rooms of the last call, which have survived a collection, become garbage.
    global rooms
    rooms = [[] for _ in range(30_000)]
    for room in rooms:
        room.append(room)

crowd = [str(n) for n in range(300_000)]
vote()
gc.collect()
tune(clock := Clock())
steady = collections(vote, 20)
late = collections(lambda: clock.advance(60), 15)
blocks = sys.getallocatedblocks()
growing = collections(abandon, 3)
collections(abandon, 40)
print([steady, late, growing, sys.getallocatedblocks() / blocks])
"""


class Collecting(SynchronousTestCase):
    def test_only_time_and_much_growth_cause_a_look_at_everything(self):
        printed = subprocess.check_output([sys.executable, "-c", SCRIPT], timeout=300)
        steady, late, growing, growth = json.loads(printed)
        self.assertEqual((steady, late, growing), ([0, 0], [1, 1], [3, 0]))
        self.assertLess(growth, 1.6)
