"""The game that a command line names."""

from importlib.metadata import entry_points
from pathlib import Path

from gameserv.cli import installed_game, say
from gameserv.cli.dev.source import GameSource
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal
from gameserv.testing.report import describe_error

GAME_HELP = "an installed game, or the path of its code"


def find_game(name: str) -> Rulebook:
    is_installed = name in entry_points(group="gameserv.games").names
    if is_installed or not (Path(name).exists() or "/" in name or "." in name):
        return installed_game(name)
    source = GameSource(Path(name))
    try:
        return source.load()
    except Refusal:
        raise
    except Exception as error:
        for line in describe_error(error):
            say(line)
        raise Refusal("broken", f"{name} does not load") from None
