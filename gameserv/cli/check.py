"""`gameserv check`: the laws, for a game that need have no tests."""

from argparse import ArgumentParser, Namespace

from gameserv.cli import installed_game, say
from gameserv.engine import codec
from gameserv.engine.errors import Refusal


def add_to(parser: ArgumentParser) -> None:
    """try the laws that every game must keep on an installed one"""
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "--matches",
        type=int,
        help="how many for each law (default: 100, or fewer long ones)",
    )
    parser.add_argument(
        "--options", default="{}", metavar="JSON", help="the room's options"
    )
    parser.set_defaults(run=_check)


def _check(arguments: Namespace) -> None:
    # Here, so that the other commands do not wait for Hypothesis to load.
    from gameserv.testing.report import check

    if arguments.matches is not None and arguments.matches < 1:
        raise Refusal("invalid", "--matches must be at least 1")
    rules = installed_game(arguments.name)
    try:
        options = rules.read_options(codec.parse(arguments.options))
    except Refusal as refusal:
        raise Refusal(refusal.code, f"--options: {refusal}") from None
    if not check(rules, options, arguments.matches, say):
        raise Refusal("broken", f"{rules.name} breaks a law")
