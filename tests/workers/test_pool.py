import ctypes
import os
import re
import subprocess
import sys
import time
from functools import partial

import psutil
from twisted.internet import reactor
from twisted.internet.defer import CancelledError, gatherResults
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase, TestCase

from gameserv import Refusal
from gameserv.engine.encoding.codec import ValidationError
from gameserv.workers import process, time_limit
from gameserv.workers.fair_queue import FairQueue
from gameserv.workers.jobs import JobFailed, JobTimedOut, JobUnsendable
from gameserv.workers.pool import MOST_WAITING, InlinePool, ProcessPool

SLEEPER = [sys.executable, "-S", "-c", "import time; time.sleep(100)"]


def spin():
    while True:
        pass


def spin_in_c():
    re.match("(a+)+b", "a" * 100)


def compete():
    """Compute for 0.3 s beside three rivals. It gives the time that has passed."""
    began = time.monotonic()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    rivals = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(3)]
    end = time.process_time() + 0.3
    while time.process_time() < end:
        pass
    for each in rivals:
        each.kill()
    return time.monotonic() - began


def crash():
    ctypes.string_at(0)


def refuse():
    raise ValidationError("deck", "is empty")


def quote_a_hand():
    raise KeyError("ace of " + "hearts")


def start_a_program():
    return subprocess.Popen(SLEEPER).pid


class WarmsUp:
    def __init__(self, work):
        self.warm_up = work

    def __call__(self):
        return "done"


def assert_ends(pid):
    deadline = time.monotonic() + 30
    try:
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline, f"process {pid} lives on"
            time.sleep(0.01)
    except psutil.NoSuchProcess:
        pass


class Workers(TestCase):
    def setUp(self):
        self.pool = ProcessPool(reactor, 1)
        self.addCleanup(self.pool.stop)

    def run_job(self, job, key="room", seconds=30):
        return self.pool.run(job, key=key, seconds=seconds)

    def failure(self, job, kind, **limits):
        return self.assertFailure(self.run_job(job, **limits), kind)

    async def test_jobs_share_a_worker_that_starts_on_demand_at_low_priority(self):
        before = psutil.Process().children()
        pids = await gatherResults([self.run_job(os.getpid, key) for key in "abc"])
        (worker,) = set(psutil.Process().children()) - set(before)
        self.assertEqual(pids, [worker.pid] * 3)
        self.assertEqual(worker.nice(), min(psutil.Process().nice() + 10, 19))
        large = b"x" * 3_000_000
        self.assertEqual(await self.run_job(partial(bytes, large)), large)

    async def test_a_worker_that_overruns_or_crashes_is_replaced(self):
        for job in spin, spin_in_c:
            error = await self.failure(job, JobTimedOut, seconds=0.5)
            self.assertIn(f"in {job.__name__}", str(error))
        self.assertIn("in crash", str(await self.failure(crash, JobFailed)))
        self.assertEqual(await self.run_job(partial(abs, -1)), 1)

    async def test_a_job_that_shares_its_core_gets_all_its_time(self):
        self.assertGreater(await self.run_job(compete, seconds=0.6), 0.8)

    async def test_a_warm_up_that_fails_or_hangs_is_named(self):
        error = await self.failure(WarmsUp(quote_a_hand), JobFailed)
        self.assertIn("in quote_a_hand", str(error))
        self.patch(process, "_START_SECONDS", 0.2)
        error = await self.failure(WarmsUp(partial(time.sleep, 100)), JobTimedOut)
        self.assertIn("more than 0.2 s to start", str(error))

    async def test_errors_come_back_and_keep_the_worker(self):
        pid = await self.run_job(os.getpid)
        refusal = await self.failure(refuse, Refusal)
        self.assertEqual(refusal.details, {"field": "deck"})
        error = await self.failure(quote_a_hand, JobFailed)
        self.assertIn("in quote_a_hand", str(error))
        self.assertNotIn("ace of hearts", str(error))
        self.assertIn("ace of hearts", str(error.__cause__))
        await self.failure(sys.exit, JobFailed)
        await self.failure(lambda: None, JobUnsendable)
        self.assertEqual(await self.run_job(os.getpid), pid)

    async def test_a_busy_room_does_not_hold_up_another(self):
        order = []
        jobs = [self.run_job(int, key) for key in "aaaab"]
        for key, job in zip("aaaab", jobs, strict=True):
            job.addCallback(lambda _, key=key: order.append(key))
        await gatherResults(jobs)
        self.assertEqual("".join(order), "abaaa")

    async def test_waiting_jobs_are_limited_and_can_be_cancelled(self):
        jobs = [self.run_job(int) for _ in range(MOST_WAITING + 1)]
        self.assertEqual((await self.failure(int, Refusal)).code, "unavailable")
        jobs.append(self.pool.run(int, key="room", seconds=30, patient=True))
        for job in jobs:
            job.cancel()
            self.failureResultOf(job, CancelledError)
        self.assertEqual(self.pool.load, 0)
        self.assertEqual(await self.run_job(int), 0)

    async def test_an_upload_holds_up_no_other_job_and_stops_with_the_pool(self):
        upload = self.pool.uploads.run(partial(time.sleep, 100), key=0, seconds=100)
        self.assertEqual(await self.run_job(int), 0)
        self.assertNoResult(upload)
        await self.pool.stop()
        self.failureResultOf(upload, Refusal)

    async def test_stopping_refuses_jobs_and_ends_what_they_started(self):
        program = await self.run_job(start_a_program)
        jobs = [self.failure(spin, Refusal) for _ in range(2)]
        await self.pool.stop()
        await gatherResults([*jobs, self.failure(int, Refusal)])
        assert_ends(program)

    def test_a_busy_worker_dies_with_a_server_that_is_killed(self):
        script = """if True:
            import os, time, functools
            from twisted.internet import reactor
            from gameserv.workers.pool import ProcessPool
            pool = ProcessPool(reactor, 1)
            pid = pool.run(os.getpid, key=0, seconds=100)
            pool.run(functools.partial(time.sleep, 100), key=0, seconds=100)
            pid.addCallback(lambda pid: reactor.callLater(0.1, print, pid, flush=True))
            reactor.run()
        """
        command = [sys.executable, "-c", script]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            worker = int(server.stdout.readline())
            server.kill()
        assert_ends(worker)


