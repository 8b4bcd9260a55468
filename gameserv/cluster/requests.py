"""What a follower's wires asked of a room, answered in the order asked."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from secrets import randbits

from attrs import define
from orjson import Fragment

from gameserv.engine.room.operations import Operation
from gameserv.rooms.live.room import Reply

# Stored with the entry, so no two processes may use the same.
_ids = count(randbits(62))


@define
class Request:
    id: int
    operation: Operation
    raw: Fragment
    reply: Reply
    then: list[Callable[[], None]]
    """What was to be done in its turn, after this is answered."""


class Requests:
    def __init__(self) -> None:
        self._queue: deque[Request] = deque()
        self._open: set[int] = set()

    def __len__(self) -> int:
        return len(self._queue)

    def __iter__(self) -> Iterator[Request]:
        return iter(self._queue)

    def __contains__(self, id: object) -> bool:
        return id in self._open

    def add(self, operation: Operation, raw: Fragment, reply: Reply) -> Request:
        self._queue.append(request := Request(next(_ids), operation, raw, reply, []))
        self._open.add(request.id)
        return request

    def after_last(self, action: Callable[[], None]) -> None:
        self._queue[-1].then.append(action)

    def first(self) -> Request:
        return self._queue[0]

    def remove_first(self) -> Request:
        self._open.remove(self._queue[0].id)
        return self._queue.popleft()
