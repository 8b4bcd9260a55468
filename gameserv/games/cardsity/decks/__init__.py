"""Decks: the built-in ones, and those that players import or upload."""
