"""`gameserv export`: a room's journal as JSON Lines."""

import sys
from argparse import ArgumentParser, Namespace

from gameserv import codec
from gameserv.cli import open_store
from gameserv.errors import Refusal
from gameserv.rooms import records


def add_to(parser: ArgumentParser) -> None:
    """write a room's events to standard output, as JSON Lines"""
    parser.add_argument(
        "room", metavar="ROOM", help="its id, or the address of its page"
    )
    parser.set_defaults(run=_export)


def _export(arguments: Namespace) -> None:
    id = arguments.room.rstrip("/").rpartition("/")[2].lower()
    with open_store(arguments) as store:
        stored = store.load(id, None, snapshots=False)
    if stored is None:
        raise Refusal("no_such_room", f"the store {arguments.store} has no room {id}")
    for seq, body in stored.entries:
        try:
            entry = records.without_credentials(body)
        except (Refusal, LookupError, TypeError, AttributeError):
            raise Refusal("unreadable", f"entry {seq} of {id} is damaged") from None
        line = {"room": id, "game": stored.game, "seq": seq, **entry}
        sys.stdout.buffer.write(codec.encode(line) + b"\n")
