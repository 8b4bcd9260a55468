"""Secrets that work once and expire: link codes and passkey challenges."""

from attrs import frozen

from gameserv.store.sql import NOW, Sql, sql


@frozen
class Issuer:
    """Who asked for a code. Both are None if nobody was signed in."""

    person: str | None
    device: str | None


def add(store: Sql, hash: str, purpose: str, device: str | None, life: float) -> None:
    expires = store.wall_clock() + life
    store.execute(
        sql("DELETE FROM codes WHERE expires < ?", NOW),
        sql("INSERT INTO codes VALUES (?,?,?,?,NULL)", hash, purpose, device, expires),
    )


def add_for(store: Sql, hash: str, purpose: str, person: str, life: float) -> None:
    """A code that no device asked for. It replaces the last such code."""
    row = hash, purpose, store.wall_clock() + life, person
    store.execute(
        sql("DELETE FROM codes WHERE person = ?", person),
        sql("INSERT INTO codes VALUES (?,?,NULL,?,?)", *row),
    )


def take(store: Sql, hash: str, purpose: str) -> Issuer | None:
    """Of callers who race, on any nodes, one gets it."""
    found = store.select(
        "SELECT coalesce(d.person, c.person), d.id "
        "FROM codes c LEFT JOIN devices d ON d.id = c.device "
        "WHERE c.hash = ? AND c.purpose = ? AND c.expires >= ?",
        *(hash, purpose, NOW),
    )
    if found and store.execute(sql("DELETE FROM codes WHERE hash = ?", hash)) == [1]:
        return Issuer(*found[0])
    return None
