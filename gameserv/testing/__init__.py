"""A game author's test kit. docs/writing-a-game.md shows how to use it."""

from gameserv.engine.codec import encode
from gameserv.engine.commands import Arrange, Configure, Rematch, Start
from gameserv.engine.state import Status
from gameserv.testing.laws import GameLaws
from gameserv.testing.play import random_play
from gameserv.testing.sandbox import Sandbox

__all__ = [
    "Arrange",
    "Configure",
    "GameLaws",
    "Rematch",
    "Sandbox",
    "Start",
    "Status",
    "encode",
    "random_play",
]
