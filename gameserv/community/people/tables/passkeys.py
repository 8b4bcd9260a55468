"""The public keys of people's passkeys."""

from attrs import frozen

from gameserv.store.sql import NOW, Sql, sql

_SELECT = "SELECT id, person, public_key, sign_count, label, created FROM passkeys"


@frozen
class Passkey:
    id: str
    person: str
    public_key: bytes
    sign_count: int
    label: str
    created: float


def add(
    store: Sql, id: str, person: str, public_key: bytes, sign_count: int, label: str
) -> None:
    values = id, person, public_key, sign_count, label, NOW
    store.execute(sql("INSERT INTO passkeys VALUES (?,?,?,?,?,?)", *values))


def find(store: Sql, id: str) -> Passkey | None:
    found = store.select(f"{_SELECT} WHERE id = ?", id)
    return Passkey(*found[0]) if found else None


def of_person(store: Sql, person: str) -> list[Passkey]:
    found = store.select(f"{_SELECT} WHERE person = ? ORDER BY created, id", person)
    return [Passkey(*row) for row in found]


def note_use(store: Sql, id: str, sign_count: int) -> None:
    query = "UPDATE passkeys SET sign_count = ? WHERE id = ?"
    store.execute(sql(query, sign_count, id))


def delete(store: Sql, id: str, person: str) -> bool:
    query = "DELETE FROM passkeys WHERE id = ? AND person = ?"
    return store.execute(sql(query, id, person)) == [1]
