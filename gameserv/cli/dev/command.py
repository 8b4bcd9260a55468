"""`gameserv dev`: a page with every seat of a game, reloaded as its files change."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from twisted.internet.error import CannotListenError
from twisted.internet.task import LoopingCall

from gameserv.cli import say
from gameserv.cli.dev.routes import make_site
from gameserv.cli.dev.session import TICK_SECONDS, Session, Table
from gameserv.cli.dev.source import GameSource
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal


def add_to(parser: ArgumentParser) -> None:
    """play every seat of a game on one page, which reloads when you save"""
    parser.add_argument(
        "path",
        metavar="PATH",
        type=Path,
        help="the file with the rules, its folder, or a project made by `gameserv new`",
    )
    parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
    parser.add_argument("--players", type=int, help="(default: two, or the fewest)")
    parser.add_argument(
        "--options", default="{}", metavar="JSON", help="the room's options"
    )
    parser.add_argument("--seed", type=int, default=0, help="for shuffles and dice")
    parser.set_defaults(run=_serve)


def _serve(arguments: Namespace) -> None:
    # Importing it installs it, which no other command needs.
    from twisted.internet import reactor as installed

    reactor: Any = installed
    if not 0 <= arguments.port <= 65535:
        raise Refusal("invalid", "--port must be from 0 to 65535")
    source = GameSource(arguments.path)
    table = Table(arguments.players, codec.parse(arguments.options), arguments.seed)
    session = Session(source, table)
    try:
        site = make_site(session, reactor)
        port = reactor.listenTCP(arguments.port, site, interface="127.0.0.1")
    except CannotListenError as error:
        problem = f"port {arguments.port}: {error.socketError.strerror}; try --port 0"
        raise Refusal("invalid", problem) from None
    LoopingCall(session.tick).start(TICK_SECONDS)
    address = f"http://127.0.0.1:{port.getHost().port}/"
    say(f"Serving {source.name} at {address} (store: none). Ctrl-C stops it.")
    reactor.run()
    session.stop()
