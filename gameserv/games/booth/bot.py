"""A bot that lays the parts which suit the habitat best."""

from collections.abc import Sequence

from gameserv import Bot, Random
from gameserv.games.booth import model as m
from gameserv.games.booth.tiles import TILES


class BoothBot(Bot):
    can_search = False  # the game is a race against the clock

    def choose(
        self,
        view: m.View,
        legal: Sequence[m.Join | m.Place],
        notes: None,
        random: Random,
    ) -> m.Join | m.Place:
        def points(move: m.Join | m.Place) -> int:
            part = move.part if isinstance(move, m.Place) else None
            return TILES[part].score(view.habitat) if part else 0

        return max(legal, key=lambda move: (points(move), random.random()))
