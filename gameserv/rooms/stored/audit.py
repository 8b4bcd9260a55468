"""Replaying a stored room from its beginning, to see that all of it agrees."""

from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec, records
from gameserv.engine.encoding.drift import RulesChanged, check_rulings
from gameserv.engine.room.state import RoomState
from gameserv.rooms.stored import archive
from gameserv.store.base import CLOSED, RoomInfo, Store, StoreDamaged, StoreError

_LARGEST = 2**62


def problem_with(store: Store, rules: Rulebook, id: str) -> str | None:
    """A server may be moving the room on, trimming it or deleting it meanwhile."""
    info = store.room(id)
    while info is not None and info.status != CLOSED:
        try:
            _replay(store, rules, info)
        except Exception as error:  # a game's own code may raise anything
            if isinstance(error, StoreError) and not isinstance(error, StoreDamaged):
                raise
            before, info = info, store.room(id)
            if info and info.status != CLOSED and _extent(info) == _extent(before):
                return archive.cause_of(error)
        else:
            break
    return None


def _extent(info: RoomInfo) -> tuple[int, int]:
    return info.number, info.base


def _replay(store: Store, rules: Rulebook, info: RoomInfo) -> None:
    room_state = _base(store, rules, info)
    for first, last in archive.pages(info.base + 1, info.seq):
        snapshots = dict(store.snapshots(info.id, first, last))
        bodies = archive.journal_of(store, info.id, first, last)
        for seq, body in enumerate(bodies, first):
            try:
                change = records.read_change(rules, room_state, codec.parse(body))
                check_rulings(rules.game, change)
            except RulesChanged:
                raise
            except Exception as error:
                cause = archive.cause_of(error)
                raise ValueError(f"entry {seq} cannot be replayed: {cause}") from None
            room_state = change.after
            if seq in snapshots:
                _compare(rules, snapshots[seq], room_state)
    if room_state.seq < 0:
        raise ValueError("it has no entries")
    for seq, _ in store.snapshots(info.id, info.seq + 1, _LARGEST):
        if not store.entries(info.id, seq, seq):
            raise ValueError(f"entries are missing before the snapshot at {seq}")
    if (status := room_state.meta.status.value) != info.status:
        raise ValueError(f"its entries leave it {status}, but it was {info.status}")


def _base(store: Store, rules: Rulebook, info: RoomInfo) -> RoomState:
    if info.base < 0:
        return RoomState()
    for _, body in store.snapshots(info.id, info.base, info.base):
        return records.read_snapshot(rules, body)
    raise ValueError(f"the snapshot at {info.base}, which it begins with, is missing")


def _compare(rules: Rulebook, snapshot: bytes, room_state: RoomState) -> None:
    try:
        # One of another version of the game may differ in any way.
        if codec.parse(snapshot)["version"] != rules.game.version:
            return
        same = _outcome(records.read_snapshot(rules, snapshot)) == _outcome(room_state)
    except Exception:
        raise ValueError(f"the snapshot at {room_state.seq} cannot be read") from None
    if not same:
        raise ValueError(f"the snapshot at {room_state.seq} differs from the replay")


def _outcome(room_state: RoomState) -> tuple[object, ...]:
    """Without what older formats did not keep, such as who has left."""
    meta = room_state.meta
    players = [(each.id, each.name, each.bot) for each in meta.players]
    match = meta.options, meta.status, meta.match, meta.winners, meta.host
    return room_state.state, room_state.due, room_state.receipts, players, match
