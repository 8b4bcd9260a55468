"""`gameserv export`: a room's journal as JSON Lines."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from gameserv.cli import add_room_argument, open_store
from gameserv.engine.encoding import codec, records
from gameserv.engine.errors import Refusal


def add_to(parser: ArgumentParser) -> None:
    """write a room's events to standard output, as JSON Lines"""
    add_room_argument(parser)
    parser.set_defaults(run=_export)


def _export(arguments: Namespace) -> None:
    id = arguments.room
    with open_store(arguments, even_damaged=True) as store:
        stored = store.load(id, None, snapshots=False)
    if stored is None:
        raise Refusal("no_such_room", f"the store has no room {id}")

    def write(
        what: str, read: Callable[[bytes], Any], body: bytes, **more: int
    ) -> None:
        try:
            line = {"room": id, "game": stored.game, **more, **read(body)}
        except (Refusal, LookupError, TypeError, AttributeError):
            raise Refusal("unreadable", f"{what} of {id} is damaged") from None
        sys.stdout.buffer.write(codec.encode(line) + b"\n")

    if stored.snapshot is not None:
        write("the first snapshot", _as_base, stored.snapshot)
    for seq, body in stored.entries:
        write(f"entry {seq}", records.without_credentials, body, seq=seq)


def _as_base(snapshot: bytes) -> dict[str, Any]:
    """In place of all that was trimmed away, as a line with no events."""
    base = records.snapshot_without_credentials(snapshot)
    seq, at = base["seq"], base["at"]
    return {
        "seq": seq,
        "version": base["version"],
        "at": at,
        "events": [],
        "base": base,
    }
