import errno
import json

from twisted.logger import Logger, LogPublisher
from twisted.python import log as legacy
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from gameserv.ops.logs import Observer
from gameserv.ops.settings import Log

SECRET = "queen" + " of hearts"


def failure():
    try:
        raise KeyError(SECRET)
    except KeyError:
        return Failure()


class Lines(SynchronousTestCase):
    def logger(self, format):
        self.written = []
        return Logger("test", observer=Observer(self.written.append, Log(format)))

    def test_no_way_of_logging_an_exception_tells_its_text(self):
        for format in "text", "json":
            log, cleaned = self.logger(format), failure()
            cleaned.cleanFailure()
            log.failure("Failed", failure())
            log.failure("Failed: {log_failure}", cleaned)
            log.error("Failed: {error} {error!r}", error=KeyError(SECRET))
            log.error("Failed: {missing}", hand=SECRET)
            log.error("Failed", hand=SECRET)
            log.error("Failed: {error}", error=OSError(errno.ENOSPC, SECRET))
            publisher = LogPublisher(log.observer)
            old = legacy.LogPublisher(publisher, publisher)
            old.msg(failure=failure(), why="Failed", isError=1)
            self.assertEqual(len(self.written), 7)
            for lines in self.written:
                self.assertIn("Failed", lines)
                self.assertNotIn(SECRET, lines)
            for lines in *self.written[:2], self.written[-1]:
                self.assertIn("raise KeyError(SECRET)", lines)
            self.assertIn("No space left", self.written[5])

    def test_a_name_stays_on_its_line(self):
        name = "Đuro\n\r\x0b\x1b[2J\x85\u2028\u202e\ud800{x}"
        self.logger("text").info("{name} joins", name=name)
        self.assertEqual(
            self.written[0].partition(" ")[2],
            r"[test#info] Đuro\n\r\x0b\x1b[2J\x85\u2028\u202e\ud800{x} joins" + "\n",
        )
        self.logger("json").info("{name} joins {time}", name=name, time=3)
        (line,) = self.written[0].splitlines()
        entry = json.loads(line)
        self.assertEqual((entry["name"], entry["time"][-1]), (name, "Z"))
