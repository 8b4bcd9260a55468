"""A game as an SGF record, made from a room's stored events."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from string import ascii_lowercase
from typing import Any

from gameserv.engine import codec, records
from gameserv.engine.events import MatchStarted
from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK, KOMI, WHITE
from gameserv.rooms import archive
from gameserv.rooms.registry import Rooms
from gameserv.rooms.room import Room
from gameserv.store.base import Store

_LETTERS = {BLACK: "B", WHITE: "W"}
_ENTRIES_AT_ONCE = 200
_MOST_NAMED = 4


async def events_of_game(rooms: Rooms, room: Room, back: int) -> list[Any]:
    """The events of the room's latest game, or of the one `back` before that.

    Read from the end and by the page: a standing room's past may be long.
    """

    def page(last: int, store: Store) -> Sequence[bytes]:
        return store.entries(room.id, last - _ENTRIES_AT_ONCE + 1, last)

    def read(bodies: Sequence[bytes]) -> list[Any]:
        entries = map(codec.parse, bodies)
        return [e for entry in entries for e in records.read_events(room.rules, entry)]

    found = []
    for last in range(room.committed.seq, -1, -_ENTRIES_AT_ONCE):
        bodies = await rooms.journal.call(partial(page, last))
        if not bodies:
            break
        for event in reversed(await rooms.compute(partial(read, bodies))):
            if not back and not isinstance(event, m.Voted):
                found.append(event)
            if isinstance(event, MatchStarted):
                if not back:
                    return found[::-1]
                back -= 1
    raise archive.trimmed()


def write(events: Sequence[Any], names: Mapping[int, str]) -> str:
    """`events` begin with the start of a match."""
    first: m.State = events[0].state
    size, teams = first.options.size, dict(first.teams)
    root = {"FF": 4, "GM": 1, "CA": "UTF-8", "SZ": size, "KM": KOMI, "RU": "Chinese"}
    moves = []
    for event in events:
        match event:
            case m.TeamJoined(player, team):
                teams[player] = team
            case m.StonePlayed(team, point):
                row, column = divmod(point, size)
                place = ascii_lowercase[column] + ascii_lowercase[row]
                moves.append(f";{_LETTERS[team]}[{place}]")
            case m.Passed(team):
                moves.append(f";{_LETTERS[team]}[]")
            case m.Scored(score):
                margin = abs(score.black - score.white)
                root["RE"] = f"{_LETTERS[score.winner]}+{margin:g}"
            case m.Resigned(team):
                root["RE"] = f"{_LETTERS[-team]}+R"
    for team, letter in _LETTERS.items():
        members = [names[p] for p in teams if teams[p] == team and p in names]
        if 0 < len(members) <= _MOST_NAMED:
            root[f"P{letter}"] = re.sub(r"[\\\]]", r"\\\g<0>", ", ".join(members))
    properties = "".join(f"{key}[{value}]" for key, value in root.items())
    return "\n".join([f"(;{properties}", *moves, ")\n"])
