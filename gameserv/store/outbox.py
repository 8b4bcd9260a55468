"""Pushes and webhooks that are stored with an entry, and delivered after it."""

from collections.abc import Callable
from secrets import token_hex
from typing import Any

from attrs import frozen

from gameserv.store.sql import NOW, Sql, Statement, sql
from gameserv.store.subscriptions import Subscription

PUSH, WEBHOOK = "push", "webhook"

QUIET_SECONDS = 3600
"""A player who ignores a push gets no other from that room for so long."""

_NOT_ALERTED = "room = ? AND player = ? AND coalesce(alerted, 0) + ? < ?"


@frozen
class Message:
    id: str
    room: str
    body: bytes
    created: float
    expires: float
    attempts: int
    """With the one that is about to be made."""
    subscription: Subscription | None
    """None for a webhook, and for a push that nobody needs any more."""


def add_webhook(room: str, body: bytes, life: float) -> Statement:
    return sql(
        "INSERT INTO outbox VALUES (?, ?, ?, NULL, NULL, ?, ?, ? + ?, ?, 0)",
        *(f"msg_{token_hex(16)}", WEBHOOK, room, body, NOW, NOW, life, NOW),
    )


def add_push(room: str, player: int, body: bytes, life: float) -> list[Statement]:
    """One for each subscribed device of the seat's person."""
    seat = room, player, QUIET_SECONDS, NOW
    return [
        sql(
            "INSERT INTO outbox SELECT ? || d.id, ?, room, player, d.id, ?, "
            "?, ? + ?, ?, 0 FROM seats JOIN devices d ON d.person = seats.person "
            f"JOIN subscriptions s ON s.device = d.id WHERE {_NOT_ALERTED}",
            *(token_hex(8), PUSH, body, NOW, NOW, life, NOW, *seat),
        ),
        sql(f"UPDATE seats SET alerted = ? WHERE {_NOT_ALERTED}", NOW, *seat),
    ]


def claim(store: Sql, channel: str, limit: int, seconds: float) -> list[Message]:
    """Messages that are due. No other node gets them for `seconds`."""
    now = store.wall_clock()
    found = store.select(
        "SELECT o.id, o.room, o.body, o.created, o.expires, o.attempts + 1, "
        "s.endpoint, s.public_key, s.auth_secret FROM outbox o "
        "LEFT JOIN seats t ON t.room = o.room AND t.player = o.player "
        "LEFT JOIN subscriptions s ON s.device = o.device AND t.awaited = 1 "
        "WHERE o.channel = ? AND o.due <= ? AND o.expires > ? ORDER BY o.due LIMIT ?",
        *(channel, now, now, limit),
    )
    if not found:
        return []
    due = [_message(row) for row in found]
    # Nodes lock rows in one order, so that they cannot deadlock.
    locked = sorted(due, key=lambda message: message.id)
    query = "UPDATE outbox SET due = ?, attempts = ? WHERE id = ? AND attempts < ?"
    counts = store.execute(
        *(sql(query, now + seconds, m.attempts, m.id, m.attempts) for m in locked)
    )
    ours = {each.id for each, count in zip(locked, counts, strict=True) if count}
    return [each for each in due if each.id in ours]


def _message(row: Any) -> Message:
    fields = *row[:6], Subscription(*row[6:]) if row[6] else None
    return Message(*fields)


def delete(id: str) -> Statement:
    return sql("DELETE FROM outbox WHERE id = ?", id)


def retry(id: str, seconds: float) -> Statement:
    return sql("UPDATE outbox SET due = ? + ? WHERE id = ?", NOW, seconds, id)


def delete_expired(store: Sql, limit: int) -> int:
    query = "SELECT id FROM outbox WHERE expires <= ? ORDER BY expires LIMIT ?"
    ids = sorted(id for (id,) in store.select(query, NOW, limit))
    return sum(store.execute(*map(delete, ids))) if ids else 0


def rewrite_webhooks(store: Sql, room: str, rewrite: Callable[[bytes], bytes]) -> None:
    query = "SELECT id, body FROM outbox WHERE channel = ? AND room = ? ORDER BY id"
    changed = [
        sql("UPDATE outbox SET body = ? WHERE id = ?", new, id)
        for id, old in store.select(query, WEBHOOK, room)
        if (new := rewrite(old)) != old
    ]
    if changed:
        store.execute(*changed)
