"""A game author's test kit. docs/authors/writing-a-game.md shows how to use it."""

from gameserv.engine.encoding.codec import encode
from gameserv.engine.room.commands import (
    Arrange,
    Claim,
    Configure,
    DeclineUndo,
    PickSeat,
    Rematch,
    Resign,
    Start,
    Undo,
)
from gameserv.engine.room.state import Status
from gameserv.testing.laws import GameLaws
from gameserv.testing.play import random_play
from gameserv.testing.sandbox import Sandbox

__all__ = [
    "Arrange",
    "Claim",
    "Configure",
    "DeclineUndo",
    "GameLaws",
    "PickSeat",
    "Rematch",
    "Resign",
    "Sandbox",
    "Start",
    "Status",
    "Undo",
    "encode",
    "random_play",
]
