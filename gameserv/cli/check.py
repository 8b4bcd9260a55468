"""`gameserv check`: the laws, for a game that has no tests of its own yet."""

from argparse import ArgumentParser, Namespace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from gameserv.cli import installed_game, say
from gameserv.cli.dev.source import GameSource
from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.testing.report import check, describe_error


def add_to(parser: ArgumentParser) -> None:
    """play random matches of a game, and check the laws that every game must keep"""
    parser.add_argument(
        "name", metavar="NAME", help="an installed game, or the path of its code"
    )
    parser.add_argument(
        "--matches",
        type=int,
        help="how many for each law (default: 100, or fewer long ones)",
    )
    parser.add_argument(
        "--options", default="{}", metavar="JSON", help="the room's options"
    )
    parser.set_defaults(run=_check)


def read_options(rules: Rulebook, text: str) -> Any:
    """The value of `--options`."""
    try:
        return rules.read_options(codec.parse(text))
    except Refusal as refusal:
        raise Refusal(refusal.code, f"--options: {refusal}") from None


def _check(arguments: Namespace) -> None:
    if arguments.matches is not None and arguments.matches < 1:
        raise Refusal("invalid", "--matches must be at least 1")
    rules = _find(arguments.name)
    if not check(rules, read_options(rules, arguments.options), arguments.matches, say):
        raise Refusal("broken", f"{rules.name} breaks a law")


def _find(name: str) -> Rulebook:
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
