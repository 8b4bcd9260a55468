"""The shapes of ratings in the API."""

from typing import Annotated

from attrs import frozen


@frozen
class Rating:
    game: str
    rating: int
    games: int
    provisional: bool


@frozen
class RatingChange:
    player: int
    rating: Annotated[int, "After the match"]
    change: int
    provisional: bool


@frozen
class Ranked:
    id: str
    name: str
    rating: int
    games: int
    provisional: bool


@frozen
class RankedBot:
    id: Annotated[str | None, "Null for a built-in level"]
    name: Annotated[str, "An outside bot's, or one of the game's `bot_levels`"]
    rating: int
    games: int
    provisional: bool


@frozen
class Leaderboard:
    people: Annotated[
        tuple[Ranked, ...], "The best 100, and the provisional below the others"
    ]
    bots: Annotated[tuple[RankedBot, ...], "Likewise, with the built-in levels"]


@frozen
class PastRating:
    at: float
    rating: int


@frozen
class RatingHistory(Rating):
    history: Annotated[tuple[PastRating, ...], "After each of the last 200 matches"]
