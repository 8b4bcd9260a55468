"""Taking a person out of a room's stored entries and snapshots.

The result replays as if their players had always been anonymous. It needs no game's
code, and leaves a game's own data as it is.
"""

from collections.abc import Collection, Iterable
from typing import Any

from gameserv.engine.encoding import codec, formats
from gameserv.engine.room.names import ERASED_NAME


def erase_from_entry(players: Collection[int], body: bytes) -> bytes:
    entry, erased = codec.parse(body), False
    for event in entry["events"]:
        match event:
            case {"type": "room.player_joined", "player": joiner}:
                erased |= anonymise([joiner], players, "id")
            case {"type": "room.player_renamed"}:
                erased |= anonymise([event], players)
            case {"type": "room.player_left", "leaver": dict(leaver)}:
                erased |= anonymise([leaver], players)
            case {"type": "room.match_ended", "standings": standings}:
                erased |= anonymise(standings, players)
    return codec.encode(entry) if erased else body


def erase_from_snapshot(players: Collection[int], body: bytes) -> bytes:
    snapshot = formats.current_snapshot(codec.parse(body))
    meta = snapshot["meta"]
    anonymise(snapshot["players"], players, "id")
    anonymise([*meta.get("left", ()), *meta["standings"]], players)
    for player in players:
        for keys in meta["barred"], meta.get("muted", {}):
            keys.pop(str(player), None)
    return codec.encode(snapshot)


def anonymise(
    named: Iterable[dict[str, Any]], players: Collection[int], number: str = "player"
) -> bool:
    """Each of `named` has a name, and its player under `number`. True if any fits."""
    found = [each for each in named if each[number] in players]
    for each in found:
        each["name"] = ERASED_NAME
        each |= {field: "" for field in ("person", "key_hash") if each.get(field)}
    return bool(found)
