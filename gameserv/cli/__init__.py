"""The `gameserv` command. Its subcommands come from this folder, and from games.

Each entry point in the group `gameserv.commands` names a function that is given its
subcommand's parser. It adds arguments, and sets the default `run` to a function of
the parsed ones, which may raise `Refusal`.
"""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import entry_points, version
from typing import Any

from gameserv.cli import stores
from gameserv.engine.catalog import Rulebook, installed_games
from gameserv.engine.errors import CannotStart, Refusal
from gameserv.store.base import Store, StoreError
from gameserv.store.keyvalue import KeyValueStore


class _Parser(ArgumentParser):
    """Subparsers are of this class too, so the store may be named at any level."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_argument(
            "--store",
            default=SUPPRESS,
            metavar="STORE",
            help="as given to the server (default: the gameserv*.db that it made here)",
        )
        self.add_argument(
            "--create-store",
            action="store_true",
            default=SUPPRESS,
            help="make the store if no server has yet",
        )


def main(command_line: Sequence[str] | None = None) -> int:
    defaults = Namespace(store=None, create_store=False)
    arguments = _parser().parse_args(command_line, defaults)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough. Python would complain of it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return _complain(f"{error.filename or 'output'}: {error.strerror}")
    except StoreError as error:
        return _complain(f"the store failed: {error}")
    except (CannotStart, Refusal) as error:
        return _complain(str(error))
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def open_store(arguments: Namespace, even_damaged: bool = False) -> Iterator[Store]:
    """The store named. It takes no server's lock, so it works beside a running one."""
    place = stores.find(arguments.store)
    with closing(stores.open_store(place, arguments.create_store, even_damaged)) as it:
        yield it


@contextmanager
def open_key_values(arguments: Namespace, game: str) -> Iterator[KeyValueStore]:
    with open_store(arguments) as store:
        yield KeyValueStore(store, game)


def add_room_argument(parser: ArgumentParser) -> None:
    def room(text: str) -> str:
        last = text.partition("?")[0].partition("#")[0].rstrip("/").rpartition("/")[2]
        return last.lower().encode(errors="replace").decode()

    parser.add_argument(
        "room", metavar="ROOM", type=room, help="its id, or the address of its page"
    )


def installed_game(name: str) -> Rulebook:
    games = installed_games(must_load=name)
    if name not in games:
        known = ", ".join(games)
        raise Refusal("unknown_game", f"there is no game {name!r}; there are {known}")
    return games[name]


def say(line: str) -> None:
    """Print at once, even to a terminal that lacks some of the letters."""
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="gameserv",
        description="Write games and tend a store. To serve, run: twistd -n gameserv",
    )
    parser.add_argument(
        "--version", action="version", version=f"gameserv {version('gameserv')}"
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for entry in sorted(entry_points(group="gameserv.commands"), key=lambda e: e.name):
        try:
            fill = entry.load()
            fill(commands.add_parser(entry.name, help=fill.__doc__))
        except Exception as error:
            _complain(f"the command {entry.name} does not load: {error!r}")
    return parser


def _complain(problem: str) -> int:
    print("gameserv:", *problem.split(), file=sys.stderr)
    return 1
