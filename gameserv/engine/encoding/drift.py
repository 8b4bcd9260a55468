"""Noticing that edited rules replay a stored match differently.

The default `decide` stores commands, not their effects, so `evolve` decides again
at each replay. An entry with such a command stores a checksum of the state after it.
"""

from collections.abc import Collection
from typing import Any
from zlib import crc32

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.choices import is_offered
from gameserv.engine.contract.game import Game, Move, rewound
from gameserv.engine.contract.result import Reason, as_result
from gameserv.engine.encoding import codec
from gameserv.engine.room.events import STORED_NAMES, MatchEnded, MatchStarted
from gameserv.engine.room.standings import named_winners
from gameserv.engine.room.state import PLAYING, Change


def state_checksum(state: Any, names: Collection[str] | None = None) -> int:
    """`names` limits it to the fields that an earlier state class had, in its order."""
    fields = codec.fields_of(state)
    if names is not None:
        fields = {name: fields.get(name) for name in names}
    return crc32(codec.encode(fields))


class DriftCheck:
    """Follows one room's journal. Entries with no checksum get the other checks."""

    def __init__(self, rules: Rulebook) -> None:
        self._game = rules.game
        self._checksum: int | None = None
        self._names: list[str] | None = None

    def before_reading(self, entry: dict[str, Any]) -> None:
        # `upcast` changes the state's form, so an older checksum cannot match.
        current = entry["version"] == self._game.version
        self._checksum = entry.get("checksum") if current else None
        for raw in entry["events"]:
            if raw["type"] == STORED_NAMES[MatchStarted]:
                self._names = list(raw["state"])

    def difference(self, change: Change) -> str | None:
        """How the entry just read differs from what happened when it was stored."""
        if not change.events or not any(type(e) is Move for e in change.events):
            return None
        if type(self._game).decide is Game.decide and (found := self._replay(change)):
            return found
        state = change.after.state
        # A field may have been added before this entry was stored, or after it.
        if self._checksum in (None, state_checksum(state)):
            return None
        same = self._checksum == state_checksum(state, self._names)
        return None if same else "the same move gives another state"

    def _replay(self, change: Change) -> str | None:
        game, state = self._game, change.before.state
        for event in change.events:
            if type(event) is Move:
                player, command = event.player, event.command
                if not (
                    is_offered(command, game.legal(state, player))
                    or is_offered(command, game.may(state, player))
                ):
                    return f"player {player}'s move is not legal any more"
                state = game.evolve(state, rewound(event))
            elif type(event) is MatchEnded:
                return _other_ending(game.result(state), event)
        ends = change.after.meta.status is PLAYING and game.result(state) is not None
        return "the match would end, but it went on" if ends else None


def _other_ending(reported: Any, ended: MatchEnded) -> str | None:
    if reported is None:
        return "the match ended, but it would go on"
    result = as_result(reported)
    # None where the scores decide, which the checksum covers.
    winners = named_winners(result, result.reason or Reason.PLAYED)
    if winners is None or set(winners) == set(ended.winners):
        return None
    return f"the winners were {sorted(ended.winners)}, but would be {sorted(winners)}"
