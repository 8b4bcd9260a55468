"""What `gameserv verify` checks."""

FAULTS = {
    "tournaments whose log has a gap": """
        tournaments t WHERE version <> (
            SELECT count(*) FROM tournament_events e
            WHERE e.tournament = t.id AND e.seq < t.version)""",
}
