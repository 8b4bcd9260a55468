"""The formats of stored entries and snapshots. Old ones are converted here alone.

Records have carried their format since 3. Formats 1 and 2 differ only in that 1 lacks
some fields, so they are read as one.
"""

from collections.abc import Iterable
from typing import Any

from gameserv.engine.contract.result import Reason
from gameserv.engine.room.state import RoomMeta

FORMAT = 3

Raw = dict[str, Any]


def is_old(record: Raw) -> bool:
    format: int = record.get("format", 0)
    if format > FORMAT:
        raise ValueError("a newer version of gameserv stored it")
    return format < FORMAT


def convert_event(event: Raw, meta: RoomMeta) -> None:
    """`meta` is the room just before the event."""
    if event["type"] == "room.player_left" and not event.get("leaver"):
        # Only the operator gave a reason.
        by_host = event["kicked"] and not event["reason"]
        event["leaver"] = {
            "player": event["player"],
            "name": meta.players[event["player"]].name,
            "removed": event["kicked"],
            "by": meta.host if by_host else None,
        }
    elif event["type"] == "room.match_ended" and not event.get("reason"):
        played = (each for each in meta.players.first() if meta.in_match(each.id))
        _add_standings(event, [(each.id, each.name) for each in played])


def current_snapshot(snapshot: Raw) -> Raw:
    if not is_old(snapshot):
        return snapshot
    snapshot = {"format": FORMAT, **snapshot.pop("table"), **snapshot}
    meta = snapshot["meta"] = snapshot.pop("lobby")
    if not meta.get("reason"):
        last = meta["match"] if meta["status"] == "over" else -1
        played = [each for each in snapshot["players"] if each["first_match"] <= last]
        _add_standings(meta, [(each["id"], each["name"]) for each in played])
    return snapshot


def _add_standings(result: Raw, players: Iterable[tuple[int, str]]) -> None:
    """Format 1 stored no more of a result than its winners."""
    won = set(result["winners"])
    reason = Reason.ABANDONED if result["forfeit"] else Reason.PLAYED
    result["reason"] = reason.value
    result["standings"] = [
        {"player": id, "name": name, "rank": 1 if id in won else 2}
        for id, name in sorted(players, key=lambda player: player[0] not in won)
    ]
