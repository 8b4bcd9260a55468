"""What `gameserv verify` checks."""

_NOT_ERASED = "person NOT IN (SELECT id FROM people WHERE erased IS NOT NULL)"

FAULTS = {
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
}
