"""Ratings as a feature: the leaderboards, and what it adds to people's answers."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Annotated, Any, TypeVar

from gameserv.api.app import Api
from gameserv.api.callers import Call
from gameserv.api.routing import route
from gameserv.community.feature import Feature
from gameserv.community.outbox import Outbox
from gameserv.community.people.messages import Match, Me, Profile
from gameserv.community.ratings import messages as m
from gameserv.community.ratings import tables
from gameserv.community.ratings.skill import (
    NEWCOMER,
    PROVISIONAL_GAMES,
    is_provisional,
    rate_pending,
    shown,
)
from gameserv.engine.contract.bot import levels_by_name
from gameserv.engine.errors import Refusal
from gameserv.rooms.registry import Rooms
from gameserv.store.sql import Sql

T = TypeVar("T")

_MOST_RANKED = 100
_MOST_POINTS = 200


class Ratings(Feature):
    def __init__(self, api: Api, rooms: Rooms, outbox: Outbox) -> None:
        self._db = db = rooms.db
        self._games = rooms.games
        self._settings = rooms.settings.games
        outbox.follow_ups.append(partial(rate_pending, db))
        for shape, kind, read in (
            (Me, tuple[m.Rating, ...], lambda it, me: _ratings(it, me.id)),
            (Profile, tuple[m.RatingHistory, ...], lambda it, p: _histories(it, p.id)),
            (Match, tuple[m.RatingChange, ...], _changes),
        ):
            api.extend(shape, "ratings", kind, partial(self._read_each, read))

    async def export(self, person: str) -> dict[str, Any]:
        return {"ratings": await self._read(lambda store: _histories(store, person))}

    async def forget(self, person: str) -> None:
        # Leaving may have ended a rated match, and the rival's win must count first.
        await rate_pending(self._db)
        await self._db.run(partial(tables.forget, person=person))

    async def skills(self, game: str, people: Collection[str]) -> dict[str, float]:
        known = await self._read(lambda store: tables.in_game(store, game, people))
        return {person: (known.get(person) or NEWCOMER).mu for person in people}

    @route("GET", "/games/<name>/leaderboard")
    async def leaderboard(
        self, call: Call, name: Annotated[str, "A game's name"]
    ) -> m.Leaderboard:
        """The best humans, and the best bots."""
        if name not in self._games:
            raise Refusal("not_found", "There is no such game.")
        rules = self._games[name]
        settings = self._settings.get(name, rules.default_settings)
        levels = levels_by_name(rules.game, rules.bot, settings)
        return await self._read(partial(_leaderboard, name, levels))

    async def _read(self, use: Callable[[Sql], T]) -> T:
        await rate_pending(self._db)
        return await self._db.read(use)

    async def _read_each(
        self, read: Callable[[Sql, Any], T], values: Sequence[Any]
    ) -> list[T]:
        return await self._read(lambda store: [read(store, each) for each in values])


def _leaderboard(game: str, levels: dict[str, str], store: Sql) -> m.Leaderboard:
    humans, bots = (
        tables.best(store, game, are_bots, _MOST_RANKED, PROVISIONAL_GAMES)
        for are_bots in (False, True)
    )
    known = tables.of_levels(store, game)
    scale = [(None, name, known.get(level, NEWCOMER)) for name, level in levels.items()]
    ranked = [m.RankedBot(id, name, *_figures(it)) for id, name, it in [*bots, *scale]]
    ranked.sort(key=lambda each: (each.provisional, not each.games, -each.rating))
    return m.Leaderboard(
        tuple(m.Ranked(id, name, *_figures(skill)) for id, name, skill in humans),
        tuple(ranked),
    )


def _figures(skill: tables.Skill) -> tuple[int, int, bool]:
    return shown(skill.mu), skill.games, is_provisional(skill)


def _ratings(store: Sql, person: str) -> list[m.Rating]:
    held = tables.of_person(store, person).items()
    return [m.Rating(game, *_figures(skill)) for game, skill in held]


def _histories(store: Sql, person: str) -> list[m.RatingHistory]:
    def history(game: str) -> tuple[m.PastRating, ...]:
        past = tables.history(store, person, game, _MOST_POINTS)
        return tuple(m.PastRating(at, shown(skill.mu)) for at, skill in past)

    held = tables.of_person(store, person).items()
    return [m.RatingHistory(game, *_figures(it), history(game)) for game, it in held]


def _changes(store: Sql, match: Match) -> list[m.RatingChange]:
    changes = tables.changes_in(store, match.number) if match.rated else []
    return [
        m.RatingChange(
            player, shown(now.mu), shown(now.mu) - shown(before), is_provisional(now)
        )
        for player, before, now in changes
    ]
