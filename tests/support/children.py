"""Processes that end with the one that started them, even if that one is killed.

Clean-ups do not run after a kill, nor in an interrupted worker of `trial -j`. So a
reaper, which is this file run as a program, waits for the end of a pipe from us.
"""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache

import psutil

_GRACE_SECONDS = 5


def spawn(arguments, stop=signal.SIGKILL, **options):
    """`subprocess.Popen`. If we end first, the process gets the signal `stop`."""
    process = subprocess.Popen(arguments, **options)
    adopt(process.pid, stop)
    return process


def adopt(pid, stop=signal.SIGKILL):
    _tell({"pid": pid, "stop": stop})


def remove_at_end(folder):
    _tell({"folder": str(folder)})


def _tell(order):
    _reaper().stdin.write(json.dumps(order).encode() + b"\n")


@cache
def _reaper():
    return subprocess.Popen(
        [sys.executable, "-P", __file__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # out of the reach of Ctrl-C
    )


def _reap(orders):
    stops, folders, family = [], [], []
    for order in map(json.loads, orders):
        if "folder" in order:
            folders.append(order["folder"])
            continue
        # psutil notes when a process began, so it spares a later one with this id.
        with suppress(psutil.Error):
            stops.append((psutil.Process(order["pid"]), order["stop"]))
    for process, stop in stops:
        with suppress(psutil.Error):
            family += [process, *process.children(recursive=True)]
            process.send_signal(stop)
    psutil.wait_procs(
        [p for p, stop in stops if stop != signal.SIGKILL], _GRACE_SECONDS
    )
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _reap(sys.stdin)
