import json
import subprocess
import sys

from twisted.trial.unittest import SynchronousTestCase

# In a process of its own, since tuning is for good.
SCRIPT = """
import gc, sys
from twisted.internet.task import Clock
from gameserv.net.tuning import tune

def full_collections(work, times):
    before = gc.get_stats()[2]["collections"]
    for _ in range(times):
        work()
        clock.advance(1)
    return gc.get_stats()[2]["collections"] - before

def vote():
    global votes
    votes = None
    votes = [[] for _ in range(30_000)]

def abandon():
    rooms = [[] for _ in range(30_000)]
    for room in rooms:
        room.append(room)

crowd = [str(n) for n in range(300_000)]
gc.collect()
tune(clock := Clock())
vote()
gc.collect()
steady = full_collections(vote, 20)
late = full_collections(lambda: clock.advance(60), 15)
blocks = sys.getallocatedblocks()
full_collections(abandon, 40)
print([steady, late, sys.getallocatedblocks() / blocks])
"""


class Collecting(SynchronousTestCase):
    def test_churn_causes_no_full_collection_but_garbage_and_time_do(self):
        printed = subprocess.check_output([sys.executable, "-c", SCRIPT], timeout=300)
        steady, late, growth = json.loads(printed)
        self.assertEqual((steady, late), (0, 1))
        self.assertLess(growth, 1.5)
