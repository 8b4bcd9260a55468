"""`gameserv bot`: keep a function online as an outside bot."""

import logging
import signal
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from gameserv.cli.arena.command import read_option
from gameserv.cli.arena.entrants import load_function
from gameserv.client.online.bot import AT_ONCE, stay_online
from gameserv.engine.errors import Refusal


def add_to(parser: ArgumentParser) -> None:
    """keep a function online, where people can challenge it"""
    add = parser.add_argument
    add("function", metavar="MODULE:FUNCTION", help="from a state to a command")
    # One list for both, so that an option stays with its game.
    add(
        "--game",
        action="append",
        dest="games",
        required=True,
        type=lambda game: (None, game),
        metavar="GAME",
        help="a game that it plays; may be repeated",
    )
    add(
        "--option",
        action="append",
        dest="games",
        type=lambda option: (option, None),
        metavar="KEY=VALUE",
        help="an option that a room of the game before it must have; may be repeated",
    )
    add("--url", default="http://127.0.0.1:8080", help="default: %(default)s")
    add("--name", help="of a new bot; default: that of the module")
    add("--key-file", type=Path, metavar="FILE", help="default: NAME@SERVER.key")
    add("--invitation", metavar="CODE", help="for a new bot on a server for members")
    add(
        "--at-once",
        type=int,
        default=AT_ONCE,
        metavar="N",
        help="matches, past which it declines challenges; default: %(default)s",
    )
    add(
        "--tournament",
        action="append",
        default=[],
        metavar="ID",
        help="a tournament to enter; may be repeated",
    )
    add(
        "--rated-matches",
        type=int,
        default=0,
        metavar="N",
        help="also play so many against each built-in level, for the leaderboard",
    )
    parser.set_defaults(run=_run)


def _run(arguments: Namespace) -> None:
    if arguments.at_once < 1 or arguments.rated_matches < 0:
        why = "--at-once must be at least 1, and --rated-matches at least 0"
        raise Refusal("invalid", why)
    if not arguments.url.startswith(("http://", "https://")):
        raise Refusal("invalid", "--url must begin with http:// or https://")
    games, choose = _games(arguments.games), load_function(arguments.function)
    _behave_as_a_service()
    try:
        stay_online(
            choose,
            arguments.url,
            games,
            arguments.name or Path(arguments.function.rpartition(":")[0]).stem,
            key_file=arguments.key_file,
            invitation=arguments.invitation,
            at_once=arguments.at_once,
            tournaments=arguments.tournament,
            rated_matches=arguments.rated_matches,
        )
    except ConnectionError as error:
        raise Refusal("unavailable", str(error)) from None
    except KeyboardInterrupt:
        pass


def _behave_as_a_service() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("gameserv.client").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _games(given: list[tuple[str | None, str]]) -> dict[str, Any]:
    games: dict[str, Any] = {}
    options = None
    for option, game in given:
        if option is None:
            options = games.setdefault(game, {})
        elif options is None:
            raise Refusal("invalid", "put each --option after its --game")
        else:
            options.update([read_option(option)])
    return games
