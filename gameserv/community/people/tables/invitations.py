"""Reserved seats. A row stays once it is answered, so that erasure finds the room."""

from attrs import frozen

from gameserv.store.sql import NOW, Sql, Statement, sql


@frozen
class InvitingRoom:
    id: str
    game: str


def add(room: str, person: str) -> Statement:
    return sql("INSERT INTO invitations VALUES (?,?,?,1)", room, person, NOW)


def close(room: str, person: str) -> Statement:
    return sql(
        "UPDATE invitations SET open = 0 WHERE room = ? AND person = ?", room, person
    )


def of_person(store: Sql, person: str, limit: int) -> list[InvitingRoom]:
    """The newest first."""
    found = store.select(
        "SELECT id, game FROM invitations JOIN rooms ON id = room WHERE person = ? "
        "AND open = 1 AND status = 'waiting' AND damage IS NULL "
        "ORDER BY number DESC LIMIT ?",
        *(person, limit),
    )
    return [InvitingRoom(*row) for row in found]


def rooms_naming(store: Sql, person: str) -> list[str]:
    query = "SELECT room FROM invitations WHERE person = ?"
    return [room for (room,) in store.select(query, person)]


def forget(person: str) -> Statement:
    return sql("DELETE FROM invitations WHERE person = ?", person)
