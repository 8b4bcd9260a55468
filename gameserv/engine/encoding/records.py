"""Entries and snapshots as they are stored; see docs/contributors/storage.md."""

from typing import Any

from attrs import evolve

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Move
from gameserv.engine.contract.values import Map
from gameserv.engine.encoding import codec, drift
from gameserv.engine.room import events
from gameserv.engine.room.fold import Fold
from gameserv.engine.room.roster import Player, Roster
from gameserv.engine.room.state import Change, Receipt, RoomMeta, RoomState

# A game may name its events as it likes, so the room's own carry a prefix.
_OURS = {**events.STORED_NAMES, Move: "room.move"}
_OURS_BY_TAG = {tag: kind for kind, tag in _OURS.items()}
# A classic wire may know a player by their traits.
_NO_CREDENTIALS = {"token_hash": "", "key_hash": "", "traits": {}, "devices": {}}


def write_entry(rules: Rulebook, change: Change) -> bytes:
    entry = {
        "version": rules.game.version,
        "at": change.after.at,
        "events": [_write_event(rules, event) for event in change.events],
    }
    if receipt := change.receipt:
        entry["receipt"] = (receipt.player, receipt.id, receipt.digest)
    if change.after.turn != change.before.turn:
        entry["turn"] = True
    if change.undoable_by is not None:
        entry["undo"] = change.undoable_by
    if Move in map(type, change.events):
        entry["checksum"] = drift.state_checksum(change.after.state)
    return codec.encode(entry)


def write_snapshot(rules: Rulebook, room_state: RoomState) -> bytes:
    return join_snapshot(
        rules,
        room_state,
        list(room_state.meta.players),
        room_state.state,
        room_state.receipts,
    )


def join_snapshot(
    rules: Rulebook,
    room_state: RoomState,
    players: object,
    state: object,
    receipts: object,
) -> bytes:
    """A snapshot from its large parts, which may be encoded already."""
    meta = codec.fields_of(room_state.meta)
    del meta["players"]
    stored = {
        "seq": room_state.seq,
        "at": room_state.at,
        "lobby": meta,
        "state": state,
        "moved_at": room_state.moved_at,
        "receipts": receipts,
        "due": room_state.due,
        "turn": room_state.turn,
        "undo": room_state.undo,
    }
    return codec.encode(
        {"version": rules.game.version, "players": players, "table": stored}
    )


def read_snapshot(rules: Rulebook, body: bytes) -> RoomState:
    raw = codec.parse(body)
    if raw["version"] != rules.game.version:
        raise ValueError("the snapshot is of another version of the game")
    meta = codec.structure(raw["table"].pop("lobby"), RoomMeta)
    meta = evolve(
        meta,
        options=rules.read_options(meta.options),
        players=Roster.of(codec.structure(each, Player) for each in raw["players"]),
    )
    room_state = codec.structure(raw["table"], RoomState)
    state = codec.structure(room_state.state, rules.state_kind) if meta.match else None
    if (undo := room_state.undo) is not None:
        kind = Map[int, rules.state_kind]  # type: ignore[name-defined]
        checkpoints = codec.structure(raw["table"]["undo"]["checkpoints"], kind)
        undo = evolve(undo, checkpoints=checkpoints)
    return evolve(room_state, meta=meta, state=state, undo=undo)


def renew_snapshot(rules: Rulebook, body: bytes) -> bytes:
    """A trimmed room's base as today's version of its game would store it."""
    raw = codec.parse(body)
    stored = raw["table"]
    for old in range(raw["version"], rules.game.version):
        meta, raw["version"] = stored["lobby"], old + 1
        meta["options"] = rules.game.upcast(old, "options", meta["options"])[1]
        if undo := stored.get("undo"):
            for player, state in undo["checkpoints"].items():
                undo["checkpoints"][player] = rules.game.upcast(old, "state", state)[1]
        if meta["match"]:
            stored["state"] = rules.game.upcast(old, "state", stored["state"])[1]
    return codec.encode(raw)


