"""What a test starts does not outlive it."""

import signal
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.children import spawn
from tests.support.paths import ROOT
from tests.support.process import ProcessTest, until
from tests.support.programs import require

STARTER = """
import pathlib, sys
from tests.support import postgres, process, redis
folder = pathlib.Path(sys.argv[1])
database = postgres.Postgres()
redis.Redis(folder)
shell = process.Process(["sh", "-c", "sleep 600 & echo forked; wait"], folder)
process.until(lambda: shell.log, "a grandchild")
print(database.folder, flush=True)
input()
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Children(ProcessTest):
    def test_a_killed_test_leaves_no_process_and_no_database(self):
        require("redis-server", "redis-server")
        command = [sys.executable, "-c", STARTER, self.folder]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with spawn(command, cwd=ROOT, text=True, **pipes) as test:
            database = Path(test.stdout.readline().strip())
            family = psutil.Process(test.pid).children(recursive=True)
            self.assertTrue((database / "data").exists())
            self.assertGreater(len(family), 5)
            test.send_signal(signal.SIGKILL)
        until(lambda: all(map(has_ended, family)), "the processes to end")
        self.assertFalse(database.exists())
