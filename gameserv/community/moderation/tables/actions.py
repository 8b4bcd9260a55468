"""The log of what the operator did, which also holds the announcement."""

from attrs import frozen

from gameserv.store.sql import NOW, Sql, Statement, sql

ANNOUNCE, CLOSE, REPORT = "announce", "close", "report"

_KEPT_SECONDS = 90 * 86400
_MOST_SHOWN = 200


@frozen
class Action:
    at: float
    action: str
    target: str
    detail: str


def log(
    action: str, target: str, detail: str = "", until: float | None = None
) -> Statement:
    """Every node notices a new row, and then reads the bans and the announcement."""
    return sql(
        "INSERT INTO actions (at, action, target, detail, until) VALUES (?,?,?,?,?)",
        *(NOW, action, target, detail, until),
    )


def version(store: Sql) -> tuple[int, int]:
    """The count matters too, since rows of two nodes may be committed out of order."""
    query = (
        "SELECT max(number), count(*) FROM "
        "(SELECT number FROM actions ORDER BY number DESC LIMIT 50) AS latest "
        "WHERE number > (SELECT max(number) FROM actions) - 50"
    )
    newest, count = store.select(query)[0]
    return newest or 0, count


def latest(store: Sql) -> list[Action]:
    query = (
        "SELECT at, action, target, detail FROM actions WHERE action <> ? "
        "ORDER BY number DESC LIMIT ?"
    )
    return [Action(*row) for row in store.select(query, REPORT, _MOST_SHOWN)]


def announce(store: Sql, text: str, seconds: float) -> None:
    """An empty text withdraws the last announcement."""
    store.execute(log(ANNOUNCE, "", text, store.wall_clock() + seconds))


def announcement(store: Sql) -> tuple[str, float]:
    """The latest, with the seconds that it has left."""
    query = "SELECT detail, until FROM actions WHERE action = ? "
    query += "ORDER BY number DESC LIMIT 1"
    text, until = next(iter(store.select(query, ANNOUNCE)), ("", 0))
    return text, until - store.wall_clock()


def was_closed(store: Sql, room: str) -> bool:
    query = "SELECT 1 FROM actions WHERE action = ? AND target = ? LIMIT 1"
    return bool(store.select(query, CLOSE, room))


def delete_old(store: Sql) -> None:
    store.execute(
        sql("DELETE FROM actions WHERE at + ? < ?", _KEPT_SECONDS, NOW),
        sql("DELETE FROM actions WHERE action = ? AND at + 3600 < ?", REPORT, NOW),
    )
