"""The command line of `twistd gameserv` and `twistd gameserv-NAME`."""

import os
from pathlib import Path
from typing import Any, ClassVar

from twisted.application.service import IService
from twisted.python import usage

from gameserv.catalog import installed_games
from gameserv.errors import CannotStart
from gameserv.game import Game
from gameserv.net.listen import parse_listen
from gameserv.service import GameService
from gameserv.settings import read_settings
from gameserv.store.location import store_path


class Options(usage.Options):
    longdesc = "Every key for --set, --config and GAMESERV_* is in docs/settings.md."
    optFlags: ClassVar[list[list[str | None]]] = [
        ["qr", None, "Print the address for phones as a QR code"]
    ]
    optParameters: ClassVar[list[list[str | None]]] = [
        [
            "listen",
            "l",
            None,
            "PORT, HOST:PORT or a Twisted endpoint; loopback unless a host is named",
        ],
        ["port", "p", None, "The same as --listen"],
        [
            "store",
            None,
            None,
            "A SQLite file, or :memory: [default: the command's name plus .db]",
        ],
        ["config", "c", None, "A TOML file of settings"],
    ]

    def __init__(self) -> None:
        super().__init__()
        self["set"] = []

    def opt_set(self, assignment: str) -> None:
        """section.key=value; may be repeated"""
        self["set"].append(assignment)

    def postOptions(self) -> None:
        # Or two servers in the foreground of one folder would quarrel over it.
        twistd: Any = self.parent or {}
        if twistd.get("nodaemon") and twistd.get("pidfile") == "twistd.pid":
            twistd["pidfile"] = ""

    def stop_with(self, error: Exception) -> BaseException:
        """What to raise for one line and a non-zero exit, under twistd or twist."""
        twistd: Any = self.parent or {}
        if twistd.get("statusPipe"):
            # A daemon's parent waits to be told, and only an Exception tells it.
            return error
        return SystemExit(f"gameserv: {' '.join(str(error).split())}")


def make_service(options: Options, command: str, featured: str | None) -> IService:
    from twisted.internet import reactor

    try:
        games = installed_games(must_load=featured)
        config = options["config"] and Path(options["config"]).expanduser()
        settings = read_settings(games, config, os.environ, options["set"])
        port = games[featured].game.port if featured else Game.port
        return GameService(
            reactor,
            {featured: games[featured]} if featured else games,
            settings,
            parse_listen(options["listen"] or options["port"] or str(port)),
            store_path(options["store"] or f"{command}.db"),
            featured,
            bool(options["qr"]),
            options.stop_with,
        )
    except CannotStart as error:
        raise options.stop_with(error) from None
