"""The rooms that are in memory."""

from collections.abc import Iterator
from weakref import WeakValueDictionary

from gameserv.rooms.live.room import Room


class RoomCache:
    """A room stays the same object for as long as anything refers to it.

    So it never has two writers. Being asked for lately is one such reference.
    """

    def __init__(self) -> None:
        self._live: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: dict[str, Room] = {}
        self._older: dict[str, Room] = {}
        self.pinned: set[Room] = set()

    def __contains__(self, id: str) -> bool:
        return id in self._live

    def __len__(self) -> int:
        return len(self._live)

    def add(self, room: Room) -> None:
        self._live[room.id] = self._recent[room.id] = room

    def peek(self, id: str) -> Room | None:
        return self._live.get(id)

    def use(self, id: str) -> Room | None:
        """The room, if it is stored and open. It then stays in memory for a while."""
        room = self._live.get(id)
        if room is None or not _is_open(room):
            return None
        self._recent.pop(id, None)  # so that they are in the order of use
        self._recent[id] = room
        return room

    def all(self) -> list[Room]:
        return list(self._live.values())

    def open(self) -> list[Room]:
        return list(filter(_is_open, self._live.values()))

    def pin(self, room: Room, wanted: bool) -> None:
        """Keep a room in memory though no client of this node uses it; or stop."""
        (self.pinned.add if wanted else self.pinned.discard)(room)

    def remove(self, id: str) -> None:
        for rooms in self._live, self._recent, self._older:
            rooms.pop(id, None)

    def age(self) -> None:
        """Release the rooms that nobody has asked for since the call before last."""
        self._older, self._recent = self._recent, {}

    def idle(self) -> Iterator[Room]:
        """The rooms that nobody is using, the longest unused first."""
        used = self._older | self._recent
        ordered = [room for id, room in self._live.items() if id not in used]
        ordered += [room for id, room in self._older.items() if id not in self._recent]
        for room in [*ordered, *self._recent.values()]:
            if _is_open(room) and room.is_idle and room not in self.pinned:
                yield room


def _is_open(room: Room) -> bool:
    return room.committed.seq >= 0 and not room.why_closed()
