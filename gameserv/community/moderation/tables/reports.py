"""Reports, and whom each of them names."""

from collections.abc import Collection
from itertools import accumulate
from typing import Any

from attrs import frozen
from orjson import Fragment

from gameserv.community.moderation.tables.actions import REPORT, log
from gameserv.engine.encoding import codec
from gameserv.store.sql import NOW, Sql, Statement, marks, sql

MOST_REPORTS = 10_000

_KEPT_SECONDS = 90 * 86400
_PAGE_SIZE, _PAGE_BYTES = 50, 256 * 1024
_COLUMNS = "id, room, player, address, created, details"


@frozen
class Report:
    id: str
    room: str
    player: int
    address: str | None
    created: float
    details: Any


def count(store: Sql) -> int:
    return int(store.select("SELECT count(*) FROM reports")[0][0])


def add(store: Sql, room: str, player: int, details: dict[str, Any]) -> bool:
    """It replaces one between the same players. False if there are too many."""
    id = f"{room}.{player}.{details['reporter']}"
    people = {each["player"]: each["person"] for each in details["players"]}
    if (earlier := find(store, id)) is None and count(store) >= MOST_REPORTS:
        return False
    query = "SELECT 1 FROM report_people p WHERE report = ? AND player = ? AND NOT "
    query += "EXISTS (SELECT 1 FROM people WHERE id = p.person AND erased IS NULL)"
    if store.select(query, id, player):
        return True  # the player is erased, so only the earlier one has the evidence
    row = id, room, player, earlier and earlier.address, NOW, codec.encode(details)
    store.execute(
        sql("DELETE FROM reports WHERE id = ?", id),
        sql("INSERT INTO reports VALUES (?,?,?,?,?,?)", *row),
        *(
            sql("INSERT INTO report_people VALUES (?,?,?)", id, number, person)
            for number, person in people.items()
            if person
        ),
        log(REPORT, id),
    )
    return True


def find(store: Sql, id: str) -> Report | None:
    """Its `details` are the stored bytes."""
    query = f"SELECT {_COLUMNS} FROM reports WHERE id = ?"
    return next((Report(*row) for row in store.select(query, id)), None)


def page(store: Sql, skip: int) -> list[Report]:
    """The newest first. A page ends early if its reports are long."""
    sizes = store.select(
        "SELECT id, length(details) FROM reports "
        "ORDER BY created DESC LIMIT ? OFFSET ?",
        *(_PAGE_SIZE, skip),
    )
    totals = accumulate((size for _, size in sizes), initial=0)
    ids = [id for (id, _), at in zip(sizes, totals, strict=False) if at < _PAGE_BYTES]
    query = f"SELECT {_COLUMNS} FROM reports WHERE id IN {marks(ids)}"
    rows = {row[0]: (*row[:5], Fragment(row[5])) for row in store.select(query, *ids)}
    return [Report(*rows[id]) for id in ids if id in rows]


def naming(store: Sql, person: str) -> dict[str, list[int]]:
    """The person's players, by report."""
    found: dict[str, list[int]] = {}
    query = "SELECT report, player FROM report_people WHERE person = ? ORDER BY report"
    for id, player in store.select(query, person):
        found.setdefault(id, []).append(player)
    return found


def name_of(store: Sql, person: str) -> str | None:
    """What a report calls a person. It may be all that is left of them."""
    query = "SELECT report, player FROM report_people WHERE person = ? LIMIT 1"
    for id, player in store.select(query, person):
        if report := find(store, id):
            named = codec.parse(report.details)["players"]
            return str(next(e["name"] for e in named if e["player"] == player))
    return None


def without_address(store: Sql) -> list[tuple[str, str, int]]:
    """The id, room and player of recent reports. Only the player's node knows more."""
    query = "SELECT id, room, player FROM reports WHERE address IS NULL AND created > ?"
    return store.select(query, store.wall_clock() - 60)


def set_address(id: str, address: str) -> Statement:
    return sql("UPDATE reports SET address = ? WHERE id = ?", address, id)


def rewrite(store: Sql, old: Report, details: bytes, without: Collection[int]) -> bool:
    """These players are no longer named. False if the report has changed meanwhile."""
    changed, _ = store.execute(
        sql(
            "UPDATE reports SET details = ? WHERE id = ? AND details = ?",
            *(details, old.id, old.details),
        ),
        sql(
            "DELETE FROM report_people "
            f"WHERE report = ? AND player IN {marks(without)} "
            "AND EXISTS (SELECT 1 FROM reports WHERE id = report AND details = ?)",
            *(old.id, *without, details),
        ),
    )
    return bool(changed)


def dismiss(store: Sql, id: str) -> bool:
    if found := store.execute(sql("DELETE FROM reports WHERE id = ?", id)) == [1]:
        store.execute(log("dismiss", id))
    return found


def delete_old(store: Sql) -> None:
    before = store.wall_clock() - _KEPT_SECONDS
    store.execute(sql("DELETE FROM reports WHERE created < ?", before))
