"""The contract between a game's bot and whatever runs it."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from attrs import frozen


@frozen
class Bot:
    """Plays one seat from its player's views alone. This one moves at random.

    Its methods are pure, and run on the reactor: keep each under 3 ms.
    """

    levels: ClassVar[Sequence[str]] = ()
    """What a host may ask for. The first is the default."""
    arena_options: ClassVar[Mapping[str, Any]] = {}
    """The options that make the game a contest, if its defaults do not."""

    player: int
    level: str = ""

    def choose(
        self, view: Any, legal: Sequence[Any], notes: Any, random: Random
    ) -> Any:
        """One of `legal`, which is never empty."""
        return random.choice(legal)

    def remember(self, notes: Any, view: Any) -> Any:
        """The notes after one more view. None at first, and again after a restart."""
        return None

    @staticmethod
    def sides(players: int) -> int:
        """For the arena: so many players make this many sides, seated in turn."""
        return players
