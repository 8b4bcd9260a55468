"""Bela, the Croatian Belote, for four players or three."""
