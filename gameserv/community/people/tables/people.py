"""People, and the devices that hold their keys."""

from attrs import field, frozen

from gameserv.store.sql import NOW, Sql, Statement, sql


@frozen
class Person:
    id: str
    name: str
    created: float
    bot: bool = field(converter=bool)


@frozen
class Device:
    id: str
    label: str
    created: float
    seen: float


def add_person(id: str, name: str, bot: bool) -> Statement:
    query = "INSERT INTO people (id, name, created, bot) VALUES (?,?,?,?)"
    return sql(query, id, name, NOW, int(bot))


def add_device(id: str, person: str, key_hash: str, label: str) -> Statement:
    """It adds no row for a person who is erased."""
    return sql(
        "INSERT INTO devices SELECT ?, id, ?, ?, ?, ? FROM people "
        "WHERE id = ? AND erased IS NULL",
        *(id, key_hash, label, NOW, NOW, person),
    )


def find(store: Sql, id: str) -> Person | None:
    query = "SELECT id, name, created, bot FROM people WHERE id = ? AND erased IS NULL"
    return next((Person(*row) for row in store.select(query, id)), None)


def find_by_key(store: Sql, key_hash: str) -> tuple[Person, Device] | None:
    found = store.select(
        "SELECT p.id, p.name, p.created, p.bot, d.id, d.label, d.created, d.seen "
        "FROM devices d JOIN people p ON p.id = d.person "
        "WHERE d.key_hash = ? AND p.erased IS NULL",
        key_hash,
    )
    return next(((Person(*row[:4]), Device(*row[4:])) for row in found), None)


def rename(store: Sql, id: str, name: str) -> None:
    query = "UPDATE people SET name = ? WHERE id = ? AND erased IS NULL"
    store.execute(sql(query, name, id))


def devices_of(store: Sql, person: str) -> list[Device]:
    query = (
        "SELECT id, label, created, seen FROM devices WHERE person = ? "
        "ORDER BY created, id"
    )
    return [Device(*row) for row in store.select(query, person)]


def note_use(store: Sql, device: str) -> None:
    store.execute(sql("UPDATE devices SET seen = ? WHERE id = ?", NOW, device))


def disable_device(store: Sql, device: str) -> None:
    store.execute(
        sql("UPDATE devices SET key_hash = NULL WHERE id = ?", device),
        sql("DELETE FROM codes WHERE device = ?", device),
    )


def delete_device(store: Sql, device: str) -> None:
    store.execute(sql("DELETE FROM devices WHERE id = ?", device))


def begin_erasure(store: Sql, id: str) -> None:
    """Only the id is left, and nothing can sign in as this person."""
    store.execute(
        sql(
            "UPDATE people SET name = '', created = 0, erased = ? WHERE id = ?", NOW, id
        ),
        sql("DELETE FROM devices WHERE person = ?", id),
        sql("DELETE FROM passkeys WHERE person = ?", id),
    )


def erased_before(store: Sql, time: float, limit: int) -> list[str]:
    query = "SELECT id FROM people WHERE erased < ? ORDER BY erased LIMIT ?"
    return [id for (id,) in store.select(query, time, limit)]


def postpone_erasure(store: Sql, id: str) -> None:
    store.execute(sql("UPDATE people SET erased = ? WHERE id = ?", NOW, id))


def end_erasure(store: Sql, id: str) -> None:
    store.execute(
        sql("DELETE FROM seats WHERE person = ?", id),
        sql("DELETE FROM people WHERE id = ?", id),
    )


def unplayed(store: Sql, life: float, after: str, limit: int) -> list[str]:
    """Those with no match, seat or reserved seat, who have been away for so long."""
    before = store.wall_clock() - life
    found = store.select(
        "SELECT id FROM people p WHERE id > ? AND erased IS NULL AND created < ? "
        "AND NOT EXISTS (SELECT 1 FROM standings WHERE person = p.id) "
        "AND NOT EXISTS (SELECT 1 FROM seats WHERE person = p.id) "
        "AND NOT EXISTS (SELECT 1 FROM invitations WHERE person = p.id) "
        "AND NOT EXISTS (SELECT 1 FROM devices WHERE person = p.id AND seen >= ?) "
        "ORDER BY id LIMIT ?",
        *(after, before, before, limit),
    )
    return [id for (id,) in found]
