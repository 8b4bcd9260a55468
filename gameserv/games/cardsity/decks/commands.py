"""`gameserv deck`: the operator's way to the decks in a store."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gameserv.cli import open_key_values
from gameserv.engine.errors import Refusal
from gameserv.games.cardsity.decks import json_format, table_format
from gameserv.games.cardsity.decks.deck import MOST_BYTES
from gameserv.games.cardsity.decks.library import Library, Summary
from gameserv.games.cardsity.decks.reading import read_deck


def add_to(parser: ArgumentParser) -> None:
    """import, list, export and remove Cardsity's decks"""
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    importing = actions.add_parser("import", help="add a public deck")
    importing.add_argument("file", type=Path, help="CSV, TSV, plain text or JSON")
    importing.add_argument("--name", help="default: the name in the file, or of it")
    importing.set_defaults(run=_import)

    actions.add_parser("list", help="show every deck").set_defaults(run=_list)

    exporting = actions.add_parser("export", help="write a deck as CSV or JSON")
    exporting.add_argument("id", type=int)
    exporting.add_argument(
        "file", type=Path, nargs="?", help="a new file (default: standard output)"
    )
    exporting.add_argument(
        "--format", choices=["csv", "json"], help="default: json for *.json, else csv"
    )
    exporting.set_defaults(run=_export)

    removing = actions.add_parser("remove", help="delete a deck; running games go on")
    removing.add_argument("id", type=int)
    removing.set_defaults(run=_remove)


@contextmanager
def _library(arguments: Namespace) -> Iterator[Library]:
    with open_key_values(arguments, "cardsity") as key_values:
        yield Library(key_values)


def _import(arguments: Namespace) -> None:
    path = arguments.file
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    try:
        deck = read_deck(data, path.name, arguments.name)
    except Refusal as refusal:
        raise Refusal(
            refusal.code, f"{path}: {refusal} Nothing was imported."
        ) from None
    with _library(arguments) as library:
        _say(f"Imported {_described(library.add(deck))}")


def _list(arguments: Namespace) -> None:
    with _library(arguments) as library:
        decks = library.everything()
    rows = [("id", "black", "white", "for", "name")]
    rows += [(str(d.id), str(d.black), str(d.white), _for(d), d.name) for d in decks]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        _say("  ".join(map(str.ljust, row, widths)).rstrip())


def _export(arguments: Namespace) -> None:
    with _library(arguments) as library:
        deck = library.deck(arguments.id)
    path = arguments.file
    implied = "json" if path and path.suffix.lower() == ".json" else "csv"
    if (arguments.format or implied) == "json":
        document = json_format.write(arguments.id, deck)
        data = json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"
    else:
        data = table_format.write(deck)
    if path is None:
        sys.stdout.buffer.write(data)
    else:
        with path.open("xb") as file:
            file.write(data)


def _remove(arguments: Namespace) -> None:
    with _library(arguments) as library:
        _say(f"Removed {_described(library.remove(arguments.id))}")


def _described(deck: Summary) -> str:
    return f"deck {deck.id}, {deck.name}: {deck.black} black, {deck.white} white"


def _for(deck: Summary) -> str:
    if deck.room is not None:
        return f"room {deck.room}"
    return "all (built in)" if deck.official else "all"


def _say(line: str) -> None:
    """A terminal that lacks a name's letters must not make a done deed look failed."""
    encoding = sys.stdout.encoding
    print(line.encode(encoding, "replace").decode(encoding))
