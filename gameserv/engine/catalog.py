"""The installed games, each checked and with its converters built."""

import re
import sys
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args, get_origin

import attrs

from gameserv.engine import codec
from gameserv.engine.bot import Bot
from gameserv.engine.commands import ROOM_COMMANDS
from gameserv.engine.errors import CannotStart
from gameserv.engine.game import Game

# A game's name is also a path, a room id and a section of the settings.
_RESERVED = {
    "absence",
    "admin",
    "api",
    "bots",
    "cluster",
    "expiry",
    "healthz",
    "limits",
    "log",
    "metrics",
    "r",
    "store",
    "web",
}


class Rulebook:
    """A game under its installed name, with all that is worked out from it once."""

    def __init__(self, name: str, kind: type[Game[Any]]) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", name) or name in _RESERVED:
            raise TypeError(f"{name!r} cannot be the name of a game")
        self.name = name
        self.game = kind()
        self.title = kind.title or name.replace("_", " ").title()
        self.summary = (kind.__doc__ or "").strip().partition("\n")[0]
        self.table_folder = _table_folder(kind)
        self.state_kind = _state_kind(kind)
        self.commands = codec.Tagged([*kind.commands, *ROOM_COMMANDS])
        self.events = codec.Tagged(kind.events)
        self.prepare = resolve_name(kind.prepare) if kind.prepare else None
        self.bot: type[Bot] = resolve_name(kind.bot) if kind.bot else Bot
        if not (isinstance(self.bot, type) and issubclass(self.bot, Bot)):
            raise TypeError(f"{kind.bot} must be a subclass of Bot")
        self.has_own_view = kind.own_view is not Game.own_view
        codec.prepare([self.state_kind, kind.Options, *kind.commands, *kind.events])
        # Every option and setting has a default, or this raises.
        self.default_options = kind.Options()
        self.default_settings = kind.Settings()

    def read_options(self, raw: object, over: object = None) -> Any:
        """Options as a client gave them, laid over those that a room has."""
        if over is not None and isinstance(raw, dict):
            raw = codec.parse(codec.encode(over)) | raw
        return codec.structure(raw, self.game.Options, "options")

    def read_level(self, level: str | None) -> str:
        """The bot's level that a client asked for; "" in a game that has none."""
        levels = self.bot.levels
        if level is None:
            return levels[0] if levels else ""
        if not levels:
            raise codec.ValidationError(
                "level", f"must be left out: {self.name} has none"
            )
        if level not in levels:
            raise codec.ValidationError("level", f"must be one of: {', '.join(levels)}")
        return level


Catalog = Mapping[str, Rulebook]


def installed_games(must_load: str | None = None) -> Catalog:
    """Every game that loads. One that does not is reported, and harms no other."""
    games = {}
    for entry in sorted(entry_points(group="gameserv.games"), key=lambda e: e.name):
        try:
            games[entry.name] = Rulebook(entry.name, entry.load())
        except Exception as error:
            problem = f"the game {entry.name} does not load: {error!r}"
            if entry.name == must_load:
                raise CannotStart(problem) from None
            # Not the log, which has yet to be opened.
            print(f"gameserv: {problem}", file=sys.stderr)
    return games


def _table_folder(kind: type) -> Path | None:
    """The browser table, which lies in `web/` beside the rules."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    folder = Path(file).with_name("web") if file else None
    return folder if folder and (folder / "table.js").is_file() else None


def _state_kind(kind: type) -> Any:
    for ancestor in kind.__mro__:
        for base in vars(ancestor).get("__orig_bases__", ()):
            if get_origin(base) is Game and attrs.has(get_args(base)[0]):
                return get_args(base)[0]
    raise TypeError(f"{kind.__name__} must subclass Game[State], for an attrs State")
