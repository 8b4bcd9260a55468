"""Quick play: a seat wherever others are waiting."""
