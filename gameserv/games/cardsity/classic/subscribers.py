"""The classic connections in one lobby, and what they remember between them."""

from typing import Protocol

from gameserv import Refusal
from gameserv.classic import (
    Change,
    ChatMessage,
    Player,
    Room,
    RoomMeta,
    Status,
    Subscribers,
    codec,
    events,
)
from gameserv.classic.websocket import frame
from gameserv.games.cardsity.classic.packets import Packet, Translator, identity_of

UNKNOWN_PASSWORD = "_unknown_"
"""Stands for one that a native host set, of which only the hash is known."""


class Member(Protocol):
    def send_frames(self, frames: bytes) -> None: ...

    def dismiss(self, why: Refusal) -> None: ...

    def leave_lobby(self) -> None: ...


class CardsitySubscribers(Subscribers[Member]):
    """It lasts as long as one of them is there, and the clear password with it."""

    number: int
    """The lobby's id in the protocol."""

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self._password_hash = self._password = ""
        self._deck_names: dict[int, str] = {}
        self._owners: dict[int, Packet] = {}
        self._cached: tuple[RoomMeta, Translator] | None = None

    @property
    def password(self) -> str:
        stored = self.room.committed.meta.password_hash
        if not stored:
            return ""
        return self._password if stored == self._password_hash else UNKNOWN_PASSWORD

    def learn_password(self, password: str, password_hash: str) -> None:
        self._password, self._password_hash = password, password_hash
        self._cached = None

    def lobby_status(self) -> Packet:
        room_state = self.room.committed
        return self._translator().lobby_status(room_state.meta, room_state.state)

    def changed(self, change: Change) -> None:
        # A newcomer has the status in its reply, and a leaver is only told why.
        joined, left = set(), set()
        for event in change.events:
            if isinstance(event, events.PlayerJoined):
                joined.add(event.player.id)
            elif isinstance(event, events.PlayerLeft):
                left.add(event.player)
        skipped = joined | left
        everybody = [each for each, id in self.players.items() if id not in skipped]
        for only, packet in self._translator().pushes(change):
            to = everybody if only is None else self.of_player(only)
            self.broadcast(push(packet), to)
        for player in left:
            for member in self.of_player(player):
                member.leave_lobby()

    def said(self, message: ChatMessage) -> None:
        player = self.room.committed.meta.players[message.player]
        line = {"sender": self._connection(player), "message": message.text}
        self.broadcast(push(line), self.audience_of(message))

    def _translator(self) -> Translator:
        meta = self.room.committed.meta
        playing = meta.status is Status.PLAYING
        if playing and self._cached and self._cached[0] is meta:
            return self._cached[1]
        for supply in self.room.supplies.values():
            self._deck_names |= supply.deck_names
        self._deck_names = {
            id: name
            for id, name in self._deck_names.items()
            if id in meta.options.decks
        }
        owners = self._owners | {p.id: self._connection(p) for p in meta.players}
        self._owners = owners if playing else {}
        translator = Translator(self.number, self.password, self._deck_names, owners)
        self._cached = meta, translator
        return translator

    def _connection(self, player: Player) -> Packet:
        return identity_of(player, self.number).connection(self.number)


def push(packet: Packet) -> bytes:
    return frame(codec.encode({"success": True, **packet}))
