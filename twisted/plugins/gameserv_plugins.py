"""`gameserv`, and one `gameserv-NAME` for each installed game."""

import gc
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import entry_points
from typing import Any

from twisted.application.service import IService, IServiceMaker
from twisted.plugin import IPlugin
from twisted.python.runtime import platform
from zope.interface import implementer


@contextmanager
def _uncollected() -> Iterator[None]:
    """Imports make many objects and little garbage; this saves a tenth of a start."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _choose_reactor() -> None:
    """On macOS, Twisted would use select(2), which holds only 1,024 sockets."""
    if platform.isMacOSX() and "twisted.internet.reactor" not in sys.modules:
        from twisted.internet import kqreactor

        kqreactor.install()


@implementer(IPlugin, IServiceMaker)
class _Maker:
    def __init__(self, game: str | None = None) -> None:
        self._game = game
        self.tapname = f"gameserv-{game}" if game else "gameserv"
        self.description = (
            f"The game {game} alone, with its classic wire at the root."
            if game
            else "A server for every installed table and party game."
        )

    @_uncollected()
    def options(self) -> Any:
        _choose_reactor()
        from gameserv.server.tap import Options

        return Options()

    @_uncollected()
    def makeService(self, options: Any) -> IService:
        from gameserv.server.tap import make_service

        return make_service(options, self.tapname, self._game)


every_game = _Maker()
for _entry in entry_points(group="gameserv.games"):
    globals()[f"game_{_entry.name.replace('.', '_')}"] = _Maker(_entry.name)

# Twisted trusts its dropin.cache unless this file is the newer one, but our plugins
# change whenever a game is installed. So this file stays the newer one.
with suppress(OSError):
    os.utime(__file__, (time.time(), time.time() + 3600))


def __getattr__(name: str) -> None:
    """Twisted skips None, should a cache still name a game that is gone."""
    if not name.startswith("game_"):
        raise AttributeError(name)
