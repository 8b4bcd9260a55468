"""A live room's log, encoded once for all who read it.

It exists only once somebody has asked for it. The part of the match that was played
before then is replayed from the journal, once.
"""

from collections import deque
from collections.abc import AsyncIterator, Callable
from itertools import takewhile
from typing import NamedTuple

from twisted.internet.defer import CancelledError, DeferredLock

from gameserv.engine.contract.game import Game
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room.log import ChangeLog
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.state import Change, RoomState

MOST_BYTES = 1_000_000
"""Of one room's log. Beyond that, its oldest lines are dropped."""
_OVERHEAD_BYTES = 200


class _Lines(NamedTuple):
    """Of one change, as JSON without the brackets."""

    seq: int
    public: bytes
    own: dict[int | None, bytes]

    @property
    def size(self) -> int:
        return _OVERHEAD_BYTES + len(self.public) + sum(map(len, self.own.values()))


class RoomLog:
    def __init__(
        self,
        game: Game[object],
        room_state: RoomState,
        report: Callable[[BaseException], None],
    ) -> None:
        self.seq = room_state.seq
        """Of the last change that it has seen."""
        self._after = room_state.seq
        """It has all that came after this `seq`."""
        self._before_match = 0
        self._game = game
        self._report = report
        self._lines: deque[_Lines] = deque()
        self._size = 0
        meta = room_state.meta
        # A crowd's journal is too long to replay.
        self._recalled = not meta.match or meta.players.count > SMALL_ROOM
        self._recalling = DeferredLock()
        if not meta.match:
            self._after = 0

    def add(self, change: Change) -> None:
        self.seq = change.seq
        if change.after.meta.match != change.before.meta.match:
            self._before_match = change.seq - 1
        if lines := self._lines_of(change):
            self._lines.append(lines)
            self._size += lines.size
            while self._size > MOST_BYTES:
                oldest = self._lines.popleft()
                self._size -= oldest.size
                self._after, self._recalled = oldest.seq, True

    async def recall(
        self, after: int, match_changes: Callable[[], AsyncIterator[Change]]
    ) -> None:
        """Go back to the start of the match, if a reader at `after` needs that."""
        async with self._recalling:
            if self._recalled or after >= self._after:
                return
            past = RoomLog(self._game, RoomState(), self._report)
            try:
                async for change in match_changes():
                    if past.seq < 0:
                        past.seq = past._after = change.seq - 1
                    if change.seq <= self._after:
                        past.add(change)
            except Refusal as refusal:
                if refusal.code in ("too_fast", "unavailable"):
                    raise
            except CancelledError:
                raise
            except Exception as error:  # a past that does not replay keeps nobody out
                self._report(error)
            if not self._recalled and past.seq == self._after:
                self._lines.extendleft(reversed(past._lines))
                self._size += past._size
                self._after = past._after
            self._recalled = True

    def has_news(self, after: int, viewer: int | None) -> bool:
        after = after or self._before_match
        return after < self._after or bool(self._lines_for(after, viewer))

    def read(self, after: int, viewer: int | None) -> bytes:
        """The members of a JSON object. Its `after` is later if lines are missing."""
        # A newcomer to a standing room needs none of its earlier matches.
        after = after or self._before_match
        return b'"after":%d,"seq":%d,"lines":[%b]' % (
            max(after, self._after),
            self.seq,
            b",".join(reversed(self._lines_for(after, viewer))),
        )

    def _lines_for(self, after: int, viewer: int | None) -> list[bytes]:
        newer = takewhile(lambda lines: lines.seq > after, reversed(self._lines))
        return [text for each in newer if (text := each.own.get(viewer, each.public))]

    def _lines_of(self, change: Change) -> _Lines | None:
        try:
            log = ChangeLog(self._game, change)
            if log.is_empty:
                return None
            public = codec.encode(log.lines(None))[1:-1]
            own: dict[int | None, bytes] = {
                player: codec.encode(log.lines(player))[1:-1]
                for player in log.insiders()
            }
        except BaseException as error:  # a fault in the log must not stop the match
            self._report(error)
            return None
        return _Lines(change.seq, public, own) if public or own else None
