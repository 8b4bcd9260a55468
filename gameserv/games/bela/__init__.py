"""Bela, the Croatian Belote, for four players or three (docs/games/bela.md)."""
