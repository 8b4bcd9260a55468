"""Plays a contest's games in several processes."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from threading import Thread

from gameserv.cli.arena.contest import Contest, Played
from gameserv.engine.errors import Refusal


@contextmanager
def playing(
    contest: Contest, seeds: Sequence[int], jobs: int
) -> Iterator[Iterator[Played]]:
    """The games in the order of their seeds, so that `jobs` changes no result."""
    if jobs == 1:
        yield map(contest.play, seeds)
        return
    pool = ProcessPoolExecutor(jobs, initializer=_end_with_the_arena)
    try:
        yield pool.map(contest.play, seeds)
    except BrokenProcessPool:
        raise Refusal("bot_failed", "a process died in a game; try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_the_arena() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=watch, daemon=True).start()
