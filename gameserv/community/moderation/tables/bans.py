"""Bans of addresses, networks and people."""

from typing import Annotated

from attrs import frozen

from gameserv.community.moderation.tables.actions import log
from gameserv.store.sql import NOW, Sql, sql

ADDRESS, PERSON = "address", "person"
NEWCOMERS_SECONDS = 86400


@frozen
class Ban:
    kind: str
    target: str
    reason: str
    created: float
    until: float | None
    newcomers_from: Annotated[str | None, "The address that admits no newcomers"]


def add(
    store: Sql,
    kind: str,
    target: str,
    reason: str,
    hours: float | None,
    newcomers_from: str | None,
) -> None:
    until = None if hours is None else store.wall_clock() + 3600 * hours
    length = "for good" if hours is None else f"for {hours:g} h"
    row = target, kind, reason, NOW, until, newcomers_from
    store.execute(
        sql("DELETE FROM bans WHERE target = ?", target),
        sql("INSERT INTO bans VALUES (?,?,?,?,?,?)", *row),
        log("ban", target, f"{length}: {reason}" if reason else length),
    )


def remove(store: Sql, target: str) -> bool:
    if found := bool(store.select("SELECT 1 FROM bans WHERE target = ?", target)):
        store.execute(
            sql("DELETE FROM bans WHERE target = ?", target), log("unban", target)
        )
    return found


def in_force(store: Sql) -> list[Ban]:
    query = (
        "SELECT kind, target, reason, created, until, newcomers_from FROM bans "
        "WHERE until IS NULL OR until > ? ORDER BY created DESC"
    )
    return [Ban(*row) for row in store.select(query, NOW)]


def delete_old(store: Sql) -> None:
    """After its first day, the ban of an erased person stops nobody."""
    day_ago = store.wall_clock() - NEWCOMERS_SECONDS
    store.execute(
        sql("DELETE FROM bans WHERE until < ?", NOW),
        sql(
            "DELETE FROM bans WHERE kind = ? AND created < ? "
            "AND NOT EXISTS (SELECT 1 FROM people WHERE id = target)",
            *(PERSON, day_ago),
        ),
        sql(
            "UPDATE bans SET newcomers_from = NULL "
            "WHERE newcomers_from IS NOT NULL AND created < ?",
            day_ago,
        ),
    )
