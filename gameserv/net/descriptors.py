"""How many connections the open-file limit has room for."""

import resource
import sys
from contextlib import suppress

_MOST_FILES = 2**20
_MACOS_FILES = 10240  # its hard limit reads as infinite, and is not
_SELECT_FILES = 1024  # select(2) cannot watch a higher descriptor


def raise_file_limit() -> int:
    """Raise this process's soft limit as far as is of use, and return it."""
    reactor = sys.modules.get("twisted.internet.reactor")
    most = _SELECT_FILES if type(reactor).__name__ == "SelectReactor" else _MOST_FILES
    return min(_raise_soft_limit(), most)


def _raise_soft_limit() -> int:
    soft, hard = (
        _MOST_FILES if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    unchanged = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    for wanted in hard, min(hard, _MACOS_FILES):
        if wanted > soft:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, unchanged))
                return wanted
    return soft


def most_connections(asked: int | None, files: int, files_each: int = 1) -> int:
    """The effective `limits.connections`. 0 means no limit.

    Some files are reserved for the store, the log and rejected connections.
    """
    fit = (files - min(256, files // 2)) // files_each
    return fit if asked is None else min(asked, fit)
