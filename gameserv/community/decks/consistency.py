"""What `gameserv verify` checks."""

FAULTS = {
    "decks of unknown people": """
        decks WHERE NOT EXISTS (SELECT 1 FROM people WHERE people.id = person)""",
}
