"""Reading a room back from the store, whose past may be trimmed or damaged."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec, records
from gameserv.engine.encoding.drift import RulesChanged
from gameserv.engine.errors import Refusal
from gameserv.engine.room.events import STORED_NAMES, MatchStarted
from gameserv.engine.room.state import RoomState
from gameserv.store.base import Store, StoredRoom

T = TypeVar("T")

SLICE = 20
ROWS_AT_ONCE = 500
"""How many rows one call deletes or scans, since a commit may have to wait for it."""
_ENTRIES_AT_ONCE = 1000
_MATCH_STARTED = STORED_NAMES[MatchStarted]


def no_such_room() -> Refusal:
    return Refusal("no_such_room", "There is no such room; check the link.")


def unreadable() -> Refusal:
    return Refusal("unreadable", "This room's record cannot be read.")


def rules_changed() -> Refusal:
    return Refusal(
        "rules_changed",
        "The game's rules have changed, so this match no longer replays as played.",
    )


def trimmed() -> Refusal:
    return Refusal("trimmed", "This room no longer keeps that part of its past.")


def cause_of(error: BaseException) -> str:
    """For the operator alone: a game's own error may quote a hand."""
    plain = type(error) is ValueError or isinstance(error, Refusal | RulesChanged)
    return ascii(str(error) if plain else f"{type(error).__name__}: {error}")[1:-1][
        :200
    ]


def rebuild(rules: Rulebook, stored: StoredRoom) -> RoomState:
    """Replay the entries over the snapshot. Raises if anything is unreadable."""
    entries = stored.entries
    return replay(rules, first_state(rules, stored), entries, last_checkable(entries))


def first_state(rules: Rulebook, stored: StoredRoom) -> RoomState:
    if not stored.snapshot and not stored.entries:
        raise ValueError("it has no entries")
    snapshot = stored.snapshot
    return records.read_snapshot(rules, snapshot) if snapshot else RoomState()


def replay(
    rules: Rulebook,
    room_state: RoomState,
    entries: Sequence[tuple[int, bytes]],
    checked: int | None,
) -> RoomState:
    """Only the entry `checked` is compared with its checksum."""
    for seq, body in entries:
        if seq != room_state.seq + 1:
            raise ValueError(f"entry {room_state.seq + 1} is missing")
        entry = codec.parse(body)
        room_state = records.read_change(rules, room_state, entry, seq == checked).after
    return room_state


def last_checkable(entries: Sequence[tuple[int, bytes]]) -> int | None:
    """If its state is right, it does not matter how the replay came to it."""
    for seq, body in reversed(entries):
        # A player's text may hold that word too.
        if b'"checksum"' in body and "checksum" in codec.parse(body):
            return seq
    return None


def slices(entries: Sequence[T]) -> Iterator[Sequence[T]]:
    """Parts that are quick enough to replay on the reactor.

    A thread would not help: it would hold the interpreter's lock for longer.
    """
    for first in range(0, len(entries), SLICE):
        yield entries[first : first + SLICE]


def pages(first: int, last: int) -> Iterator[tuple[int, int]]:
    """A run of `seq` in parts that fit in memory, each with both ends included."""
    for start in range(first, last + 1, _ENTRIES_AT_ONCE):
        yield start, min(start + _ENTRIES_AT_ONCE - 1, last)


def journal_of(store: Store, id: str, first: int, last: int) -> Iterator[bytes]:
    """Every entry from one `seq` to another; raises `ValueError` at a gap."""
    for start, end in pages(first, last):
        bodies = store.entries(id, start, end)
        if len(bodies) > end - start:
            yield from bodies
            continue
        for seq in range(start, end + 1):
            if not (found := store.entries(id, seq, seq)):
                raise ValueError(f"entry {seq} is missing")
            yield from found


def starts_match(body: bytes) -> bool:
    # A player's text may hold those words too.
    if _MATCH_STARTED.encode() in body:
        with suppress(Refusal, LookupError, TypeError):
            events = codec.parse(body)["events"]
            return any(event["type"] == _MATCH_STARTED for event in events)
    return False
