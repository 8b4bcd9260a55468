"""Reports, bans, and the log of what the operator did. Calls block."""

from typing import Any

from attrs import frozen
from orjson import Fragment

from gameserv.store.sql import NOW, Sql, Statement, sql

ANNOUNCE, REPORT = "announce", "report"
ADDRESS, PERSON = "address", "person"
MOST_REPORTS = 10_000

_KEPT_SECONDS = 90 * 86400
_MOST_SHOWN = 200


@frozen
class Ban:
    kind: str
    target: str
    reason: str
    created: float
    until: float | None


@frozen
class Report:
    id: str
    room: str
    player: int
    address: str | None
    created: float
    details: Any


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


def actions(store: Sql) -> list[Action]:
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


def ban(store: Sql, kind: str, target: str, reason: str, hours: float | None) -> None:
    until = None if hours is None else store.wall_clock() + 3600 * hours
    length = "for good" if hours is None else f"for {hours:g} h"
    store.execute(
        sql("DELETE FROM bans WHERE target = ?", target),
        sql("INSERT INTO bans VALUES (?,?,?,?,?)", target, kind, reason, NOW, until),
        log("ban", target, f"{length}: {reason}" if reason else length),
    )


def unban(store: Sql, target: str) -> bool:
    if found := bool(store.select("SELECT 1 FROM bans WHERE target = ?", target)):
        store.execute(
            sql("DELETE FROM bans WHERE target = ?", target), log("unban", target)
        )
    return found


def bans(store: Sql) -> list[Ban]:
    query = (
        "SELECT kind, target, reason, created, until FROM bans "
        "WHERE until IS NULL OR until > ? ORDER BY created DESC"
    )
    return [Ban(*row) for row in store.select(query, NOW)]


def add_report(
    store: Sql, room: str, reporter: int, player: int, details: bytes
) -> bool:
    """It replaces one between the same players. False if there are too many."""
    if store.select("SELECT count(*) FROM reports")[0][0] >= MOST_REPORTS:
        return False
    id = f"{room}.{player}.{reporter}"
    store.execute(
        sql("DELETE FROM reports WHERE id = ?", id),
        sql(
            "INSERT INTO reports VALUES (?,?,?,NULL,?,?)",
            id,
            room,
            player,
            NOW,
            details,
        ),
        log(REPORT, id),
    )
    return True


def reports(store: Sql) -> list[Report]:
    query = (
        "SELECT id, room, player, address, created, details FROM reports "
        "ORDER BY created DESC LIMIT ?"
    )
    return [_report(row) for row in store.select(query, _MOST_SHOWN)]


def without_address(store: Sql) -> list[tuple[str, str, int]]:
    """The id, room and player of recent reports. Only the player's node knows more."""
    query = "SELECT id, room, player FROM reports "
    query += "WHERE address IS NULL AND created + 60 > ?"
    return store.select(query, NOW)


def set_address(id: str, address: str) -> Statement:
    return sql("UPDATE reports SET address = ? WHERE id = ?", address, id)


def all_details(store: Sql) -> list[tuple[str, int, bytes]]:
    """Each report's id, reported player and details."""
    return store.select("SELECT id, player, details FROM reports")


def rewrite(store: Sql, id: str, details: bytes, keep_address: bool) -> None:
    address = "address" if keep_address else "''"
    query = f"UPDATE reports SET details = ?, address = {address} WHERE id = ?"
    store.execute(sql(query, details, id))


def dismiss(store: Sql, id: str) -> bool:
    if found := store.execute(sql("DELETE FROM reports WHERE id = ?", id)) == [1]:
        store.execute(log("dismiss", id))
    return found


def delete_old(store: Sql) -> None:
    store.execute(
        sql("DELETE FROM bans WHERE until < ?", NOW),
        sql("DELETE FROM reports WHERE created + ? < ?", _KEPT_SECONDS, NOW),
        sql("DELETE FROM actions WHERE at + ? < ?", _KEPT_SECONDS, NOW),
        sql("DELETE FROM actions WHERE action = ? AND at + 3600 < ?", REPORT, NOW),
    )


def _report(row: Any) -> Report:
    fields = *row[:5], Fragment(row[5])
    return Report(*fields)
