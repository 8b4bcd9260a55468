"""The kit for a wire that lets another server's clients connect unchanged.

docs/authors/classic-wires.md shows how to use it.
"""

from gameserv.classic import codec, http, socketio, websocket
from gameserv.classic.rooms import GameRooms
from gameserv.classic.seat import Seat
from gameserv.classic.wire import ClassicWire
from gameserv.engine.room import commands, events
from gameserv.engine.room.fold import Fold
from gameserv.engine.room.listing import Listing
from gameserv.engine.room.operations import Operation, operation
from gameserv.engine.room.roster import Hold, Player
from gameserv.engine.room.state import Change, RoomMeta, RoomState, Status
from gameserv.engine.room.transaction import Transaction
from gameserv.net.limits import RateLimiter, RateLimiters
from gameserv.rooms.live.chat import ChatMessage
from gameserv.rooms.live.room import Room
from gameserv.rooms.live.subscribers import Subscribers
from gameserv.rooms.stored.archive import no_such_room
from gameserv.store.keyvalue import KeyValueStore
from gameserv.workers.jobs import JobFailed

__all__ = [
    "Change",
    "ChatMessage",
    "ClassicWire",
    "Fold",
    "GameRooms",
    "Hold",
    "JobFailed",
    "KeyValueStore",
    "Listing",
    "Operation",
    "Player",
    "RateLimiter",
    "RateLimiters",
    "Room",
    "RoomMeta",
    "RoomState",
    "Seat",
    "Status",
    "Subscribers",
    "Transaction",
    "codec",
    "commands",
    "events",
    "http",
    "no_such_room",
    "operation",
    "socketio",
    "websocket",
]
