"""What a game's author imports. docs/writing-a-game.md shows how."""

from random import Random

from gameserv.engine.bot import Bot
from gameserv.engine.errors import Refusal
from gameserv.engine.game import (
    Attended,
    Began,
    Context,
    Deserted,
    Dropped,
    Game,
    Joined,
    Left,
    Move,
    Private,
    Returned,
    Setup,
    Streamed,
    Timeout,
)
from gameserv.engine.game import RematchPolicy as Rematch
from gameserv.engine.game import StartPolicy as Start
from gameserv.engine.values import Between, Length, Map, Secret, evolve

__all__ = [
    "Attended",
    "Began",
    "Between",
    "Bot",
    "Context",
    "Deserted",
    "Dropped",
    "Game",
    "Joined",
    "Left",
    "Length",
    "Map",
    "Move",
    "Private",
    "Random",
    "Refusal",
    "Rematch",
    "Returned",
    "Secret",
    "Setup",
    "Start",
    "Streamed",
    "Timeout",
    "evolve",
]
