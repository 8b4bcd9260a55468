"""`gameserv check`: the laws, for a game that has no tests of its own yet."""

from argparse import ArgumentParser, Namespace
from typing import Any

from gameserv.cli import say
from gameserv.cli.find_game import GAME_HELP, find_game
from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.testing.report import check


def add_to(parser: ArgumentParser) -> None:
    """play random matches of a game, and check the laws that every game must keep"""
    parser.add_argument("name", metavar="NAME", help=GAME_HELP)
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
    rules = find_game(arguments.name)
    if not check(rules, read_options(rules, arguments.options), arguments.matches, say):
        raise Refusal("broken", f"{rules.name} breaks a law")
