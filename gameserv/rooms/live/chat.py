"""What players send each other outside the journal: chat, and signals."""

from collections.abc import Collection
from typing import Any

from attrs import evolve, frozen

from gameserv.engine.encoding import codec
from gameserv.engine.room.names import ERASED_NAME
from gameserv.store.sql import Sql, Statement, sql

KEPT_MESSAGES = 100
ERASED_TEXT = "…"

Audience = tuple[int, ...] | None
"""The players who may see a message. None means everybody, spectators too."""


@frozen
class ChatMessage:
    """These field names are stored."""

    id: int
    player: int
    name: str
    text: str
    audience: Audience = None
    channel: str | None = None

    def is_for(self, player: int | None) -> bool:
        return self.audience is None or player in self.audience


@frozen
class Signal:
    """A message that is not stored, such as a stroke of a drawing."""

    player: int
    body: Any
    audience: Audience = None

    def is_for(self, player: int | None) -> bool:
        return self.audience is None or player in self.audience


def add(room: str, message: ChatMessage) -> list[Statement]:
    row = room, message.id, message.player, codec.encode(message)
    oldest = message.id - KEPT_MESSAGES
    return [
        sql("INSERT INTO chat VALUES (?,?,?,?)", *row),
        sql("DELETE FROM chat WHERE room = ? AND id <= ?", room, oldest),
    ]


def read(store: Sql, room: str) -> list[ChatMessage]:
    found = store.select("SELECT body FROM chat WHERE room = ? ORDER BY id", room)
    return [codec.structure(codec.parse(body), ChatMessage) for (body,) in found]


def last_id(store: Sql, room: str) -> int:
    return store.select("SELECT max(id) FROM chat WHERE room = ?", room)[0][0] or 0


def erase(store: Sql, room: str, players: Collection[int]) -> list[int]:
    """A line keeps its place, so that no id is used twice. Returns whose changed."""
    blank: dict[str, Any] = {"name": ERASED_NAME, "text": ERASED_TEXT}
    query = "UPDATE chat SET body = ? WHERE room = ? AND id = ?"
    lines = [
        line
        for line in read(store, room)
        if line.player in players and line != evolve(line, **blank)
    ]
    store.execute(
        *(sql(query, codec.encode(evolve(e, **blank)), room, e.id) for e in lines)
    )
    return sorted({line.player for line in lines})
