"""What a game's author imports. docs/authors/writing-a-game.md shows how."""

from random import Random

from gameserv.engine.contract.bot import Bot, Budget, Turn
from gameserv.engine.contract.choices import Pick, Range
from gameserv.engine.contract.clock import FischerClock
from gameserv.engine.contract.decks import DeckFormat, DeckSummary, Upload
from gameserv.engine.contract.game import (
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
    Revealed,
    Streamed,
    Timeout,
    TimeUp,
)
from gameserv.engine.contract.result import Reason, Result
from gameserv.engine.contract.room_setup import RematchPolicy as Rematch
from gameserv.engine.contract.room_setup import Role, Seats, Setup
from gameserv.engine.contract.room_setup import StartPolicy as Start
from gameserv.engine.contract.turns import Turns
from gameserv.engine.contract.values import (
    Between,
    Free,
    Length,
    Map,
    Secret,
    Size,
    evolve,
)
from gameserv.engine.errors import Refusal

__all__ = [
    "Attended",
    "Began",
    "Between",
    "Bot",
    "Budget",
    "Chat",
    "Context",
    "DeckFormat",
    "DeckSummary",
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
    "Pick",
    "Private",
    "Random",
    "Range",
    "Reason",
    "Refusal",
    "Rematch",
    "Result",
    "Returned",
    "Revealed",
    "Role",
    "Seats",
    "Secret",
    "Setup",
    "Size",
    "Start",
    "Streamed",
    "TimeUp",
    "Timeout",
    "Turn",
    "Turns",
    "Upload",
    "evolve",
]
