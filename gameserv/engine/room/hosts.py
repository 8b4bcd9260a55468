"""Who is a room's host. One who is away has an acting host until they return."""

from collections.abc import Iterator

from gameserv.engine.room.entry import Entry
from gameserv.engine.room.events import HostChanged
from gameserv.engine.room.turns import is_correspondence


def settle(entry: Entry) -> None:
    """Give the role back to a host who has returned, or pass it on if it is empty."""
    meta = entry.meta
    if meta.absent_host is not None and not _is_missed(entry, meta.absent_host):
        entry.emit(HostChanged(meta.absent_host))
    elif meta.standing or not meta.terms.hosted:
        return
    elif meta.host is None or _is_missed(entry, meta.host):
        heir = next(filter(entry.is_present, _heirs(entry)), None)
        if heir is not None:
            entry.emit(HostChanged(heir, acting=meta.host is not None))


def replace_leaver(entry: Entry) -> None:
    absent = entry.meta.absent_host
    heir = next(filter(entry.is_present, _heirs(entry)), absent)
    if heir is None:
        heir = next(_heirs(entry), None)
    entry.emit(HostChanged(heir, acting=absent not in (None, heir)))


def _is_missed(entry: Entry, player: int) -> bool:
    meta = entry.meta
    return player in meta.players.bots or (
        player in meta.away
        and player not in meta.stalling
        and not is_correspondence(entry.game, meta, entry.before)
    )


def _heirs(entry: Entry) -> Iterator[int]:
    return (e.id for e in entry.meta.players if e.may_host and e.bot is None)
