"""Calls a function on all cores.

It forks, since a game that was loaded from a path cannot be sent to a new process.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import starmap
from typing import Any, TypeVar

T = TypeVar("T")

_function: Callable[..., Any]


def core_count() -> int:
    can_fork = "fork" in multiprocessing.get_all_start_methods()
    return (os.cpu_count() or 1) if can_fork else 1


@contextmanager
def on_cores(
    function: Callable[..., T], calls: Iterable[tuple[Any, ...]], cores: int
) -> Iterator[Iterator[T]]:
    """The results in order. Leaving the block ends the calls that still run."""
    if cores == 1:
        yield starmap(function, calls)
        return
    with multiprocessing.get_context("fork").Pool(cores, _begin, [function]) as pool:
        yield pool.imap(_call, calls)


def _begin(function: Callable[..., Any]) -> None:
    global _function
    _function = function
    # The parent answers Ctrl-C, and its own handler must not keep a child alive.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _call(arguments: tuple[Any, ...]) -> Any:
    return _function(*arguments)
