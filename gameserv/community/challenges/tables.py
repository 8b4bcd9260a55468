"""Challenges, with a row for each person who is asked; and who blocks whom."""

from collections.abc import Collection, Sequence

from gameserv.community.challenges.messages import Named, Received, Sent, Status
from gameserv.store.sql import NOW, Sql, Statement, marks, sql

_STILL_OPEN = "room = ? AND status = 'open'"


def add(
    room: str, person: str, rated: bool, sender: str | None, address: str | None
) -> Statement:
    """No row if the seat is taken already, or a repeated request gave the same room."""
    return sql(
        "INSERT INTO challenges SELECT number, person, id, game, ?, ?, ?, ?, "
        "'open', NULL FROM rooms JOIN invitations ON room = id "
        "WHERE id = ? AND person = ? AND open = 1 ON CONFLICT DO NOTHING",
        *(int(rated), sender, address, NOW, room, person),
    )


def answer(room: str, person: str, status: Status) -> Statement:
    query = f"UPDATE challenges SET status = ? WHERE {_STILL_OPEN} AND person = ?"
    return sql(query, status, room, person)


def explain(room: str, person: str, reason: str) -> Statement:
    query = f"UPDATE challenges SET reason = ? WHERE {_STILL_OPEN} AND person = ?"
    return sql(query, reason, room, person)


def end(room: str, status: Status) -> Statement:
    return sql(f"UPDATE challenges SET status = ? WHERE {_STILL_OPEN}", status, room)


def abandoned(store: Sql, limit: int) -> list[str]:
    """The rooms of open challenges whose sender sat down, and has left again."""
    found = store.select(
        "SELECT c.room FROM challenges c JOIN seats s ON s.room = c.room "
        "AND s.person = sender WHERE status = 'open' GROUP BY c.room "
        "HAVING max(seated) = 0 LIMIT ?",
        limit,
    )
    return [room for (room,) in found]


def most_unaccepted(
    store: Sql, column: str, value: str, to: Sequence[str], seconds: float
) -> int:
    """To any one of these people: those that are open, or were sent so lately."""
    found = store.select(
        f"SELECT count(*) FROM challenges WHERE person IN {marks(to)} AND {column} = ? "
        "AND (status = 'open' OR status <> 'accepted' AND created > ?) GROUP BY person",
        *(*to, value, store.wall_clock() - seconds),
    )
    return max((count for (count,) in found), default=0)


def received(store: Sql, rooms: Sequence[str], life: float) -> dict[str, Received]:
    found = store.select(
        "SELECT room, p.id, p.name, p.bot, rated, c.created FROM challenges c "
        "LEFT JOIN people p ON p.id = sender "
        f"WHERE room IN {marks(rooms)} AND status = 'open'",
        *rooms,
    )
    return {
        room: Received(
            id and Named(id, name, bot), bool(rated), at + life if life else None
        )
        for room, id, name, bot, rated, at in found
    }


def sent(store: Sql, sender: str, limit: int) -> list[Sent]:
    """The newest first."""
    found = store.select(
        "SELECT room, game, p.id, p.name, p.bot, status, reason FROM challenges "
        "JOIN people p ON p.id = person WHERE sender = ? AND erased IS NULL "
        "ORDER BY room_number DESC, p.id LIMIT ?",
        *(sender, limit),
    )
    return [
        Sent(id, game, Named(*to), status, why) for id, game, *to, status, why in found
    ]


def open_rooms(store: Sql, **columns: str) -> list[str]:
    """Of the open challenges with this `sender`, this `person`, or both."""
    wanted = "".join(f" AND {name} = ?" for name in columns)
    query = f"SELECT DISTINCT room FROM challenges WHERE status = 'open'{wanted}"
    return [room for (room,) in store.select(query, *columns.values())]


def overdue(store: Sql, life: float, limit: int) -> list[str]:
    found = store.select(
        "SELECT DISTINCT room FROM challenges WHERE status = 'open' AND created < ? "
        "LIMIT ?",
        *(store.wall_clock() - life, limit),
    )
    return [room for (room,) in found]


def delete_old(store: Sql, seconds: float) -> None:
    query = (
        "DELETE FROM challenges WHERE created < ? "
        "AND status IN ('accepted', 'declined', 'withdrawn', 'expired')"
    )
    store.execute(sql(query, store.wall_clock() - seconds))


def forget(person: str) -> list[Statement]:
    """What they sent still counts against their address."""
    return [
        sql("DELETE FROM challenges WHERE person = ?", person),
        sql("UPDATE challenges SET sender = NULL WHERE sender = ?", person),
        sql("DELETE FROM blocks WHERE person = ? OR blocked = ?", person, person),
    ]


def block(person: str, blocked: str) -> Statement:
    return sql(
        "INSERT INTO blocks VALUES (?,?) ON CONFLICT DO NOTHING", person, blocked
    )


def unblock(person: str, blocked: str) -> Statement:
    return sql("DELETE FROM blocks WHERE person = ? AND blocked = ?", person, blocked)


def blocked_by(store: Sql, person: str) -> list[Named]:
    found = store.select(
        "SELECT id, name, bot FROM blocks JOIN people ON id = blocked WHERE person = ? "
        "ORDER BY name, id",
        person,
    )
    return [Named(*row) for row in found]


def any_blocks(store: Sql, people: Collection[str], others: Collection[str]) -> bool:
    query = (
        f"SELECT 1 FROM blocks WHERE person IN {marks(people)} "
        f"AND blocked IN {marks(others)} LIMIT 1"
    )
    return bool(store.select(query, *people, *others))
