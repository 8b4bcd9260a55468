"""Pairs on a shared table whose cards can be dragged."""
