"""A game's log: what each viewer learns of a change. It is never stored."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gameserv.engine.contract.game import (
    Game,
    Move,
    Private,
    Revealed,
    Streamed,
    rewound,
)
from gameserv.engine.encoding import codec
from gameserv.engine.room.events import STORED_NAMES, MatchStarted, Undone
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.state import Change


class _Step(NamedTuple):
    match: int
    before: Any
    event: Any
    after: Any


class ChangeLog:
    def __init__(self, game: Game[Any], change: Change) -> None:
        self._game = game
        self._change = change
        self._steps = list(_steps(game, change))
        self._public = self._entries(None)

    @property
    def is_empty(self) -> bool:
        return not self._steps

    def insiders(self) -> list[int]:
        """Who learns something else than a spectator. In a crowd, nobody does."""
        players = self._change.after.meta.players
        seats = players.seats() if players.count <= SMALL_ROOM else ()
        return [each for each in seats if self._entries(each) != self._public]

    def lines(self, viewer: int | None, revealed: bool = True) -> list[dict[str, Any]]:
        """As they are sent. The secrecy law leaves out those that are `Revealed`."""
        return [
            {"seq": self._change.seq, "match": match, "entry": _fields(entry)}
            for match, entry in (
                self._public if viewer is None else self._entries(viewer)
            )
            if revealed or type(entry) is not Revealed
        ]

    def _entries(self, viewer: int | None) -> list[tuple[int, Any]]:
        seated = self._change.after.meta.players.get(viewer)
        found = []
        for match, before, event, after in self._steps:
            if type(event) is Undone:
                found.append((match, {"type": "undo", "player": event.player}))
                continue
            player = viewer if seated and seated.first_match <= match else None
            for entry in self._game.log(before, rewound(event), after, player) or ():
                found.append((match, entry))
        return found


def _steps(game: Game[Any], change: Change) -> Iterator[_Step]:
    events, state, match = change.events, change.before.state, change.before.meta.match
    changing = [
        event
        for event in events
        if type(event) not in STORED_NAMES or type(event) in (MatchStarted, Undone)
    ]
    if all(isinstance(event, Streamed | Private) for event in changing):
        return
    for place, event in enumerate(changing, 1):
        if type(event) in STORED_NAMES:
            after = event.state
        elif place == len(changing):
            after = change.after.state
        else:
            after = game.evolve(state, rewound(event))
        if type(event) is MatchStarted:
            match += 1
        elif not isinstance(event, Streamed | Private):
            yield _Step(match, state, event, after)
        state = after


def _fields(entry: Any) -> dict[str, Any]:
    if type(entry) is Revealed:
        entry = entry.entry
    if type(entry) is Move:
        return {"player": entry.player, **codec.tagged(entry.command)}
    fields = entry if isinstance(entry, dict) else codec.tagged(entry)
    if not isinstance(fields.get("type"), str):
        raise TypeError(f"an entry of the log needs a `type`, unlike {entry!r}")
    return fields
