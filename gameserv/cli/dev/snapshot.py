"""All that the page shows of a session, as JSON."""

from typing import Any

import attrs

from gameserv.api.openapi import describe_games
from gameserv.cli.dev.session import Session
from gameserv.cli.dev.timeline import GAME_FAULTS, describe
from gameserv.cli.native_state import native_state
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import levels_by_name
from gameserv.engine.encoding import codec
from gameserv.engine.room.log import ChangeLog
from gameserv.engine.room.state import Change, RoomState


def snapshot(session: Session) -> dict[str, Any]:
    shown = {
        "revision": session.revision,
        "reloads": session.reloads,
        "name": session.source.name,
        "problem": session.problem,
        "notice": session.notice,
        "table": attrs.asdict(session.table),
    }
    if session.loaded is None or session.timeline is None:
        return shown
    rules, room_state = session.loaded.rules, session.room_state
    settings, due = rules.default_settings, room_state.due
    changes = [
        change
        for change in session.timeline.sandbox.changes
        if "log" in rules.hooks
        and change.seq <= room_state.seq
        and change.after.meta.match == room_state.meta.match
    ]
    return shown | {
        "forced": session.timeline.forced[session.position],
        "game": describe_games({rules.name: rules}, {rules.name: settings}).games[0],
        "levels": list(levels_by_name(rules.game, rules.bot, settings)),
        "room_commands": list(map(codec.tag_of, rules.room_commands)),
        "seats": [
            {"player": each.id, "name": each.name, "bot": session.bots.get(each.id)}
            | _seen_by(each.id, rules, room_state, changes)
            for each in room_state.meta.players
        ]
        + [{"player": None} | _seen_by(None, rules, room_state, changes)],
        "full_state": _stored(room_state.state),
        "seconds_left": None if due is None else max(due - room_state.at, 0),
        "actions": list(map(str, session.actions)),
        "worked": len(session.timeline.states) - 1,
        "failure": session.timeline.failure,
        "position": session.position,
        "branch": session.branch,
        "branches": list(map(len, session.branches)),
    }


def _seen_by(
    player: int | None, rules: Rulebook, room: RoomState, changes: list[Change]
) -> dict[str, Any]:
    try:
        log = [
            e for change in changes for e in ChangeLog(rules.game, change).lines(player)
        ]
        return {
            "state": native_state(rules, room, player),
            "log": codec.parse(codec.encode(log)),
        }
    except GAME_FAULTS as error:
        return {"fault": describe(error)}


def _stored(state: object) -> Any:
    try:
        return codec.parse(codec.encode(state))
    except GAME_FAULTS as error:
        return f"A server could not store this state. {describe(error)}"
