"""Each version of a saved deck, and the rooms and tournaments that have chosen it.

A version never changes. One that is edited or deleted is retired, and stays for as
long as one of them has chosen it. Its cards are in the game's key-value store.
"""

from typing import Any

from gameserv.community.decks.messages import SavedDeck
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.decks import DeckFormat, DeckSummary
from gameserv.engine.encoding import codec
from gameserv.store.base import Store
from gameserv.store.keyvalue import KeyValueStore
from gameserv.store.sql import NOW, Sql, Statement, marks, sql

VERSIONS = range(10**14, 10**15)
"""Too long to guess, but short enough for JavaScript to count exactly."""

_UNUSED = (
    "retired = 1 AND NOT EXISTS "
    "(SELECT 1 FROM room_decks r WHERE r.version = decks.version) AND NOT EXISTS "
    "(SELECT 1 FROM tournament_decks t WHERE t.version = decks.version)"
)


def of_person(store: Sql, person: str) -> list[SavedDeck]:
    found = store.select(
        "SELECT id, game, version, summary, size FROM decks "
        "WHERE person = ? AND retired = 0 ORDER BY created, id",
        person,
    )
    decks = []
    for id, game, version, stored, size in found:
        summary = DeckFormat.summary_in(stored)
        decks.append(SavedDeck(id, game, version, summary.name, summary.counts, size))
    return decks


def content(store: Store, deck: SavedDeck) -> bytes | None:
    return KeyValueStore(store, deck.game).get(DeckFormat.keys(deck.version)[1])


def total_size(store: Sql) -> int:
    return int(store.select("SELECT coalesce(sum(size), 0) FROM decks")[0][0])


def save(store: Sql, person: str, deck: SavedDeck, content: bytes) -> None:
    """Any earlier version of it is retired."""
    summary = codec.encode(DeckSummary(deck.name, deck.counts))
    values = zip(DeckFormat.keys(deck.version), (summary, content), strict=True)
    store.execute(
        retire(deck.id),
        sql(
            "INSERT INTO decks SELECT ?, ?, ?, ?, ?, ?, coalesce(min(created), ?), 0 "
            "FROM decks WHERE person = ? AND id = ?",
            *(deck.version, deck.id, person, deck.game, summary, deck.size),
            *(NOW, person, deck.id),
        ),
        *(
            sql("INSERT INTO shelf VALUES (?,?,NULL,?,NULL)", deck.game, k.encode(), v)
            for k, v in values
        ),
    )


def retire(id: str) -> Statement:
    return sql("UPDATE decks SET retired = 1 WHERE id = ? AND retired = 0", id)


def choose_for_room(id: str, game: Rulebook, options: Any) -> list[Statement]:
    return [
        sql("DELETE FROM room_decks WHERE room = ?", id),
        _choose("room_decks", id, game, options),
    ]


def choose_for_tournament(id: str, game: Rulebook, options: Any) -> Statement:
    return _choose("tournament_decks", id, game, options)


def _choose(table: str, id: str, game: Rulebook, options: Any) -> Statement:
    """Numbers that are not of a saved deck are passed over."""
    chosen = game.deck_format.chosen(options) if game.deck_format else ()
    versions = [each for each in chosen if each in VERSIONS]
    return sql(
        f"INSERT INTO {table} SELECT ?, version FROM decks "
        f"WHERE version IN {marks(versions)}",
        *(id, *versions),
    )


def delete_unused(store: Sql, limit: int) -> bool:
    """Whether none is left."""
    return _delete(store, limit, _UNUSED)


def delete_unused_of(store: Sql, person: str, limit: int) -> bool:
    return _delete(store, limit, f"person = ? AND {_UNUSED}", person)


def forget(store: Sql, person: str, limit: int) -> bool:
    """Whether none is left. Rooms lose theirs too."""
    return _delete(store, limit, "person = ?", person)


def _delete(store: Sql, limit: int, condition: str, *values: object) -> bool:
    query = f"SELECT game, version FROM decks WHERE {condition} LIMIT ?"
    found = store.select(query, *values, limit)
    for game, version in found:
        # Another node's room may have chosen it meanwhile.
        store.execute(
            sql(
                f"DELETE FROM decks WHERE version = ? AND {condition}", version, *values
            ),
            sql(
                "DELETE FROM shelf WHERE game = ? AND key IN (?,?) "
                "AND NOT EXISTS (SELECT 1 FROM decks WHERE version = ?)",
                *(game, *map(str.encode, DeckFormat.keys(version)), version),
            ),
        )
    return len(found) < limit
