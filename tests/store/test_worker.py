from threading import Event

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from gameserv.engine.errors import Refusal
from gameserv.store.worker import WorkerThread


class Working(TestCase):
    def setUp(self):
        self.worker = WorkerThread(reactor, "test")
        self.worker.start()

    async def test_jobs_end_in_order_and_a_failure_stops_none(self):
        ended = []
        for job in (lambda: 1), (lambda: 1 / 0), (lambda: 3):
            last = self.worker(job).addErrback(lambda f: f.type).addBoth(ended.append)
        await last
        self.assertEqual(ended, [1, ZeroDivisionError, 3])

    async def test_once_dismissed_it_ends_the_job_in_hand_and_refuses_the_rest(self):
        queued = Event()
        begun = self.worker(lambda: (queued.wait(30), self.worker.dismiss()))
        waiting = self.assertFailure(self.worker(lambda: None), Refusal)
        queued.set()
        self.assertEqual(await begun, (True, None))
        await waiting
