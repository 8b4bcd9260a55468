"""The optional members of `Game` that a game defines."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from gameserv.engine.contract.game import Context, Game, own_hook


class Hooks:
    """Each is the game's own method, or None where the room's default applies.

    A game written for version 0.1 may have a helper with one of these names. One that
    does not take the documented arguments is not a hook.
    """

    def __init__(self, game: Game[Any]) -> None:
        def own(name: str) -> Any:
            return own_hook(game, name)

        self.may: Callable[[Any, int], Iterable[Any]] | None = own("may")
        self.turn: Callable[[Any], Hashable] | None = own("turn")
        self.side: Callable[[Any, int], str | int | None] | None = own("side")
        self.planned_side: Callable[..., str | None] | None = own("planned_side")
        self.score: Callable[[Any, int], float | None] | None = own("score")
        self.clock_decides: Callable[[Any], bool] | None = own("clock_decides")
        self.channels: Callable[[Any, int], Iterable[str]] | None = own("channels")
        self.audience: Callable[..., Iterable[int] | None] | None = own("audience")
        self.undoable: Callable[[Any, Any], bool] | None = own("undoable")
        self.restore: Callable[[Any, Any, Context], Any] | None = own("restore")
        self.merge_key: Callable[[Any], Hashable] | None = own("merge_key")
        self.signals: Sequence[type] = game.signals
