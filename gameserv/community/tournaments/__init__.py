"""Tournaments, leagues and game nights, for any game."""
