"""What a game keeps outside its rooms: counters, unique claims and blobs."""

from gameserv.store.base import Store


class KeyValueStore:
    """One game's namespace. Calls block, and each is stored before it returns."""

    def __init__(self, store: Store, game: str) -> None:
        self._store = store
        self._game = game

    @classmethod
    def of_server(cls, store: Store) -> "KeyValueStore":
        """The namespace that belongs to no game."""
        return cls(store, "")

    def count(self, key: str) -> int:
        """The counter's next number, from 1. None is ever given twice."""
        return self._store.kv_count(self._game, key)

    def claim(self, key: str, value: bytes, until_restart: bool = False) -> bytes:
        """Store `value` unless the key is taken; and return what the key then holds.

        A claim that stands for a connection should last only `until_restart`.
        """
        return self._store.kv_put(self._game, key, value, False, until_restart)

    def put(self, key: str, value: bytes, room: str | None = None) -> None:
        """What belongs to a `room` is deleted with it, and not stored if it is gone."""
        self._store.kv_put(self._game, key, value, True, False, room)

    def size(self) -> int:
        """The bytes of all the values that belong to rooms."""
        return self._store.kv_size(self._game)

    def get(self, key: str) -> bytes | None:
        return self._store.kv_get(self._game, key)

    def keys(self, prefix: str) -> list[str]:
        return self._store.kv_keys(self._game, prefix)

    def remove(self, key: str, holding: bytes | None = None) -> bool:
        """Whether there was such a key, and it held `holding` if that is given."""
        return self._store.kv_remove(self._game, key, holding)
