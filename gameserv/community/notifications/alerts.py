"""Alerts: Web Push messages to the devices of a person who is not there."""

from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import urlsplit

from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.routing import route
from gameserv.community.feature import Feature
from gameserv.community.notifications import messages as m
from gameserv.community.notifications import subscriptions
from gameserv.community.notifications.occasions import Occasions
from gameserv.community.notifications.sending import CHANNEL
from gameserv.community.notifications.subscriptions import Subscription
from gameserv.community.notifications.web_push import WebPush
from gameserv.community.outbox import Message, Outbox
from gameserv.community.people.messages import DeviceInfo
from gameserv.engine.errors import Refusal
from gameserv.engine.room.state import Change
from gameserv.net import http
from gameserv.net.http.outgoing import ForbiddenAddress, Posts, Undelivered
from gameserv.ops.settings import Settings
from gameserv.rooms.live.room import Room
from gameserv.store.access import StoreAccess
from gameserv.store.sql import Statement

_MOST_AT_ONCE = 256
"""Anybody can name a push service that never answers, and waiting costs little."""
_GONE = 404, 410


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
        self._outbox = outbox
        self._poster = poster
        self._push = WebPush(db, settings)
        self._occasions = Occasions()
        outbox.consumers[CHANNEL] = self._send
        outbox.most_at_once[CHANNEL] = _MOST_AT_ONCE
        gets_alerts = Annotated[bool, "Whether it gets turn alerts"]
        api.extend(DeviceInfo, "push", gets_alerts, self._are_subscribed)

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        if not change.after.meta.personal or change.streamed:
            return ()
        return list(self._occasions.of(room, change))

    async def export(self, person: str) -> dict[str, Any]:
        held = await self._db.read(lambda it: subscriptions.of_person(it, person))
        return {"push_endpoints": [each.endpoint for each in held.values()]}

    @route("GET", "/me/push", Caller.PERSON)
    async def push_key(self, call: Call) -> m.PushKey:
        """The key to subscribe with."""
        held = await self._db.read(lambda it: subscriptions.of_person(it, call.me.id))
        return m.PushKey(await self._push.public_key(), call.me.device in held)

    @route("POST", "/me/push", Caller.PERSON, status=201)
    async def subscribe(self, call: Call, body: m.PushSubscription) -> Done:
        """Send turn alerts to this device."""
        read = self._read(call, body)
        await self._db.run(lambda store: subscriptions.put(store, call.me.device, read))
        return Done()

    @route("DELETE", "/me/push", Caller.ANY_PERSON)
    async def unsubscribe(self, call: Call) -> Done:
        """Stop this device's alerts."""
        await self._db.execute(subscriptions.delete(call.me.device))
        return Done()

    @route("POST", "/push/replacements", Caller.STRANGER, status=201, refusals=[404])
    async def replace_subscription(self, call: Call, body: m.PushReplacement) -> Done:
        """For a service worker, which has no person's key but knows the old secret."""
        old, new = self._read(call, body.old), self._read(call, body.new)
        device = await self._db.read(lambda store: subscriptions.device_of(store, old))
        if device is None:
            raise Refusal("not_found", "There is no such subscription.")
        await self._db.run(lambda store: subscriptions.put(store, device, new))
        return Done()

    def _read(self, call: Call, body: m.PushSubscription) -> Subscription:
        # A browser says where the page is, even through a proxy that hides it.
        page = http.header(call.request, b"origin") or http.root_of(call.request)
        keys = body.keys
        return self._push.read_subscription(body.endpoint, keys.p256dh, keys.auth, page)

    async def _are_subscribed(self, devices: Sequence[DeviceInfo]) -> list[bool]:
        ids = [each.id for each in devices]
        found = await self._db.read(lambda store: subscriptions.subscribed(store, ids))
        return [id in found for id in ids]

    async def _send(self, message: Message) -> list[Statement]:
        to = await self._db.read(lambda it: subscriptions.of_message(it, message))
        if to is None:
            return [message.done()]
        headers, body = await self._push.request_for(message, to)
        service = urlsplit(to.endpoint).hostname
        try:
            answer = await self._poster.post(
                to.endpoint, headers, body, self._push.allows
            )
        except Undelivered as error:
            self._outbox.note_failure(CHANNEL, f"{service}: {error}")
            final = isinstance(error, ForbiddenAddress)
            return [message.done() if final else message.retry()]
        if answer.status in _GONE:
            return [message.done(), subscriptions.delete_endpoint(to.endpoint)]
        if answer.is_success:
            self._outbox.note_success(CHANNEL)
        else:
            self._outbox.note_failure(CHANNEL, f"{service} answered {answer.status}")
        again = answer.status in (408, 429) or answer.status >= 500
        return [message.retry(answer.retry_after) if again else message.done()]
