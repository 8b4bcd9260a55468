"""The public names of the installed version, each with what a caller relies on."""

import inspect
import re
from argparse import _SubParsersAction
from enum import Enum
from importlib import import_module
from importlib.metadata import entry_points

import attrs

from gameserv import cli
from tests.support.memory import MemoryServer
from tests.support.paths import ROOT

MODULES = ("gameserv", "gameserv.testing", "gameserv.client", "gameserv.classic")

# Users get these from the server, and make none themselves.
_HANDED_OUT = {"Change", "ClassicWire", "Person", "Room", "Seat"}
# The docs use these words, but for other things.
_NAMESAKES = {
    *("Between.check", "Length.check", "FischerClock.since"),
    *(f"Room.{name}" for name in ("attended", "end", "listen", "match_changes")),
    *(f"Room.{name}" for name in ("now", "say", "signal", "stop")),
}


def public_surface():
    """Maps a name to its parameters, or to None if it has none."""
    return dict(sorted([*_python_names(), *_commands(), *_served_names()]))


def documented_surface():
    """Only what the users' docs show is promised."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    internal = "architecture", "browser", "storage"
    text = "".join(page.read_text() for page in pages if page.stem not in internal)
    code = " ".join(re.findall(r"```.*?```|`[^`]*`", text, re.S))
    shown = set(re.findall(r"\w+", code))

    def is_shown(name):
        below = re.sub(r"^gameserv(\.(testing|client|classic))?\.|=.*", "", name)
        return " " in name or (shown >= {*below.split(".")} and below not in _NAMESAKES)

    return {name: each for name, each in public_surface().items() if is_shown(name)}


def _python_names():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if not getattr(value, "__module__", "").startswith("gameserv"):
                yield path, None
            elif inspect.isclass(value) and issubclass(value, Enum):
                yield from ((f"{path}.{m.name}={m.value}", None) for m in value)
            else:
                yield path, None if name in _HANDED_OUT else _parameters(value)
                if inspect.isclass(value):
                    yield from _members(path, value)
    for entry in entry_points(group="gameserv.games"):
        yield f"game {entry.name} = {entry.value}", None


def _members(path, kind):
    for ancestor in kind.__mro__:
        if ancestor.__module__.startswith("gameserv"):
            for name, member in vars(ancestor).items():
                if not name.startswith("_"):
                    member = getattr(kind, name)
                    is_method = inspect.isfunction(member)
                    yield f"{path}.{name}", _parameters(member) if is_method else None


def _parameters(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return None
    return [
        " ".join([each.name, each.kind.name.lower(), *_default(each.default)])
        for each in parameters
    ]


def _default(value):
    if value is inspect.Parameter.empty:
        return []
    plain = isinstance(value, str | int | float | tuple | None)
    return [f"={value!r}" if plain else "=..."]


def _commands(parser=None, path="command gameserv"):
    for action in (parser or cli._parser())._actions:
        yield from ((f"{path} {flag}", None) for flag in action.option_strings)
        if isinstance(action, _SubParsersAction):
            for name, subparser in action.choices.items():
                yield from _commands(subparser, f"{path} {name}")


def _served_names():
    server = MemoryServer()
    settings = server.gateway.settings
    sections = attrs.asdict(settings, recurse=False)
    for section, values in (sections.pop("games") | sections).items():
        for field in attrs.fields(type(values)):
            yield f"setting {section}.{field.name}", None
    for path, methods in (
        server.request("GET", "/api/v1/openapi.json").json["paths"].items()
    ):
        yield from ((f"route {method} {path}", None) for method in methods)
    local = {"Host": "localhost"}
    for line in (
        server.request("GET", "/metrics", headers=local).body.decode().splitlines()
    ):
        if line.startswith("# TYPE gameserv"):
            yield f"metric {line.removeprefix('# TYPE ')}", None
    for game in server.request("GET", "/api/v1/games").json["games"]:
        for option in game["options"].get("properties", ()):
            yield f"option {game['name']}.{option}", None
