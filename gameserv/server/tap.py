"""The command line of `twistd gameserv` and `twistd gameserv-NAME`."""

import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, cast

from attrs import evolve
from twisted.application.service import IService, MultiService
from twisted.logger import ILogObserver
from twisted.python import usage

from gameserv.engine.catalog import installed_games
from gameserv.engine.contract.game import Game
from gameserv.engine.errors import CannotStart
from gameserv.net.listen import parse_listen
from gameserv.ops import logs
from gameserv.ops.settings import Log, read_settings
from gameserv.server.service import GameService


class Options(usage.Options):
    longdesc = "docs/operators/settings.md has every key for --set and --config."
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
            "A SQLite file, a postgresql:// URL or :memory: [default: COMMAND.db]",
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
        # Two foreground servers in one folder would otherwise share the pid file.
        twistd: Any = self.parent or {}
        if twistd.get("nodaemon") and twistd.get("pidfile") == "twistd.pid":
            twistd["pidfile"] = ""

    def stop_with(self, error: Exception) -> BaseException:
        """What to raise for one line and a non-zero exit, under twistd or twist."""
        twistd: Any = self.parent or {}
        if twistd.get("statusPipe"):
            # A daemon's parent waits for a status, and only an Exception sends one.
            return error
        return SystemExit(f"gameserv: {' '.join(str(error).split())}")


class _Logged(MultiService):
    """Makes twistd or twist use our log format, and keeps their log destination."""

    def __init__(self, service: IService, runner: Any, settings: Log) -> None:
        super().__init__()
        self._runner = runner
        self._settings = settings
        service.setServiceParent(self)

    def setServiceParent(self, parent: Any) -> None:
        super().setServiceParent(parent)
        runner, settings = self._runner, self._settings
        if "fileLogObserverFactory" in runner:  # twist
            # Its options do not tell a chosen format from its default.
            if any(each.startswith("--log-format") for each in sys.argv):
                settings = evolve(settings, format=runner["logFormat"])
            runner["fileLogObserverFactory"] = lambda file: logs.Observer(
                logs.to_descriptor(file.fileno()), settings
            )
        elif "logfile" in runner and not runner["logger"]:
            parent.setComponent(ILogObserver, logs.Observer(_sink_of(runner), settings))


def _sink_of(twistd: Any) -> logs.Sink:
    """Where twistd itself would have logged."""
    name, foreground = twistd["logfile"], twistd.get("nodaemon", True)
    if twistd.get("syslog"):
        import syslog

        syslog.openlog(twistd["prefix"])
        return syslog.syslog
    if name == "-" and not foreground:
        raise SystemExit("gameserv: a daemon cannot log to standard output")
    if foreground and name in (None, "", "-"):
        return logs.to_descriptor(sys.stdout.fileno())
    try:
        return _open_log(Path(name or "twistd.log"))
    except OSError as error:
        problem = f"cannot log to {error.filename}: {error.strerror}"
        raise SystemExit(f"gameserv: {problem}") from None


def _open_log(path: Path) -> logs.Sink:
    from twisted.internet import reactor

    if path.exists() and not path.is_file():  # a pipe or device cannot be rotated
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        return logs.to_descriptor(os.open(path, os.O_WRONLY | os.O_APPEND))
    file = logs.RotatedFile(path)
    rotate = partial(cast(Any, reactor).callFromThread, file.rotate)
    signal.signal(signal.SIGUSR1, lambda *_: rotate())
    return file


def make_service(options: Options, command: str, featured: str | None) -> IService:
    from twisted.internet import reactor

    try:
        games = installed_games(must_load=featured)
        config = options["config"] and Path(options["config"]).expanduser()
        settings = read_settings(games, config, os.environ, options["set"])
        port = games[featured].game.port if featured else Game.port
        service = GameService(
            reactor,
            {featured: games[featured]} if featured else settings.site.served(games),
            settings,
            parse_listen(options["listen"] or options["port"] or str(port)),
            options["store"] or f"{command}.db",
            featured,
            bool(options["qr"]),
            options.stop_with,
        )
    except CannotStart as error:
        raise options.stop_with(error) from None
    return _Logged(service, options.parent or {}, settings.log)
