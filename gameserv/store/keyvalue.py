"""What a game keeps outside its rooms: counters, unique claims and blobs."""

from gameserv.store.base import Store
from gameserv.store.sql import sql

_AT = "game = ? AND key = ?"


class KeyValueStore:
    """One game's namespace. Calls block, and each is stored before it returns.

    The view `standing_shelf` leaves out the claims of nodes whose lease has ended.
    """

    def __init__(self, store: Store, game: str) -> None:
        self._store = store
        self._game = game

    @classmethod
    def of_server(cls, store: Store) -> "KeyValueStore":
        """The namespace that belongs to no game."""
        return cls(store, "")

    def count(self, key: str) -> int:
        """The counter's next number, from 1. None is ever given twice."""
        store, at = self._store, self._at(key)
        while True:
            query = f"SELECT coalesce(max(last), 0) FROM counters WHERE {_AT}"
            last: int = store.select(query, *at)[0][0]
            step = sql(
                "INSERT INTO counters VALUES (?,?,1) ON CONFLICT (game, key) "
                "DO UPDATE SET last = counters.last + 1 WHERE counters.last = ?",
                *(*at, last),
            )
            if store.execute(step) == [1]:
                return last + 1

    def claim(self, key: str, value: bytes, until_restart: bool = False) -> bytes:
        """Store `value` unless the key is taken; and return what the key then holds.

        A claim that stands for a connection should last only `until_restart`.
        """
        store, at = self._store, self._at(key)
        lapsed = sql(
            f"DELETE FROM shelf WHERE {_AT} AND epoch IS NOT NULL AND NOT EXISTS ("
            "SELECT 1 FROM standing_shelf s WHERE s.game = shelf.game "
            "AND s.key = shelf.key)",
            *at,
        )
        mine = sql(
            "INSERT INTO shelf VALUES (?,?,NULL,?,?) ON CONFLICT DO NOTHING",
            *(*at, value, store.epoch if until_restart else None),
        )
        while not store.execute(lapsed, mine)[1]:
            if (held := self.get(key)) is not None:
                return held
        return value

    def put(self, key: str, value: bytes, room: str | None = None) -> None:
        """What belongs to a `room` is deleted with it, and not stored if it is gone."""
        self._store.execute(
            sql(
                "INSERT INTO shelf SELECT ?, ?, ?, ?, NULL "
                "WHERE ? OR EXISTS (SELECT 1 FROM rooms WHERE id = ?) "
                "ON CONFLICT (game, key) DO UPDATE "
                "SET room = excluded.room, value = excluded.value, epoch = NULL",
                *(*self._at(key), room, value, room is None, room),
            )
        )

    def size(self) -> int:
        """The bytes of all the values that belong to rooms."""
        query = (
            "SELECT coalesce(sum(length(value)), 0) FROM shelf "
            "WHERE game = ? AND room IS NOT NULL"
        )
        return int(self._store.select(query, self._game)[0][0])

    def get(self, key: str) -> bytes | None:
        query = f"SELECT value FROM standing_shelf WHERE {_AT}"
        return next((v for (v,) in self._store.select(query, *self._at(key))), None)

    def keys(self, prefix: str) -> list[str]:
        found = self._store.select(
            "SELECT key FROM standing_shelf WHERE game = ? AND key >= ? AND key < ? "
            "ORDER BY key",
            *(*self._at(prefix), prefix.encode() + b"\xff"),
        )
        return [key.decode() for (key,) in found]

    def remove(self, key: str, holding: bytes | None = None) -> bool:
        """Whether there was such a key, and it held `holding` if that is given."""
        query = f"DELETE FROM shelf WHERE {_AT} AND value = coalesce(?, value)"
        return self._store.execute(sql(query, *self._at(key), holding)) == [1]

    def _at(self, key: str) -> tuple[str, bytes]:
        """As bytes, since PostgreSQL's text has no room for every name."""
        return self._game, key.encode()
