"""Each person's skill in each game, and how every rated match changed it."""

from collections.abc import Collection
from typing import Any

from attrs import frozen

from gameserv.community.people.tables import matches
from gameserv.store.sql import NOW, Sql, Statement, marks, sql


@frozen
class Skill:
    mu: float
    sigma: float
    games: int


def pending(store: Sql, limit: int) -> list[matches.MatchRecord]:
    """The oldest rated matches that no rating counts yet."""
    query = "SELECT number FROM matches WHERE pending = 1 ORDER BY number LIMIT ?"
    return matches.read(store, store.select(query, limit))


def mark_counted(number: int) -> Statement:
    return sql("UPDATE matches SET pending = 0 WHERE number = ?", number)


def change(
    person: str, game: str, match: int, before: Skill, after: Skill
) -> list[Statement]:
    """They conflict if the match is counted already, or `before` is out of date."""
    return [
        sql(
            "INSERT INTO rating_changes VALUES (?,?,?,?,?,?,?)",
            *(person, game, after.games, match, before.mu, after.mu, after.sigma),
        ),
        sql(
            "INSERT INTO ratings VALUES (?,?,?,?,?) ON CONFLICT (person, game) DO "
            "UPDATE SET mu = excluded.mu, sigma = excluded.sigma, "
            "games = excluded.games",
            *(person, game, after.mu, after.sigma, after.games),
        ),
    ]


def in_game(store: Sql, game: str, people: Collection[str]) -> dict[str, Skill | None]:
    """By person: None for a newcomer to the game. An unknown person is left out."""
    found = store.select(
        "SELECT p.id, r.mu, r.sigma, r.games FROM people p LEFT JOIN ratings r "
        f"ON r.person = p.id AND r.game = ? WHERE p.id IN {marks(people)}",
        *(game, *people),
    )
    return {id: Skill(*skill) if skill[2] else None for id, *skill in found}


def of_person(store: Sql, person: str) -> dict[str, Skill]:
    """By game."""
    query = "SELECT game, mu, sigma, games FROM ratings WHERE person = ? ORDER BY game"
    return {game: Skill(*skill) for game, *skill in store.select(query, person)}


def of_levels(store: Sql, game: str) -> dict[str, Skill]:
    """The skills of a game's built-in bots, by level."""
    query = "SELECT level, mu, sigma, games FROM level_ratings WHERE game = ?"
    return {level: Skill(*skill) for level, *skill in store.select(query, game)}


def set_level(game: str, level: str, skill: Skill) -> Statement:
    return sql(
        "INSERT INTO level_ratings VALUES (?,?,?,?,?) ON CONFLICT (game, level) DO "
        "UPDATE SET mu = excluded.mu, sigma = excluded.sigma, games = excluded.games",
        *(game, level, skill.mu, skill.sigma, skill.games),
    )


def best(
    store: Sql, game: str, bots: bool, limit: int, provisional_games: int
) -> list[tuple[str, str, Skill]]:
    """People's ids, names and skills. The provisional come last, and the banned not."""
    found: list[Any] = []
    for games in ">=", "<":
        found += store.select(
            "SELECT p.id, p.name, r.mu, r.sigma, r.games "
            "FROM ratings r JOIN people p ON p.id = r.person "
            f"WHERE r.game = ? AND r.games {games} ? AND p.bot = ? "
            "AND p.erased IS NULL AND NOT EXISTS ("
            "SELECT 1 FROM bans WHERE target = p.id AND (until IS NULL OR until > ?)) "
            "ORDER BY r.mu DESC, r.person LIMIT ?",
            *(game, provisional_games, int(bots), NOW, limit - len(found)),
        )
    return [(id, name, Skill(*skill)) for id, name, *skill in found]


def changes_in(store: Sql, match: int) -> list[tuple[int, float, Skill]]:
    """Each player, with `mu` before and the skill after."""
    found = store.select(
        "SELECT player, mu_before, mu, sigma, games FROM rating_changes "
        "JOIN standings USING (match, person) WHERE match = ? ORDER BY rank, player",
        match,
    )
    return [(player, mu, Skill(*skill)) for player, mu, *skill in found]


def history(
    store: Sql, person: str, game: str, limit: int
) -> list[tuple[float, Skill]]:
    """The skill after each of the latest matches, with its time; oldest first."""
    found = store.select(
        "SELECT (SELECT ended FROM matches WHERE number = match), mu, sigma, games "
        "FROM rating_changes WHERE person = ? AND game = ? ORDER BY games DESC LIMIT ?",
        *(person, game, limit),
    )
    return [(ended or 0, Skill(*skill)) for ended, *skill in reversed(found)]


def forget(store: Sql, person: str) -> None:
    store.execute(
        sql("DELETE FROM rating_changes WHERE person = ?", person),
        sql("DELETE FROM ratings WHERE person = ?", person),
    )
