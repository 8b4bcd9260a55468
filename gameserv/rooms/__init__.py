"""Rooms: all that a game needs around its rules.

`table`, `events`, `roster`, `referee` and `records` are pure. `room`, `presence`,
`clock` and `registry` bring them to life.
"""
