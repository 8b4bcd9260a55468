"""The decks that people keep, for the games that have a `deck_format`."""
