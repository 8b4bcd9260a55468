"""What the rooms of one server share."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Protocol

from attrs import Factory, frozen
from twisted.internet.interfaces import IReactorTime

from gameserv.engine.room.state import Change
from gameserv.rooms.live.clock import RoomClock, Scheduler
from gameserv.rooms.live.room import Room
from gameserv.rooms.upkeep.space import Space
from gameserv.store.journal import Journal
from gameserv.store.sql import Statement

Projection = Callable[[Room, Change], Iterable[Statement]]
"""What a change means for tables outside the journal. They share its commit."""


class RoomBots(Protocol):
    """Plays the seats that a room's roster gives to bots."""

    def follow(self, change: Change) -> None:
        """An entry is committed."""

    def stir(self) -> None:
        """The room was loaded, or somebody has come to it or left it."""

    def stop(self) -> None: ...


class NoBots:
    """For a command that opens a store's rooms without serving them."""

    def __init__(self, room: Room) -> None:
        pass

    def follow(self, change: Change) -> None:
        pass

    def stir(self) -> None:
        pass

    def stop(self) -> None:
        pass


@frozen
class Services:
    clock: IReactorTime
    time: RoomClock
    scheduler: Scheduler
    journal: Journal
    random: Random
    space: Space
    bots: Callable[[Room], RoomBots]
    quarantine: Callable[[Room], None]
    """Takes a room whose game does not return out of service."""
    projections: list[Projection] = Factory(list)
    unsaved: set[Room] = Factory(set)
    """The rooms that have had an entry, for `Checkpoints`."""
