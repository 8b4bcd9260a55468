"""A game author's test kit. It needs Hypothesis: `pip install 'gameserv[test]'`."""

from gameserv.testing.laws import GameLaws
from gameserv.testing.play import random_play
from gameserv.testing.sandbox import Sandbox

__all__ = ["GameLaws", "Sandbox", "random_play"]
