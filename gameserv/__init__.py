"""What a game's author imports. docs/authors/writing-a-game.md shows how."""

from random import Random

from gameserv.engine.bot import Bot, Budget, Turn
from gameserv.engine.clock import FischerClock
from gameserv.engine.errors import Refusal
from gameserv.engine.game import (
    Attended,
    Began,
    Chat,
    Context,
    Deserted,
    Dropped,
    Forfeited,
    Game,
    Joined,
    Left,
    Move,
    Private,
    Returned,
    Streamed,
    Timeout,
)
from gameserv.engine.result import Reason, Result
from gameserv.engine.room_setup import RematchPolicy as Rematch
from gameserv.engine.room_setup import Role, Seats, Setup
from gameserv.engine.room_setup import StartPolicy as Start
from gameserv.engine.values import Between, Free, Length, Map, Secret, evolve

__all__ = [
    "Attended",
    "Began",
    "Between",
    "Bot",
    "Budget",
    "Chat",
    "Context",
    "Deserted",
    "Dropped",
    "FischerClock",
    "Forfeited",
    "Free",
    "Game",
    "Joined",
    "Left",
    "Length",
    "Map",
    "Move",
    "Private",
    "Random",
    "Reason",
    "Refusal",
    "Rematch",
    "Result",
    "Returned",
    "Role",
    "Seats",
    "Secret",
    "Setup",
    "Start",
    "Streamed",
    "Timeout",
    "Turn",
    "evolve",
]
