"""One connection to PostgreSQL, reopened when it is lost."""

import select
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from gameserv.engine.errors import CannotStart
from gameserv.store.base import StatementFailed, StoreConflict, StoreDamaged, StoreError
from gameserv.store.sql import Statement, with_time

Connection = psycopg.Connection[tuple[Any, ...]]
Query = tuple[str, Sequence[object]]

_DEFAULTS = {
    "application_name": "gameserv",
    # Without it, a SQL_ASCII database returns text as bytes.
    "client_encoding": "UTF8",
    # Of several hosts, skip the read-only standbys.
    "target_session_attrs": "read-write",
    # Notice a vanished machine in seconds, not in a quarter of an hour.
    "connect_timeout": "2",
    "keepalives_idle": "2",
    "keepalives_interval": "1",
    "tcp_user_timeout": "5000",
}
_SESSION = """
    SET search_path = gameserv;
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""


class Unanswered(StoreError):
    """The connection was lost after a statement was sent, so it may have been done."""


def read_url(url: str) -> dict[str, Any]:
    """libpq's parameters. Its own errors would quote the password."""
    problem = (
        "--store is not a valid postgresql:// URL; write an @, /, ? or % in "
        "a password as %40, %2F, %3F or %25"
    )
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, ValueError):
        raise CannotStart(problem) from None
    # An unescaped password spills into these, and errors name them.
    ports = str(given.get("port", "")).replace(",", "")
    if any("@" in str(given.get(key, "")) for key in ("host", "dbname")) or (
        ports and not ports.isdigit()
    ):
        raise CannotStart(problem)
    return _DEFAULTS | given


def describe(url: str) -> str:
    """The URL without its credentials or options."""
    given = read_url(url)
    port = f":{given['port']}" if "port" in given else ""
    return f"postgresql://{given.get('host', '')}{port}/{given.get('dbname', '')}"


def without_nul(text: str) -> str:
    """PostgreSQL's text cannot hold a NUL."""
    return text.replace("\0", "\ufffd")


def for_psycopg(statement: Statement, now: float) -> Query:
    values = with_time(statement.values, now)
    return (
        statement.text.replace("?", "%s"),
        [without_nul(value) if type(value) is str else value for value in values],
    )


class Database:
    def __init__(self, url: str) -> None:
        self._parameters = read_url(url)
        self._connection: Connection | None = None

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.connected() as connection:
            cursor = connection.execute(query, values, binary=True)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(query, *values)
        return found[0][0] if found else None

    def script(self, queries: Iterable[Query]) -> list[int]:
        """One transaction in one message, so that a node that freezes holds no lock.

        Returns how many rows each query changed.
        """
        with self.connected() as connection, psycopg.ClientCursor(connection) as cursor:
            cursor.execute(";".join([cursor.mogrify(*query) for query in queries]))
            counts = [cursor.rowcount]
            while cursor.nextset():
                counts.append(cursor.rowcount)
            return counts

    @contextmanager
    def connected(self) -> Iterator[Connection]:
        connection = self._connect()
        try:
            yield connection
        except (psycopg.errors.DataCorrupted, psycopg.errors.IndexCorrupted) as error:
            raise StoreDamaged(_summary(error)) from None
        except (psycopg.IntegrityError, psycopg.errors.DeadlockDetected) as error:
            raise StoreConflict(_summary(error)) from None
        except psycopg.errors.RaiseException as error:  # the fence of a commit
            raise StoreError(_summary(error)) from None
        except (psycopg.ProgrammingError, psycopg.DataError) as error:
            raise StatementFailed(_summary(error)) from None
        except psycopg.Error as error:
            kind = Unanswered if connection.closed else StoreError
            if isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
                connection.close()  # so that the next call looks for the new primary
            raise kind(_summary(error)) from None

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def _connect(self) -> Connection:
        if self._connection is not None and _is_alive(self._connection):
            return self._connection
        self.close()
        try:
            self._connection = psycopg.connect(autocommit=True, **self._parameters)
            self._connection.execute(_SESSION)
        except psycopg.Error as error:
            self.close()
            raise StoreError(_summary(error)) from None
        return self._connection


def _is_alive(connection: Connection) -> bool:
    """An idle connection has nothing to read, unless the server has hung up."""
    if connection.closed:
        return False
    poll = select.poll()
    poll.register(connection.fileno(), select.POLLIN)
    return not poll.poll(0)


def _summary(error: psycopg.Error) -> str:
    """Without the details, which may quote a row."""
    return error.diag.message_primary or str(error).partition("\n")[0]
