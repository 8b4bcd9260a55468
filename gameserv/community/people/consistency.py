"""What `gameserv verify` checks."""

from gameserv.store.sql import Sql

_NO_PERSON = "NOT EXISTS (SELECT 1 FROM people WHERE id = person)"

FAULTS = {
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


def totals(store: Sql) -> tuple[int, int]:
    """How many people, and how many match records."""
    query = "SELECT (SELECT count(*) FROM people), (SELECT count(*) FROM matches)"
    people, matches = store.select(query)[0]
    return people, matches
