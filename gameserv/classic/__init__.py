"""The kit for a wire that lets another server's clients connect unchanged.

docs/authors/classic-wires.md shows how to use it.
"""

from gameserv.bots.jobs import JobFailed
from gameserv.classic import codec, http, socketio, websocket
from gameserv.classic.rooms import GameRooms
from gameserv.classic.seat import Seat
from gameserv.classic.wire import ClassicWire
from gameserv.engine import commands, events
from gameserv.engine.fold import Fold
from gameserv.engine.listing import Listing
from gameserv.engine.operations import Operation, operation
from gameserv.engine.roster import Hold, Player
from gameserv.engine.state import Change, RoomMeta, RoomState, Status
from gameserv.engine.transaction import Transaction
from gameserv.net.limits import RateLimiter, RateLimiters
from gameserv.rooms.archive import no_such_room
from gameserv.rooms.chat import ChatMessage
from gameserv.rooms.room import Room
from gameserv.rooms.subscribers import Subscribers
from gameserv.store.keyvalue import KeyValueStore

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
