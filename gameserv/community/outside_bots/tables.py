"""Each bot's offer to play a game. A row that has lapsed stays until the next one."""

from typing import Annotated, Any

from attrs import frozen

from gameserv.engine.encoding import codec
from gameserv.store.sql import NOW, Sql, Statement, sql


@frozen
class OnlineBot:
    id: str
    name: str
    options: Annotated[dict[str, Any], "Those that a room must have"]


def renew(person: str, game: str, options: bytes, seconds: float) -> Statement:
    return sql(
        "INSERT INTO offers SELECT id, ?, ?, CAST(? AS double precision) + ? "
        "FROM people WHERE id = ? AND erased IS NULL ON CONFLICT (person, game) "
        "DO UPDATE SET options = excluded.options, expires = excluded.expires",
        *(game, options.decode(), NOW, seconds, person),
    )


def online(store: Sql, game: str, limit: int) -> list[OnlineBot]:
    """The oldest first, so that a flood of new bots hides none. No banned ones."""
    found = store.select(
        "SELECT p.id, p.name, options FROM offers JOIN people p ON p.id = person "
        "WHERE game = ? AND expires > ? AND p.erased IS NULL AND NOT EXISTS ("
        "SELECT 1 FROM bans WHERE target = p.id AND (until IS NULL OR until > ?)) "
        "ORDER BY p.created, p.id LIMIT ?",
        *(game, NOW, NOW, limit),
    )
    return [OnlineBot(id, name, codec.parse(it.encode())) for id, name, it in found]


def of_person(store: Sql, person: str) -> dict[str, Any]:
    """The options, by game."""
    found = store.select("SELECT game, options FROM offers WHERE person = ?", person)
    return {game: codec.parse(options.encode()) for game, options in found}


def forget(person: str) -> Statement:
    return sql("DELETE FROM offers WHERE person = ?", person)
