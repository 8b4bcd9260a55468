"""`gameserv deck`: manages the decks in a store."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gameserv import Refusal
from gameserv.cli import open_key_values
from gameserv.games.cardsity.decks.deck import MOST_BYTES, DeckWarning
from gameserv.games.cardsity.decks.library import Library, Summary
from gameserv.games.cardsity.decks.preview import Preview, preview_of
from gameserv.games.cardsity.decks.reading import File, read_deck
from gameserv.games.cardsity.decks.saved import file_of
from gameserv.games.cardsity.model import FEWEST_PLAYERS, Options


def add_to(parser: ArgumentParser) -> None:
    """import, list, export and remove Cardsity's decks"""
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    importing = actions.add_parser("import", help="add a public deck")
    importing.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="+",
        help=".xlsx, .ods, CSV, JSON or plain text; several files make one deck",
    )
    importing.add_argument("--name", help="default: the name in the file, or of it")
    importing.add_argument(
        "--dry-run", action="store_true", help="show what is read, and import nothing"
    )
    importing.add_argument(
        "--encoding", help="such as utf-8 or windows-1250 (default: detected)"
    )
    importing.add_argument(
        "--pack",
        action="append",
        default=[],
        help="take only this pack, by the number or name in a dry run; may be repeated",
    )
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
    files = []
    for path in arguments.files:
        with path.open("rb") as file:
            files.append(File(path.name, file.read(MOST_BYTES + 1)))
    try:
        reading = read_deck(files, arguments.name, arguments.encoding, arguments.pack)
    except Refusal as refusal:
        # With several files, the message names the one at fault.
        source = f"{arguments.files[0]}: " if len(files) == 1 else ""
        message = f"{source}{refusal} Nothing was imported."
        raise Refusal(refusal.code, message) from None
    if arguments.dry_run:
        preview = preview_of(reading, FEWEST_PLAYERS, Options().max_rounds)
        _say("\n".join(_preview_lines(preview)))
        return
    with _library(arguments) as library:
        _say(f"Imported {_described(library.add(reading.deck))}")
    for line in _warning_lines(reading.warnings):
        print(line, file=sys.stderr)


def _preview_lines(preview: Preview) -> Iterator[str]:
    yield f"{preview.name}: {preview.black} black, {preview.white} white"
    for prompt in preview.sample.black:
        yield f"  black, pick {prompt.blanks}: {prompt.text}"
    for card in preview.sample.white:
        yield f"  white: {card}"
    for pack in preview.packs:
        yield f"Pack {pack.number}, {pack.name}: {pack.black} black, {pack.white} white"
    yield from _warning_lines(preview.warnings)
    yield "This was a dry run. Nothing was imported."


def _warning_lines(warnings: Iterable[DeckWarning]) -> Iterator[str]:
    for warning in warnings:
        yield f"Warning: {warning.message}"
        yield from (f"  {example}" for example in warning.examples)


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
    data = file_of(deck, arguments.format or implied, arguments.id)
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
    """A terminal that lacks some letters must not make a finished import fail."""
    encoding = sys.stdout.encoding
    print(line.encode(encoding, "replace").decode(encoding))
