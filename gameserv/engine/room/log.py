"""A game's log: what each viewer learns of a change. It is never stored."""

from collections.abc import Iterator
from typing import Any

from attrs import frozen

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


@frozen
class _Step:
    match: int
    before: Any
    event: Any
    after: Any


class ChangeLog:
    def __init__(self, game: Game[Any], change: Change) -> None:
        self._game = game
        self._change = change
        self._steps = list(_steps(game, change))

    @property
    def is_empty(self) -> bool:
        return not self._steps

    def players(self) -> tuple[int, ...]:
        """Who may learn more than a spectator. In a crowd, nobody does."""
        meta = self._change.after.meta
        if meta.players.count > SMALL_ROOM:
            return ()
        return tuple(filter(meta.in_match, meta.players.seats()))

    def lines(self, viewer: int | None, revealed: bool = True) -> list[dict[str, Any]]:
        """As they are sent. The secrecy law leaves out those that are `Revealed`."""
        seated = self._change.after.meta.players.get(viewer)
        lines = []
        for step in self._steps:
            player = viewer if seated and seated.first_match <= step.match else None
            for entry in self._entries(step, player):
                if revealed or type(entry) is not Revealed:
                    fields = _fields(entry)
                    lines.append(
                        {"seq": self._change.seq, "match": step.match, "entry": fields}
                    )
        return lines

    def _entries(self, step: _Step, player: int | None) -> Any:
        if type(step.event) is Undone:
            return [{"type": "undo", "player": step.event.player}]
        return (
            self._game.log(step.before, rewound(step.event), step.after, player) or ()
        )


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
