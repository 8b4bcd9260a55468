"""What players send each other outside the journal: chat, and signals."""

from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from gameserv.engine.encoding import codec
from gameserv.engine.room.roster import Player
from gameserv.store.base import Store
from gameserv.store.keyvalue import KeyValueStore

KEPT_MESSAGES = 100

Audience = tuple[int, ...] | None
"""The players who may see a message. None means everybody, spectators too."""


@frozen
class ChatMessage:
    """These field names are stored."""

    id: int
    player: int
    name: str
    text: str
    audience: Audience = None
    channel: str | None = None

    def is_for(self, player: int | None) -> bool:
        return self.audience is None or player in self.audience


@frozen
class Signal:
    """A message that is not stored, such as a stroke of a drawing."""

    player: int
    body: Any
    audience: Audience = None

    def is_for(self, player: int | None) -> bool:
        return self.audience is None or player in self.audience


class ChatBatch:
    """One room's new lines. The next commit numbers and stores them."""

    def __init__(self, room: str) -> None:
        self._room = room
        self.messages: list[ChatMessage] = []

    def add(
        self, speaker: Player, text: str, audience: Audience, channel: str | None
    ) -> int:
        """Returns the line's place in `messages`."""
        self.messages.append(
            ChatMessage(0, speaker.id, speaker.name, text, audience, channel)
        )
        return len(self.messages) - 1

    def __call__(self, store: Store) -> None:
        stored = read(self._room, store)
        first = stored[-1].id + 1 if stored else 1
        self.messages = [evolve(m, id=id) for id, m in enumerate(self.messages, first)]
        write(store, self._room, stored + self.messages)


def read(room: str, store: Store) -> list[ChatMessage]:
    stored = KeyValueStore.of_server(store).get(f"chat/{room}") or b"[]"
    return [codec.structure(each, ChatMessage) for each in codec.parse(stored)]


def rewrite(store: Store, room: str, change: Callable[[bytes], bytes]) -> None:
    values = KeyValueStore.of_server(store)
    if stored := values.get(f"chat/{room}"):
        values.put(f"chat/{room}", change(stored), room)


def write(store: Store, room: str, messages: list[ChatMessage]) -> None:
    kept = codec.encode(messages[-KEPT_MESSAGES:])
    KeyValueStore.of_server(store).put(f"chat/{room}", kept, room)