class Limits(SynchronousTestCase):
    def ends_after(self, cores, wants_to_run):
        """When a job with 3 seconds is ended, if it gets so much of the CPU."""
        clock, ended = Clock(), []

        def usage(pid, children):
            return cores * clock.seconds(), wants_to_run

        self.patch(time_limit, "_usage", usage)
        time_limit.TimeLimit(clock, 0, 3, lambda: ended.append(clock.seconds()))
        clock.pump([0.05] * 2000)
        return round(*ended)

    def test_waiting_for_a_busy_machine_does_not_count_but_has_a_bound(self):
        self.assertEqual(self.ends_after(0.25, True), 12)
        self.assertIn(self.ends_after(0, True), range(60, 65))

    def test_sleeping_counts_and_more_threads_do_not(self):
        self.assertEqual(self.ends_after(0, False), 3)
        self.assertEqual(self.ends_after(8, True), 3)


class Inline(SynchronousTestCase):
    def test_it_fails_as_a_worker_does(self):
        run = partial(InlinePool().run, key=0, seconds=1)
        self.assertEqual(self.successResultOf(run(int)), 0)
        self.failureResultOf(run(refuse), Refusal)
        self.failureResultOf(run(quote_a_hand), JobFailed)


class Sharing(SynchronousTestCase):
    def serve(self, queue, costs, turns):
        """Each key asks again as soon as it is served. Gives the time of each."""
        used = dict.fromkeys(costs, 0)
        for key in costs:
            if not queue.count(key):
                queue.put(key, key)
        for _ in range(turns):
            key = queue.pop()
            queue.reserve(key, 3)
            queue.settle(key, 3, costs[key])
            used[key] += costs[key]
            queue.put(key, key)
        return used

    def test_keys_get_equal_time_however_long_their_jobs_are(self):
        used = self.serve(FairQueue(), {"slow": 3, "quick": 0.1}, 1000)
        self.assertLessEqual(abs(used["slow"] - used["quick"]), 10)

    def test_a_newcomer_has_saved_up_no_time(self):
        queue = FairQueue()
        self.serve(queue, {"old": 1}, 100)
        used = self.serve(queue, {"old": 1, "new": 1}, 10)
        self.assertEqual(used, {"old": 5, "new": 5})
