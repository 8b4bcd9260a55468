"""What `gameserv verify` checks in the tables of people."""

from collections.abc import Iterator

from gameserv.store.sql import Sql

_NOT_ERASED = "person NOT IN (SELECT id FROM people WHERE erased IS NOT NULL)"
_NO_PERSON = "NOT EXISTS (SELECT 1 FROM people WHERE id = person)"

_FAULTS = {
    "ratings that differ from their last change": """
        ratings r WHERE NOT EXISTS (
            SELECT 1 FROM rating_changes c WHERE c.person = r.person AND c.game = r.game
            AND c.games = r.games AND c.mu = r.mu AND c.sigma = r.sigma)""",
    "rating changes that no rating counts": """
        rating_changes c WHERE NOT EXISTS (
            SELECT 1 FROM ratings r WHERE r.person = c.person AND r.game = c.game
            AND r.games >= c.games)""",
    "rating changes that do not follow from the one before": """
        rating_changes c WHERE games > 1 AND NOT EXISTS (
            SELECT 1 FROM rating_changes b WHERE b.person = c.person AND b.game = c.game
            AND b.games = c.games - 1 AND b.mu = c.mu_before)""",
    "rating changes without a rated match": f"""
        rating_changes c WHERE {_NOT_ERASED} AND NOT EXISTS (
            SELECT 1 FROM matches m JOIN standings s ON s.match = m.number
            WHERE m.number = c.match AND s.person = c.person
            AND m.rated = 1 AND m.pending = 0)""",
    "match records without standings": """
        matches WHERE NOT EXISTS (SELECT 1 FROM standings WHERE match = number)""",
    "standings without a match record": """
        standings WHERE NOT EXISTS (SELECT 1 FROM matches WHERE number = match)""",
    "standings of unknown people": f"""
        standings WHERE person IS NOT NULL AND {_NO_PERSON}""",
    "seats of unknown people": f"seats WHERE {_NO_PERSON}",
    "seats in unknown rooms": """
        seats WHERE NOT EXISTS (SELECT 1 FROM rooms WHERE id = room)""",
    "devices of unknown people": """
        devices WHERE NOT EXISTS (SELECT 1 FROM people WHERE people.id = person)""",
    "passkeys of unknown people": """
        passkeys WHERE NOT EXISTS (SELECT 1 FROM people WHERE people.id = person)""",
}


def faults(store: Sql) -> Iterator[tuple[str, int]]:
    """Each kind of row that should not exist, with how many there are."""
    for fault, rows in _FAULTS.items():
        if count := store.select(f"SELECT count(*) FROM {rows}")[0][0]:
            yield fault, count


def totals(store: Sql) -> tuple[int, int]:
    """How many people, and how many match records."""
    query = "SELECT (SELECT count(*) FROM people), (SELECT count(*) FROM matches)"
    people, matches = store.select(query)[0]
    return people, matches
