"""Pairs on a shared table whose cards can be dragged (docs/games/memory.md)."""
