"""Taking back a move with everybody's consent, or one's own turn without it."""

from random import Random
from typing import Any

from gameserv.engine.contract.chance import LoadedRandom
from gameserv.engine.contract.secrecy import hidden_keys, replace_secrets, secret_items
from gameserv.engine.errors import Refusal
from gameserv.engine.room import events, turns
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.roster import SMALL_ROOM, Hold
from gameserv.engine.room.state import PLAYING, RoomState, UndoState


class WatchedRandom(LoadedRandom):
    """Draws from another generator, and notes whether it was used."""

    def __init__(self, source: Random) -> None:
        self._source = source
        self.gauss_next = None
        self.used = False

    @property
    def forced(self) -> tuple[Any, ...]:
        return getattr(self._source, "forced", ())

    @forced.setter
    def forced(self, rest: tuple[Any, ...]) -> None:
        self.used = True
        vars(self._source)["forced"] = rest

    def random(self) -> float:
        self.used = True
        return self._source.random()

    def getrandbits(self, k: int, /) -> int:
        self.used = True
        return self._source.getrandbits(k)

    def getstate(self) -> tuple[Any, ...]:
        return self._source.getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._source.setstate(state)


def is_undoable(entry: Entry, mover: int | None) -> bool:
    """Whether this entry, which is a player's move, can be taken back."""
    before = entry.before
    if not (
        isinstance(entry.random, WatchedRandom)
        and entry.moved
        and entry.meta is before.meta
        and entry.meta.status is PLAYING
        and entry.meta.players.count <= SMALL_ROOM
        and not entry.random.used
    ):
        return False
    if not entry.setup().free_undo:
        unchanged = _secrets(before.state) == _secrets(entry.state)
        return unchanged and entry.game.undoable(before.state, entry.state)
    game, after = entry.game, RoomState(meta=entry.meta, state=entry.state)
    return (
        turns.awaited(game, before) == turns.awaited(game, after) == {mover}
        and not turns.has_passed(entry)
        and _hidden(before.state, mover) == _hidden(entry.state, mover)
        and (
            "undoable" not in entry.rules.hooks
            or game.undoable(before.state, entry.state)
        )
    )


def may_ask(undo: UndoState | None, player: int) -> bool:
    """Whether the player can ask for an undo, or agree to one."""
    if undo is None:
        return False
    return (
        player in undo.checkpoints if undo.asker is None else player not in undo.agreed
    )


def ask(entry: Entry, player: int) -> None:
    entry.require_playing()
    if entry.undo is not None and player in entry.undo.agreed:
        return
    if not may_ask(entry.undo, player):
        raise Refusal("cannot_undo", "You have no move that can be taken back.")
    entry.emit(events.UndoAsked(player))
    undo = entry.undo
    assert undo is not None and undo.asker is not None
    # A stand-in does not agree for its player, or anybody could undo at will.
    people = {each.id for each in entry.meta.players if each.hold is not Hold.BOT}
    if people <= undo.agreed or entry.setup().free_undo:
        earlier = undo.checkpoints[undo.asker]
        state = entry.game.restore(earlier, entry.state, entry.context())
        entry.emit(events.Undone(undo.asker, state))


def decline(entry: Entry, player: int) -> None:
    if entry.undo is None or entry.undo.asker is None:
        raise Refusal("cannot_undo", "Nobody has asked to take back a move.")
    entry.emit(events.UndoDeclined(player))


def _secrets(state: Any) -> list[Any]:
    """The values of the fields marked `Secret`, at any depth."""
    found: list[Any] = []

    def note(holder: Any, name: str, held: Any, mark: Any) -> Any:
        found.append(held)
        return held

    replace_secrets(state, note)
    return found


def _hidden(state: Any, player: int | None) -> list[Any]:
    """The secret items that the player may not know."""
    found: list[Any] = []

    def note(holder: Any, name: str, held: Any, mark: Any) -> Any:
        items = secret_items(held)
        found.extend(
            (name, k, items[k]) for k in hidden_keys(holder, held, mark, player)
        )
        return held

    replace_secrets(state, note)
    return found
