"""`gameserv rooms`: list, inspect and close rooms, and remove a player."""

import json
import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.task import Clock
from twisted.python.failure import Failure

from gameserv.cli import add_room_argument, open_store, say, stores
from gameserv.community.moderation.order_queue import (
    AdminRequest,
    QueuedRequest,
    carry_out,
)
from gameserv.community.moderation.tables.actions import CLOSE, log
from gameserv.engine.catalog import installed_games
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.net.http.outgoing import Poster
from gameserv.ops.settings import read_settings
from gameserv.rooms.registry import Rooms
from gameserv.rooms.stored import summaries
from gameserv.rooms.stored.archive import ROWS_AT_ONCE
from gameserv.server.wiring import Server
from gameserv.store.base import RoomInfo, Store
from gameserv.workers.pool import InlinePool

PATIENCE_SECONDS = 15
_LOOK_SECONDS = 0.05
_COLUMNS = "{:<12} {:<10} {:<8} {:>8} {:>8}  {}"
_UNITS = {"d": 86400, "h": 3600, "min": 60}


def add_to(parser: ArgumentParser) -> None:
    """list, inspect and close rooms, and remove a player"""
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    listing = actions.add_parser("list", help="every room, the oldest first")
    listing.add_argument("--game", help="only this game's")
    listing.add_argument("--json", action="store_true", help="one object a line")
    listing.set_defaults(run=_list)

    inspecting = actions.add_parser("inspect", help="one room and its players, as JSON")
    add_room_argument(inspecting)
    inspecting.set_defaults(run=_inspect)

    closing = actions.add_parser("close", help="send everybody away, and delete it")
    add_room_argument(closing)
    closing.set_defaults(run=_close)

    removing = actions.add_parser("remove", help="remove a player from a room")
    add_room_argument(removing)
    removing.add_argument("player", metavar="PLAYER", type=int, help="their number")
    removing.set_defaults(run=_remove)

    for each in closing, removing:
        each.add_argument(
            "--config", type=Path, help="the server's settings, if it is not running"
        )
        each.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help="likewise"
        )


def _list(arguments: Namespace) -> None:
    with open_store(arguments) as store:
        now = store.clock()
        if not arguments.json:
            say(_COLUMNS.format("room", "game", "status", "seq", "idle", "").rstrip())
        for info in summaries.every_room(store, arguments.game):
            room = summaries.summary_of(info, now)
            if arguments.json:
                say(_as_json(room))
                continue
            aside = f"set aside: {room.damage}" if room.damage else ""
            idle = _duration(room.idle_seconds)
            row = room.id, room.game, room.status, room.seq, idle, aside
            say(_COLUMNS.format(*row).rstrip())


def _inspect(arguments: Namespace) -> None:
    with open_store(arguments) as store:
        id = _stored(store, arguments.room).id
        say(_as_json(summaries.details(store, installed_games(), id, store.clock()), 1))


def _close(arguments: Namespace) -> None:
    def erase() -> bool:
        while not store.erase(request.room, ROWS_AT_ONCE):
            pass
        store.execute(log(CLOSE, request.room))
        return store.room(request.room) is None  # or a node has just taken it

    with open_store(arguments) as store:
        request = AdminRequest((info := _stored(store, arguments.room)).id)
        store.use_reserve()  # in case the disk is full; a server makes it again
        place, playing = stores.find(arguments.store), info.status == "playing"
        # Only a server can give a running match its result.
        if not playing or info.damage:
            _have_done(request, store, place, erase)
        elif not _have_served(request, store, place, arguments):
            say("No node is running; the next one to start will close that room")
            return
    say(f"Closed room {request.room}")


def _remove(arguments: Namespace) -> None:
    if not 0 <= arguments.player < 2**63:
        raise Refusal("no_such_player", "a player is named by their number")
    place = stores.find(arguments.store)
    with open_store(arguments) as store:
        request = AdminRequest(_stored(store, arguments.room).id, arguments.player)
        if not _have_served(request, store, place, arguments):
            say("No node is running; the next one to start will remove that player")
            return
    say(f"Removed player {request.player} from room {request.room}")


def _have_served(
    request: AdminRequest, store: Store, place: Path | str, arguments: Namespace
) -> bool:
    """False if it must wait, since only a node may write to a room in PostgreSQL."""
    if isinstance(place, Path):
        _have_done(request, store, place, partial(_stand_in, request, store, arguments))
    elif _is_served(store, place):
        _have_done(request, store, place, lambda: False)
    else:
        QueuedRequest(store, request)
        return False
    return True


def _is_served(store: Store, place: str) -> bool:
    with stores.unserved(store, place) as alone:
        return not alone


def _stored(store: Store, id: str) -> RoomInfo:
    if (info := store.room(id)) is None:
        raise Refusal("no_such_room", f"the store has no room {id}")
    return info


def _have_done(
    request: AdminRequest, store: Store, place: Path | str, do_alone: Callable[[], bool]
) -> None:
    """By the server, or by `do_alone` if there is none or it stops meanwhile."""
    ticket, give_up = None, time.monotonic() + PATIENCE_SECONDS
    try:
        while ticket is None or not ticket.is_done():
            with stores.unserved(store, place) as alone:
                if alone and (ticket is None or ticket.withdraw()):
                    if do_alone():
                        return
                    ticket = None
            ticket = ticket or QueuedRequest(store, request)
            if time.monotonic() > give_up:
                fate = "nothing was done" if ticket.withdraw() else "it may yet be done"
                raise Refusal("unavailable", f"the server does not answer; {fate}")
            time.sleep(_LOOK_SECONDS)
    finally:
        if ticket is not None:
            ticket.withdraw()


def _stand_in(request: AdminRequest, store: Store, arguments: Namespace) -> bool:
    """Be the server for this one order, on a clock that stands still."""
    games, clock = installed_games(), Clock()
    config = arguments.config and arguments.config.expanduser()
    settings = read_settings(games, config, os.environ, arguments.set)
    rooms = Rooms(games, settings, store, clock, maybeDeferred, maybeDeferred)
    Server(rooms, InlinePool(), Poster(clock))  # whose features record the removal
    outcome: list[Any] = []
    Deferred.fromCoroutine(_then_save(rooms, request)).addBoth(outcome.append)
    while not outcome:
        clock.advance(0)
    store.use_reserve()  # a command leaves no file behind
    if isinstance(outcome[0], Failure):
        outcome[0].raiseException()
    return True


async def _then_save(rooms: Rooms, request: AdminRequest) -> None:
    await carry_out(rooms, request)
    await rooms.checkpoints.save_all()


def _as_json(value: object, indent: int | None = None) -> str:
    """In ASCII, so that no name can steer a terminal."""
    return json.dumps(codec.parse(codec.encode(value)), indent=indent)


def _duration(seconds: int) -> str:
    for unit, size in _UNITS.items():
        if seconds >= 2 * size:
            return f"{seconds // size} {unit}"
    return f"{seconds} s"
