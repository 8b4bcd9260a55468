"""Entries and snapshots as they are stored; see docs/contributors/storage.md."""

from typing import Any

from attrs import evolve

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Move
from gameserv.engine.contract.values import Map
from gameserv.engine.encoding import codec, drift, formats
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
        "format": formats.FORMAT,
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
    if change.after.movers is not change.before.movers and change.after.movers:
        entry["movers"] = change.after.movers
    if (checksum := drift.checksum_of(change)) is not None:
        entry["checksum"] = checksum
        kind: type = type(change.after.state)
        entry["layout"] = drift.layout_of(kind)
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
        "format": formats.FORMAT,
        "version": rules.game.version,
        "seq": room_state.seq,
        "at": room_state.at,
        "meta": meta,
        "players": players,
        "state": state,
        "moved_at": room_state.moved_at,
        "receipts": receipts,
        "due": room_state.due,
        "turn": room_state.turn,
        "undo": room_state.undo,
        "movers": room_state.movers,
    }
    return codec.encode(stored)


def read_snapshot(rules: Rulebook, body: bytes) -> RoomState:
    """One that an earlier version of the game stored goes through its `upcast`."""
    raw = parse_snapshot(body)
    del raw["format"]
    version, meta = _version_of(rules, raw), raw.pop("meta")
    del raw["version"]
    players = Roster.of(codec.structure(each, Player) for each in raw.pop("players"))
    options = _read_options(rules, version, meta["options"])
    room_state = codec.structure(raw, RoomState)
    meta = evolve(codec.structure(meta, RoomMeta), options=options, players=players)
    state = _read_state(rules, version, raw["state"]) if meta.match else None
    if (undo := room_state.undo) is not None:
        states = undo.checkpoints.items()
        checkpoints = Map((by, _read_state(rules, version, s)) for by, s in states)
        undo = evolve(undo, checkpoints=checkpoints)
    return evolve(room_state, meta=meta, state=state, undo=undo)


def parse_snapshot(body: bytes) -> dict[str, Any]:
    return formats.current_snapshot(codec.parse(body))


def snapshot_without_credentials(body: bytes) -> dict[str, Any]:
    raw = parse_snapshot(body)
    raw.pop("receipts", None)
    raw["meta"] |= {"password_hash": "", "barred": {}, "muted": {}}
    raw["meta"]["terms"]["key_hash"] = ""
    for player in raw["players"]:
        player |= _NO_CREDENTIALS
    return raw


def read_change(
    rules: Rulebook, room_state: RoomState, entry: dict[str, Any], check: bool = True
) -> Change:
    """What a parsed entry, which this uses up, does to the state before it.

    With `check`, it raises `RulesChanged` unless it did the same when it was stored.
    """
    fold, stored = Fold(rules.game, room_state, entry["at"]), []
    version, is_old = _version_of(rules, entry), formats.is_old(entry)
    for raw in entry["events"]:
        if is_old:
            formats.convert_event(raw, fold.meta)
        stored.append(event := _read_event(rules, version, raw))
        fold.apply(event)
    if is_old:
        formats.convert_entry(entry, fold.meta)
    if movers := entry.get("movers"):
        fold.movers = frozenset(movers)
    seq, receipt = room_state.seq + 1, None
    if "receipt" in entry:
        player, id, digest = entry["receipt"]
        receipt = Receipt(player, id, digest, seq)
    after = fold.room_state(receipt, entry.get("turn", False), entry.get("undo"))
    change = Change(room_state, stored, after, seq, receipt, entry.get("undo"))
    # `upcast` changes the state's form, so an older version's checksum cannot match.
    if check and "checksum" in entry and version == rules.game.version:
        drift.check_state(
            change, entry["checksum"], entry.get("layout"), sparse=not is_old
        )
    return change


def without_credentials(body: bytes) -> dict[str, Any]:
    """A parsed entry that helps nobody into a room. It needs no game's code."""
    entry: dict[str, Any] = codec.parse(body)
    entry.pop("receipt", None)
    entry.pop("checksum", None)  # it would help to guess hidden cards
    entry.pop("layout", None)
    for raw in entry["events"]:
        kind = _OURS_BY_TAG.get(raw["type"])
        if kind in (events.Opened, events.Configured):
            raw["password_hash"] = ""
            raw.get("terms", {}).pop("key_hash", None)
        elif kind is events.DeviceChanged:
            raw["token_hash"] = ""
        elif kind is events.PlayerJoined:
            raw["player"] |= _NO_CREDENTIALS
    return entry


def _write_event(rules: Rulebook, event: Any) -> dict[str, Any]:
    kind = type(event)
    if kind is Move:
        command = _listed(rules.commands, event.command)
        move = {"type": _OURS[Move], "player": event.player, "command": command}
        return move if event.chance is None else move | {"chance": event.chance}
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


def _version_of(rules: Rulebook, record: dict[str, Any]) -> int:
    version: int = record["version"]
    if version > rules.game.version:
        raise ValueError(f"a newer version of {rules.name} stored it")
    return version


def _upcast(
    rules: Rulebook, version: int, kind: str, fields: dict[str, Any]
) -> tuple[str, dict[str, Any]]:
    for old in range(version, rules.game.version):
        kind, fields = rules.game.upcast(old, kind, fields)
    return kind, fields


def _read_options(rules: Rulebook, version: int, raw: dict[str, Any]) -> Any:
    return rules.read_options(_upcast(rules, version, "options", raw)[1])


def _read_state(rules: Rulebook, version: int, raw: dict[str, Any]) -> Any:
    fields = _upcast(rules, version, "state", raw)[1]
    return codec.structure(fields, rules.state_kind, "state")


def _read_event(rules: Rulebook, version: int, raw: dict[str, Any]) -> Any:
    def read(reader: codec.Tagged, fields: dict[str, Any]) -> Any:
        kind, fields = _upcast(rules, version, fields.pop("type"), fields)
        return reader.structure({**fields, "type": kind})

    if raw["type"] not in _OURS_BY_TAG:
        return read(rules.events, raw)
    ours = _OURS_BY_TAG[raw.pop("type")]
    if "command" in raw:
        raw["command"] = read(rules.commands, raw["command"])
    if "options" in raw:
        raw["options"] = _read_options(rules, version, raw["options"])
    if "state" in raw:
        raw["state"] = _read_state(rules, version, raw["state"])
    return codec.structure(raw, ours)
