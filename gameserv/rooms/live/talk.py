"""Chat and signals from every wire: their limits and audiences."""

from functools import partial
from typing import Any

from gameserv.engine.contract.game import Chat
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal, unavailable
from gameserv.engine.room.audiences import audience_of
from gameserv.net.limits import RateLimiters
from gameserv.rooms.live import chat
from gameserv.rooms.live.chat import Audience, ChatMessage, Signal
from gameserv.rooms.live.room import Listener, Room
from gameserv.rooms.registry import Rooms


class Talk:
    def __init__(self, rooms: Rooms) -> None:
        limits = rooms.settings.limits
        lines, signals = limits.chat_per_minute, limits.signals_per_second
        if not limits.messages_per_second:
            lines = signals = 0
        self._rooms = rooms
        self._lines = RateLimiters(rooms.clock, "chat messages", lines, 60)
        self._signals = RateLimiters(rooms.clock, "signals", signals)

    def say(
        self, room: Room, player: int, text: str, channel: str | None = None
    ) -> None:
        if (speaker := room.committed.meta.players.get(player)) and speaker.muted:
            raise Refusal("muted", "The host has muted you.")
        audience = _audience(room, player, Chat(text, channel))
        self._lines.charge((room.id, player))
        room.say(player, text, audience, channel)

    async def say_and_wait(
        self, room: Room, player: int, text: str, channel: str | None
    ) -> ChatMessage:
        """The line, once it is stored."""
        room.listen(echo := _Echo(player, text))
        try:
            self.say(room, player, text, channel)
            await self._rooms.get(room.id)  # a round trip, if another node leads it
            await room.settled()
        finally:
            room.unlisten(echo)
        if echo.message is None:
            raise unavailable()
        return echo.message

    async def read(self, room: Room, player: int | None) -> list[ChatMessage]:
        meta = room.committed.meta
        # Profiles lead to such rooms, so a spectator may be nobody's guest.
        on_profiles = meta.terms.is_contest or self._rooms.settings.site.invitation
        if player is None and on_profiles and not meta.password_hash:
            return []
        stored = await self._rooms.db.read(partial(chat.read, room=room.id))
        return [each for each in stored if each.is_for(player)]

    def signal(self, room: Room, player: int, raw: object) -> None:
        self._signals.charge((room.id, player))
        message = room.rules.signals.structure(raw, "signal")
        audience = _audience(room, player, message)
        room.signal(Signal(player, codec.tagged(message), audience))


def _audience(room: Room, player: int, message: Any) -> Audience:
    with room.calling_game():
        return audience_of(room.rules, room.committed, player, message)


class _Echo(Listener):
    def __init__(self, player: int, text: str) -> None:
        self._sent = player, text
        self.message: ChatMessage | None = None

    def said(self, message: ChatMessage) -> None:
        if (message.player, message.text) == self._sent:
            self.message = message
