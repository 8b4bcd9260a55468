"""Fast, half-random games to the end: for the bot's search and for dead stones."""
