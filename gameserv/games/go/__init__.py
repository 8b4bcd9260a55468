"""Go for a crowd that votes on each move, or for two teams (docs/games/go.md)."""
