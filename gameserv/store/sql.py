"""SQL that SQLite and PostgreSQL both run."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple, Protocol

NOW = object()
"""As a value of a statement: the wall-clock time at which the store runs it."""


class Statement(NamedTuple):
    text: str
    """With a `?` for each value."""
    values: tuple[object, ...]


def sql(text: str, *values: object) -> Statement:
    return Statement(text, values)


def marks(values: Collection[object]) -> str:
    """A list for `IN` or `VALUES`. PostgreSQL takes no empty one."""
    return f"({','.join('?' * len(values)) or 'NULL'})"


def literal(text: str) -> str:
    """For `LIKE ? ESCAPE '\\'`, without wildcards."""
    return re.sub(r"[\\%_]", r"\\\g<0>", text)


def with_time(values: Iterable[object], now: float) -> list[object]:
    return [now if value is NOW else value for value in values]


class Sql(Protocol):
    """Calls block, and each may raise `StoreError`."""

    wall_clock: Callable[[], float]

    def select(self, text: str, *values: object) -> list[Any]:
        """The rows of a query that changes nothing."""

    def execute(self, *statements: Statement) -> list[int]:
        """Do all or none, and return how many rows each changed.

        There is no way to read inside the transaction. So a node that freezes holds
        no lock, and a race shows as `StoreConflict` or as a count of 0.
        """
