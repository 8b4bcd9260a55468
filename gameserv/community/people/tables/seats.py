"""Which rooms each person sits in, and where it is their turn."""

from collections.abc import Collection

from attrs import frozen

from gameserv.store.base import CLOSED
from gameserv.store.sql import Sql, Statement, marks, sql

_OTHERS_NAMED = 3
_OTHERS = ", ".join(
    "(SELECT o.name FROM seats o WHERE o.room = s.room AND o.player <> s.player "
    f"AND o.seated = 1 ORDER BY o.player LIMIT 1 OFFSET {place})"
    for place in range(_OTHERS_NAMED)
)


@frozen
class SeatedRoom:
    id: str
    game: str
    status: str
    player: int
    your_turn: bool
    others: tuple[str, ...]
    """The names of the first few other people there."""


@frozen
class Seat:
    room: str
    player: int
    name: str
    seated: bool


def add(room: str, player: int, person: str, name: str) -> Statement:
    return sql(
        "INSERT INTO seats VALUES (?,?,?,?,1,0,NULL) ON CONFLICT DO NOTHING",
        *(room, player, person, name),
    )


def rename(room: str, player: int, name: str) -> Statement:
    query = "UPDATE seats SET name = ? WHERE room = ? AND player = ?"
    return sql(query, name, room, player)


def vacate(room: str, player: int) -> Statement:
    query = "UPDATE seats SET seated = 0, awaited = 0 WHERE room = ? AND player = ?"
    return sql(query, room, player)


def set_awaited(room: str, awaited: Collection[int]) -> Statement:
    return sql(
        f"UPDATE seats SET awaited = CASE WHEN player IN {marks(awaited)} "
        "THEN 1 ELSE 0 END "
        f"WHERE room = ? AND (awaited = 1 OR player IN {marks(awaited)})",
        *(*awaited, room, *awaited),
    )


def rooms_of(store: Sql, person: str, limit: int) -> list[SeatedRoom]:
    """Their turn first, then running matches, then the newest rooms."""
    found = store.select(
        f"SELECT r.id, r.game, r.status, s.player, s.awaited, {_OTHERS} "
        "FROM seats s JOIN rooms r ON r.id = s.room "
        "WHERE s.person = ? AND s.seated = 1 AND r.status <> ? AND r.damage IS NULL "
        "ORDER BY s.awaited DESC, r.status = 'playing' DESC, r.status = 'over', "
        "r.number DESC LIMIT ?",
        *(person, CLOSED, limit),
    )
    return [
        SeatedRoom(id, game, status, player, bool(awaited), (*filter(None, others),))
        for id, game, status, player, awaited, *others in found
    ]


def of_person(store: Sql, person: str) -> list[Seat]:
    """With the seats that they have left."""
    found = store.select(
        "SELECT room, player, name, seated FROM seats WHERE person = ? "
        "ORDER BY room, player",
        person,
    )
    return [Seat(room, player, name, bool(s)) for room, player, name, s in found]


def players_by_room(store: Sql, person: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for seat in of_person(store, person):
        found.setdefault(seat.room, []).append(seat.player)
    return found
