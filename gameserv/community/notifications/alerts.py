"""Turn alerts: a Web Push message to the devices of a person who is not there."""

from collections.abc import Sequence
from secrets import token_hex
from typing import Annotated, Any
from weakref import WeakKeyDictionary

from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.routing import route
from gameserv.community.feature import Feature
from gameserv.community.notifications import messages as m
from gameserv.community.notifications import subscriptions
from gameserv.community.notifications.web_push import WebPush
from gameserv.community.outbox import Message, Outbox
from gameserv.community.people.messages import DeviceInfo
from gameserv.engine.encoding import codec
from gameserv.engine.room.state import Change, RoomState
from gameserv.engine.room.turns import awaited, newly_awaited
from gameserv.net.http.outgoing import ForbiddenAddress, Posts, Undelivered
from gameserv.ops.settings import Settings
from gameserv.rooms.live.room import Room
from gameserv.store.access import StoreAccess
from gameserv.store.sql import NOW, Statement, sql

CHANNEL = "push"
QUIET_SECONDS = 3600
"""A player who ignores an alert gets no other from that room for so long."""
_SHORTEST_LIFE, _LONGEST_LIFE = 60, 14 * 86400
_GONE = 404, 410
_SEAT = "room = ? AND player = ?"
_NOT_ALERTED = f"{_SEAT} AND coalesce(alerted, 0) + ? < ?"


class Alerts(Feature):
    def __init__(
        self,
        api: Api,
        db: StoreAccess,
        outbox: Outbox,
        poster: Posts,
        settings: Settings,
    ) -> None:
        self._db = db
        self._poster = poster
        self._push = WebPush(db, settings)
        self._unalerted: WeakKeyDictionary[Room, set[int]] = WeakKeyDictionary()
        """The seats that are known to have no alert, so that a move stores nothing."""
        outbox.consumers[CHANNEL] = self._send
        gets_alerts = Annotated[bool, "Whether it gets turn alerts"]
        api.extend(DeviceInfo, "push", gets_alerts, self._are_subscribed)

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        before, meta = change.before.meta, change.after.meta
        if not meta.personal or change.streamed:
            return ()
        game, found = room.rules.game, []
        unalerted = self._unalerted.setdefault(room, set())
        now = awaited(game, change.after)
        for player in (now | awaited(game, change.before)) - unalerted:
            if room.presence.connected(player):  # so they have seen their last alert
                unalerted.add(player)
                found.append(
                    sql(
                        f"UPDATE seats SET alerted = NULL WHERE {_SEAT}",
                        room.id,
                        player,
                    )
                )
        for player in newly_awaited(game, change) | (now & (meta.away - before.away)):
            seated = meta.players[player]
            # Whoever joins in this entry is not yet counted as present.
            here = room.presence.connected(player) or player not in before.players
            if seated.person and seated.bot is None and not here:
                unalerted.discard(player)
                found += _alert(room, player, change.after)
        return found

    async def export(self, person: str) -> dict[str, Any]:
        held = await self._db.read(lambda it: subscriptions.of_person(it, person))
        return {"push_endpoints": [each.endpoint for each in held.values()]}

    @route("GET", "/me/push", Caller.PERSON)
    async def push_key(self, call: Call) -> m.PushKey:
        """The key to subscribe with."""
        return m.PushKey(await self._push.public_key())

    @route("POST", "/me/push", Caller.PERSON, status=201)
    async def subscribe(self, call: Call, body: m.PushSubscription) -> Done:
        """Send turn alerts to this device."""
        keys = body.keys
        read = self._push.read_subscription(body.endpoint, keys.p256dh, keys.auth)
        await self._db.run(lambda store: subscriptions.put(store, call.me.device, read))
        return Done()

    @route("DELETE", "/me/push", Caller.ANY_PERSON)
    async def unsubscribe(self, call: Call) -> Done:
        """Stop this device's alerts."""
        await self._db.execute(subscriptions.delete(call.me.device))
        return Done()

    async def _are_subscribed(self, devices: Sequence[DeviceInfo]) -> list[bool]:
        ids = [each.id for each in devices]
        found = await self._db.read(lambda store: subscriptions.subscribed(store, ids))
        return [id in found for id in ids]

    async def _send(self, message: Message) -> list[Statement]:
        to = await self._db.read(lambda it: subscriptions.of_awaited(it, message))
        if to is None:
            return [message.done()]
        headers, body = await self._push.request_for(message, to)
        try:
            status = await self._poster.post(
                to.endpoint, headers, body, self._push.allows
            )
        except ForbiddenAddress:
            return [message.done()]
        except Undelivered:
            return [message.retry()]
        if status in _GONE:
            return [message.done(), subscriptions.delete_endpoint(to.endpoint)]
        again = status in (408, 429) or status >= 500
        return [message.retry() if again else message.done()]


def _alert(room: Room, player: int, after: RoomState) -> list[Statement]:
    """A message for each subscribed device of the seat's person."""
    life = float(_LONGEST_LIFE)
    if after.due is not None:
        life = min(max(after.due - after.at, _SHORTEST_LIFE), life)
    about = {"room": room.id, "game": room.rules.name, "title": room.rules.title}
    body = codec.encode({"type": "turn.began", **about})
    seat = room.id, player, QUIET_SECONDS, NOW
    return [
        sql(
            "INSERT INTO outbox SELECT ? || d.id, ?, room, player, d.id, ?, "
            "?, ? + ?, ?, 0 FROM seats JOIN devices d ON d.person = seats.person "
            f"JOIN subscriptions s ON s.device = d.id WHERE {_NOT_ALERTED}",
            *(token_hex(8), CHANNEL, body, NOW, NOW, life, NOW, *seat),
        ),
        sql(f"UPDATE seats SET alerted = ? WHERE {_NOT_ALERTED}", NOW, *seat),
    ]
