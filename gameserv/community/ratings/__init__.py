"""Each person's skill in each game."""
