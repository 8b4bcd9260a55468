"""Taking a person out of stored JSON: a room's entries, snapshots and webhooks."""

from collections.abc import Collection
from typing import Any

from gameserv.engine.encoding import codec
from gameserv.engine.room.names import ERASED_NAME

_GAME_DATA = ("state", "options", "command", "checkpoints")


def without_players(players: Collection[int], body: bytes) -> bytes:
    """The result replays as if these players had always been anonymous."""
    parsed = codec.parse(body)
    return codec.encode(parsed) if _erase(parsed, players) else body


def _erase(value: Any, players: Collection[int]) -> bool:
    if isinstance(value, list):
        return any([_erase(each, players) for each in value])  # noqa: C419
    if not isinstance(value, dict):
        return False
    # A game's own data must go on replaying as it did.
    if "events" in value:
        ours = [each for each in value["events"] if each["type"].startswith("room.")]
        return _erase(ours, players)
    before = dict(value)
    number = value.get("player", value.get("id"))
    if type(number) is int and number in players and "name" in value:
        value["name"] = ERASED_NAME
        value |= {field: "" for field in ("person", "key_hash") if value.get(field)}
        # A line of chat keeps its place, so that no id is used twice.
        if "text" in value:
            value["text"] = "…"
    if barred := value.get("barred"):
        value["barred"] = {k: v for k, v in barred.items() if int(k) not in players}
    parts = [part for field, part in value.items() if field not in _GAME_DATA]
    return _erase(parts, players) or value != before
