"""The installed games, each checked and with its converters built."""

import re
import sys
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args, get_origin

import attrs

from gameserv.engine.contract.bot import Bot, read_level
from gameserv.engine.contract.decks import DeckFormat
from gameserv.engine.contract.game import Game
from gameserv.engine.contract.hooks import overridden_hooks
from gameserv.engine.encoding import codec
from gameserv.engine.errors import CannotStart
from gameserv.engine.room.commands import REPLACEABLE_COMMANDS, RESERVED_COMMANDS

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
    "t",
    "web",
    "webhooks",
    "webpush",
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
        self.web_folder = folder = _web_folder(kind)
        has_table = folder is not None and (folder / "table.js").is_file()
        self.table_folder = folder if has_table else None
        self.hooks = overridden_hooks(kind, Game)
        """The methods that the game has written. The room has defaults for others."""
        self.state_kind = _state_kind(kind)
        self.room_commands = _room_commands(kind)
        self.commands = codec.Tagged([*kind.commands, *self.room_commands])
        self.signals = codec.Tagged(kind.signals)
        self.events = codec.Tagged(kind.events)
        self.prepare = resolve_name(kind.prepare) if kind.prepare else None
        self.deck_format: DeckFormat | None = (
            resolve_name(kind.deck_format)() if kind.deck_format else None
        )
        self.bot: type[Bot] = resolve_name(kind.bot) if kind.bot else Bot
        if not (isinstance(self.bot, type) and issubclass(self.bot, Bot)):
            raise TypeError(f"{kind.bot} must be a subclass of Bot")
        overridden_hooks(self.bot, Bot)
        codec.prepare([self.state_kind, kind.Options, *kind.commands, *kind.events])
        # Every option and setting has a default, or this raises.
        self.default_options = kind.Options()
        self.default_settings = kind.Settings()

    def read_options(self, raw: object, over: object = None) -> Any:
        """Options as a client gave them, laid over those that a room has."""
        if over is not None and isinstance(raw, dict):
            raw = codec.parse(codec.encode(over)) | raw
        return codec.structure(raw, self.game.Options, "options")

    def read_level(self, level: str | None, settings: Any = None) -> str:
        """The level to store for the bot that a client asked for."""
        return read_level(self.game, self.bot, settings or self.default_settings, level)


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


def _room_commands(kind: type[Game[Any]]) -> tuple[type, ...]:
    own = set(map(codec.tag_of, kind.commands))
    free = (each for each in REPLACEABLE_COMMANDS if codec.tag_of(each) not in own)
    return (*RESERVED_COMMANDS, *free)


def _web_folder(kind: type) -> Path | None:
    """The game's files for the browser, which lie in `web/` beside the rules."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    folder = Path(file).with_name("web") if file else None
    return folder if folder and folder.is_dir() else None


def _state_kind(kind: type) -> Any:
    for ancestor in kind.__mro__:
        for base in vars(ancestor).get("__orig_bases__", ()):
            if get_origin(base) is Game and attrs.has(get_args(base)[0]):
                return get_args(base)[0]
    raise TypeError(f"{kind.__name__} must subclass Game[State], for an attrs State")
