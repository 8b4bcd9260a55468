"""The `gameserv` command. Its subcommands come from `tools/`, and from games.

Each entry point in the group `gameserv.commands` names a function that is given its
subcommand's parser. It adds arguments, and sets the default `run` to a function of
the parsed ones, which may raise `Refusal`.
"""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from gameserv.catalog import Rulebook, installed_games
from gameserv.errors import CannotStart, Refusal
from gameserv.store import schema
from gameserv.store.base import Store, StoreError
from gameserv.store.location import store_path
from gameserv.store.shelf import Shelf
from gameserv.store.sqlite import SqliteStore

_DEFAULT_STORE = "gameserv.db"


class _Parser(ArgumentParser):
    """Subparsers are of this class too, so the store may be named at any level."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_argument(
            "--store",
            default=SUPPRESS,
            metavar="FILE",
            help=f"the server's SQLite file (default: {_DEFAULT_STORE})",
        )
        self.add_argument(
            "--create-store",
            action="store_true",
            default=SUPPRESS,
            help="make the store if no server has yet",
        )


def main(command_line: Sequence[str] | None = None) -> int:
    defaults = Namespace(store=_DEFAULT_STORE, create_store=False)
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
def open_store(arguments: Namespace) -> Iterator[Store]:
    """The store named. It takes no server's lock, so it works beside a running one."""
    path = store_path(arguments.store)
    if path is None:
        raise CannotStart("a store in memory can be reached only by its own server")
    if not path.exists() and not arguments.create_store:
        raise CannotStart(_no_store(path))
    schema.inspect(path)
    with closing(SqliteStore(str(path))) as store:
        yield store


@contextmanager
def open_shelf(arguments: Namespace, game: str) -> Iterator[Shelf]:
    with open_store(arguments) as store:
        yield Shelf(store, game)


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


def _no_store(path: Path) -> str:
    others = ", ".join(sorted(each.name for each in path.parent.glob("gameserv*.db")))
    hint = f" (that folder has {others})" if others else ""
    return (
        f"there is no store {path}; name the server's with --store{hint}, "
        "or add --create-store"
    )


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="gameserv",
        description="Write games and tend a store. To serve, run: twistd -n gameserv",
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
