"""The formats of stored entries and snapshots. Old ones are converted here alone.

Records have carried their format since 3. Formats 1 and 2 differ only in that 1 lacks
some fields, so they are read as one.
"""

from collections.abc import Iterable
from typing import Any

from gameserv.engine.contract.result import Reason
from gameserv.engine.room.admission import seat_key
from gameserv.engine.room.roster import SMALL_ROOM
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
    if event["type"] == "room.opened":
        _add_terms(event)
    elif event["type"] == "room.player_left" and not event.get("leaver"):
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
    elif event["type"] == "room.match_ended":
        _add_departures(event, [(e.player, e.removed) for e in meta.left])


def convert_entry(entry: Raw, meta: RoomMeta) -> None:
    """Who had moved was not stored, and every match counted as if all had."""
    entry["movers"] = [each.id for each in meta.players.first()]


def current_snapshot(snapshot: Raw) -> Raw:
    if not is_old(snapshot):
        return snapshot
    snapshot = {"format": FORMAT, **snapshot.pop("table"), **snapshot}
    meta = snapshot["meta"] = snapshot.pop("lobby")
    if not meta.get("reason"):
        last = meta["match"] if meta["status"] == "over" else -1
        played = [each for each in snapshot["players"] if each["first_match"] <= last]
        _add_standings(meta, [(each["id"], each["name"]) for each in played])
    _add_terms(meta)
    _add_departures(meta, [(e["player"], e["removed"]) for e in meta.get("left", ())])
    meta["barred"] = {id: seat_key(who) for id, who in meta.get("barred", {}).items()}
    snapshot["movers"] = [each["id"] for each in snapshot["players"][:SMALL_ROOM]]
    return snapshot


def _add_terms(room: Raw) -> None:
    room["terms"] = {"rated": room.pop("rated", False)}


def _add_departures(result: Raw, leavers: Iterable[tuple[int, bool]]) -> None:
    how = {player: "removed" if removed else "left" for player, removed in leavers}
    for standing in result["standings"]:
        standing["departure"] = how.get(standing["player"])


def _add_standings(result: Raw, players: Iterable[tuple[int, str]]) -> None:
    """Format 1 stored no more of a result than its winners."""
    won = set(result["winners"])
    reason = Reason.ABANDONED if result["forfeit"] else Reason.PLAYED
    result["reason"] = reason.value
    result["standings"] = [
        {"player": id, "name": name, "rank": 1 if id in won else 2}
        for id, name in sorted(players, key=lambda player: player[0] not in won)
    ]
