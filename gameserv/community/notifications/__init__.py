"""Telling devices and other programs of turns and results."""
