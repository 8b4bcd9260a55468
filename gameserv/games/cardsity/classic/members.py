"""The classic connections in one lobby, and what they remember between them."""

from typing import Protocol

from gameserv.classic import codec
from gameserv import Refusal
from gameserv.classic import events
from gameserv.classic import Player
from gameserv.classic import Change, RoomMeta, Status
from gameserv.games.cardsity.classic.packets import Packet, Wording, identity_of
from gameserv.net.websocket.protocol import frame
from gameserv.rooms.chat import ChatMessage
from gameserv.rooms.room import Listener, Room

UNKNOWN_PASSWORD = "_unknown_"
"""Stands for one that a native host set, which only its hash has outlived."""


class Member(Protocol):
    def send_frames(self, frames: bytes) -> None: ...

    def unseated(self) -> None:
        """He has left the lobby, or was kicked."""


class Members(Listener):
    """It lasts as long as one of them is there, and the clear password with it."""

    def __init__(self, room: Room, number: int, lobbies: dict[Room, "Members"]) -> None:
        self.room = room
        self.number = number
        self._lobbies = lobbies
        self._seated: dict[int, Member] = {}
        self._password_hash = self._password = ""
        self._deck_names: dict[int, str] = {}
        self._owners: dict[int, Packet] = {}
        self._worded: tuple[RoomMeta, Wording] | None = None

    @property
    def password(self) -> str:
        stored = self.room.committed.meta.password_hash
        if not stored:
            return ""
        return self._password if stored == self._password_hash else UNKNOWN_PASSWORD

    def learn_password(self, password: str, password_hash: str) -> None:
        self._password, self._password_hash = password, password_hash
        self._worded = None

    def add(self, player: int, member: Member) -> None:
        self._seated[player] = member
        self._lobbies[self.room] = self
        self.room.listen(self)

    def remove(self, player: int) -> None:
        self._seated.pop(player).unseated()
        if not self._seated:
            del self._lobbies[self.room]
            self.room.unlisten(self)

    def lobby_status(self) -> Packet:
        room_state = self.room.committed
        return self._wording().lobby_status(room_state.meta, room_state.state)

    def changed(self, change: Change) -> None:
        # A newcomer's reply has told him, and a leaver hears nothing but why.
        quiet, gone = set(), set()
        for event in change.events:
            if isinstance(event, events.PlayerJoined):
                quiet.add(event.player.id)
            elif isinstance(event, events.PlayerLeft):
                gone.add(event.player)
        seated = self._seated
        everybody = [seated[player] for player in seated.keys() - quiet - gone]
        for only, packet in self._wording().pushes(change):
            data = _framed(packet)
            if only is None:
                for member in everybody:
                    member.send_frames(data)
            elif only in seated:
                seated[only].send_frames(data)
        for player in gone & self._seated.keys():
            self.remove(player)

    def closed(self, why: Refusal) -> None:
        for player, member in list(self._seated.items()):
            member.send_frames(_framed({"kickReason": why.message}))
            self.remove(player)

    def said(self, message: ChatMessage) -> None:
        player = self.room.committed.meta.players[message.player]
        data = _framed({"sender": self._connection(player), "message": message.text})
        for member in list(self._seated.values()):
            member.send_frames(data)

    def _wording(self) -> Wording:
        lobby = self.room.committed.meta
        playing = lobby.status is Status.PLAYING
        if playing and self._worded and self._worded[0] is lobby:
            return self._worded[1]
        for supply in self.room.supplies.values():
            self._deck_names |= supply.deck_names
        self._deck_names = {
            id: name
            for id, name in self._deck_names.items()
            if id in lobby.options.decks
        }
        owners = self._owners | {p.id: self._connection(p) for p in lobby.players}
        self._owners = owners if playing else {}
        wording = Wording(self.number, self.password, self._deck_names, owners)
        self._worded = lobby, wording
        return wording

    def _connection(self, player: Player) -> Packet:
        return identity_of(player, self.number).connection(self.number)


def _framed(packet: Packet) -> bytes:
    return frame(codec.encode({"success": True, **packet}))
