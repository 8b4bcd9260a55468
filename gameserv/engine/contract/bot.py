"""The contract between a game's bot and whatever runs it, and the list of levels."""

import time
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

import attrs
from attrs import frozen

from gameserv.engine.contract.game import Game
from gameserv.engine.contract.values import Length
from gameserv.engine.encoding.codec import ValidationError

SEARCH = "search"
"""The level that every game gets with no code of its own."""

_SHORTEST_FREE_TEXT = 10


@frozen
class Budget:
    """How much a bot may compute for one move. Loop over it: `for _ in budget`."""

    seconds: float = 0.5
    iterations: int | None = None
    """If given, time is ignored, so that a seed always gives the same move."""

    def __iter__(self) -> Iterator[int]:
        """At least one iteration. The seconds count from the start of the loop."""
        if self.iterations is not None:
            yield from range(max(self.iterations, 1))
            return
        end, count = time.monotonic() + self.seconds, 0
        while count == 0 or time.monotonic() < end:
            yield count
            count += 1


@frozen
class Turn:
    """All that a bot is given for one move."""

    view: Any
    legal: Sequence[Any]
    notes: Any
    random: Random
    settings: Any = None
    """The game's own section of the server's settings."""
    budget: Budget = Budget()
    may: Sequence[Any] = ()
    """The optional commands that it may send. A stand-in is not offered `Resign`."""


@frozen
class Bot:
    """Plays one seat from its player's views alone. This one moves at random.

    Its methods are pure, and each move may run in a different process.
    """

    levels: ClassVar[Sequence[str]] = ()
    """What a host may ask for. The first is the default, and may be "", unnamed.

    Hints come from the last, so list the strongest there.
    """
    arena_options: ClassVar[Mapping[str, Any]] = {}
    """The options that make the game a contest, if its defaults do not."""
    can_search: ClassVar[bool | None] = None
    """Whether the game offers the level `search`. None decides from the rules."""

    player: int
    level: str = ""

    @classmethod
    def levels_for(cls, settings: Any) -> Sequence[str]:
        """The levels, if they depend on the game's settings."""
        return cls.levels

    def choose(
        self, view: Any, legal: Sequence[Any], notes: Any, random: Random
    ) -> Any:
        """One of `legal`, which is never empty. Chance makes any choice left open."""
        return random.choice(legal)

    def choose_with(self, turn: Turn) -> Any:
        """Override this, not `choose`, to get the budget, settings and `may`."""
        return self.choose(turn.view, turn.legal, turn.notes, turn.random)

    def warm_up(self, view: Any, settings: Any) -> None:
        """Load what is slow, such as a model, unless this process has it already.

        The server calls it before each move, outside the move's time limit.
        """

    def remember(self, notes: Any, view: Any) -> Any:
        """The notes after one more view. They are None at the start of a match."""
        return None

    def could_hold(self, turn: Turn, field: str, key: Any, value: Any) -> bool:
        """For `search`: whether the hidden item `key` of a field may have `value`."""
        return True

    @staticmethod
    def sides(players: int) -> int:
        """For the arena: so many players make this many sides, seated in turn."""
        return players


def why_no_search(game: Game[Any], bot: type[Bot]) -> str | None:
    """Why the level `search` cannot play this game, if it cannot."""
    if bot.can_search is not None:
        return (
            None if bot.can_search else "the game turns it off, as real-time games do"
        )
    if any(map(_has_free_text, game.commands)):
        return "its moves include free text"
    if game.prepare:
        return "its matches start from data outside the rules"
    return None


def offered_levels(game: Game[Any], bot: type[Bot], settings: Any) -> tuple[str, ...]:
    """The names that clients see, the default first. Empty if there is no choice."""
    names = tuple(levels_by_name(game, bot, settings))
    return names if len(names) > 1 or bot.levels_for(settings) else ()


def read_level(
    game: Game[Any], bot: type[Bot], settings: Any, asked: str | None
) -> str:
    """The level to store for the name that a client asked for."""
    levels = levels_by_name(game, bot, settings)
    if asked is None or (asked == SEARCH and asked not in levels):
        return next(iter(levels.values()))
    if asked not in levels:
        raise ValidationError("level", f"must be one of: {', '.join(levels)}")
    return levels[asked]


def fallback_notice(
    game: Game[Any], bot: type[Bot], settings: Any, asked: str | None
) -> str | None:
    """What to tell somebody who asked for `search` and gets the default level."""
    levels = levels_by_name(game, bot, settings)
    if asked != SEARCH or asked in levels:
        return None
    return (
        f"The level search cannot play this game, because {why_no_search(game, bot)}. "
        f"The level {next(iter(levels))} plays instead."
    )


def levels_by_name(game: Game[Any], bot: type[Bot], settings: Any) -> dict[str, str]:
    """Every level under the name that clients use for it, the default first."""
    unnamed = "random" if bot is Bot else "standard"
    levels = {level or unnamed: level for level in bot.levels_for(settings) or [""]}
    if why_no_search(game, bot) is None:
        levels.setdefault(SEARCH, SEARCH)
    return levels


def _has_free_text(command: type) -> bool:
    return any(
        isinstance(mark, Length) and mark.high >= _SHORTEST_FREE_TEXT
        for field in attrs.fields(attrs.resolve_types(command))
        if getattr(field.type, "__origin__", None) is str
        for mark in getattr(field.type, "__metadata__", ())
    )