def snapshot_without_credentials(body: bytes) -> dict[str, Any]:
    raw: dict[str, Any] = codec.parse(body)
    raw["table"].pop("receipts", None)
    raw["table"]["lobby"]["password_hash"] = ""
    for player in raw["players"]:
        player |= _NO_CREDENTIALS
    return raw


def replay(rules: Rulebook, room_state: RoomState, body: bytes) -> RoomState:
    return read_change(rules, room_state, codec.parse(body)).after


def read_change(
    rules: Rulebook, room_state: RoomState, entry: dict[str, Any]
) -> Change:
    """What a parsed entry, which this uses up, does to the state before it."""
    fold, stored = Fold(rules.game, room_state, entry["at"]), read_events(rules, entry)
    for event in stored:
        fold.apply(event)
    seq, receipt = room_state.seq + 1, None
    if "receipt" in entry:
        player, id, digest = entry["receipt"]
        receipt = Receipt(player, id, digest, seq)
    after = fold.room_state(receipt, "turn" in entry, entry.get("undo"))
    return Change(room_state, stored, after, seq, receipt, entry.get("undo"))


def read_events(rules: Rulebook, entry: dict[str, Any]) -> list[Any]:
    """The events of a parsed entry, which this uses up."""
    if entry["version"] > rules.game.version:
        raise ValueError(f"a newer version of {rules.name} stored it")
    return [_read_event(rules, entry["version"], raw) for raw in entry["events"]]


def without_credentials(body: bytes) -> dict[str, Any]:
    """A parsed entry that helps nobody into a room. It needs no game's code."""
    entry: dict[str, Any] = codec.parse(body)
    entry.pop("receipt", None)
    entry.pop("checksum", None)  # it would help to guess hidden cards
    for raw in entry["events"]:
        kind = _OURS_BY_TAG.get(raw["type"])
        if kind in (events.Opened, events.Configured):
            raw["password_hash"] = ""
        elif kind is events.DeviceChanged:
            raw["token_hash"] = ""
        elif kind is events.PlayerJoined:
            raw["player"] |= _NO_CREDENTIALS
    return entry


def _write_event(rules: Rulebook, event: Any) -> dict[str, Any]:
    kind = type(event)
    if kind is Move:
        command = _listed(rules.commands, event.command)
        return {"type": _OURS[Move], "player": event.player, "command": command}
    if kind in _OURS:
        return {"type": _OURS[kind], **codec.fields_of(event)}
    return _listed(rules.events, event)


def _listed(reader: codec.Tagged, value: Any) -> dict[str, Any]:
    """Refuse now what could be stored, but never read again."""
    fields = codec.tagged(value)
    if reader.kinds.get(fields["type"]) is not type(value):
        name = type(value).__name__
        raise TypeError(f"{name} is not among the game's `commands` or `events`")
    return fields


def _read_event(rules: Rulebook, version: int, raw: dict[str, Any]) -> Any:
    def upcast(kind: str, fields: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        for old in range(version, rules.game.version):
            kind, fields = rules.game.upcast(old, kind, fields)
        return kind, fields

    def read(reader: codec.Tagged, fields: dict[str, Any]) -> Any:
        kind, fields = upcast(fields.pop("type"), fields)
        return reader.structure({**fields, "type": kind})

    if raw["type"] not in _OURS_BY_TAG:
        return read(rules.events, raw)
    ours = _OURS_BY_TAG[raw.pop("type")]
    if "command" in raw:
        raw["command"] = read(rules.commands, raw["command"])
    if "options" in raw:
        raw["options"] = rules.read_options(upcast("options", raw["options"])[1])
    if "state" in raw:
        state = upcast("state", raw["state"])[1]
        raw["state"] = codec.structure(state, rules.state_kind, "state")
    return codec.structure(raw, ours)
