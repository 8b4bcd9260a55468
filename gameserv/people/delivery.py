"""Sends what is in the outbox, and tries again later if that fails."""

import random
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Protocol

from standardwebhooks import Webhook
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from gameserv.engine.errors import Refusal
from gameserv.net.http import outgoing
from gameserv.net.http.outgoing import Address, ForbiddenAddress, Undelivered
from gameserv.ops.settings import Webhooks
from gameserv.people.web_push import WebPush
from gameserv.store import outbox, subscriptions
from gameserv.store.base import StoreAccess
from gameserv.store.outbox import PUSH, WEBHOOK, Message
from gameserv.store.sql import Statement

_RETRY_SECONDS = 2, 5, 15, 60, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600
_MOST_AT_ONCE = 32
_CLAIM_SECONDS = outgoing.SECONDS + 5
_GONE = 404, 410

_log = Logger()


class Poster(Protocol):
    async def post(
        self,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        allowed: Callable[[Address], bool],
    ) -> int: ...


class Delivery:
    """Each channel has its own share, so a slow receiver of one delays no other."""

    def __init__(
        self, db: StoreAccess, poster: Poster, push: WebPush, webhooks: Webhooks
    ) -> None:
        self._db = db
        self._poster = poster
        self._push = push
        self._webhooks = webhooks
        self._sending: Counter[str] = Counter()
        self._claiming: set[str] = set()
        self._webhooks_fail = False

    async def send_due(self) -> None:
        await self._start(PUSH)
        if self._webhooks.url:
            await self._start(WEBHOOK)

    async def delete_expired(self) -> None:
        while await self._db.with_store(partial(outbox.delete_expired, limit=200)):
            pass

    async def _start(self, channel: str) -> None:
        free = _MOST_AT_ONCE - self._sending[channel]
        if channel in self._claiming or free < _MOST_AT_ONCE / 2:
            return
        self._claiming.add(channel)
        try:
            claimed = await self._db.with_store(
                lambda store: outbox.claim(store, channel, free, _CLAIM_SECONDS)
            )
        finally:
            self._claiming.remove(channel)
        self._sending[channel] += len(claimed)
        for message in claimed:
            Deferred.fromCoroutine(self._send(channel, message))

    async def _send(self, channel: str, message: Message) -> None:
        # After any failure here the claim runs out, and the message is due again.
        with _log.failuresHandled("A notification failed"), suppress(Refusal):
            try:
                send = self._send_push if channel == PUSH else self._send_webhook
                outcome = await send(message)
                await self._db.with_store(lambda store: store.execute(*outcome))
            finally:
                self._sending[channel] -= 1
            await self._start(channel)

    async def _send_push(self, message: Message) -> list[Statement]:
        done, to = outbox.delete(message.id), message.subscription
        if to is None:
            return [done]
        headers, body = await self._push.request_for(message, to)
        try:
            status = await self._poster.post(
                to.endpoint, headers, body, self._push.allows
            )
        except ForbiddenAddress:
            return [done]
        except Undelivered:
            return [_retry(message)]
        if status in _GONE:
            return [done, subscriptions.delete_endpoint(to.endpoint)]
        return [_retry(message) if status in (408, 429) or status >= 500 else done]

    async def _send_webhook(self, message: Message) -> list[Statement]:
        now, settings = datetime.now(UTC), self._webhooks
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(settings.secret).sign(
                message.id, now, message.body.decode()
            ),
        }
        try:
            # The operator chose this address, so it may be a private one.
            status = await self._poster.post(
                settings.url, headers, message.body, lambda address: True
            )
            failure = "" if 200 <= status < 300 else f"it answered {status}"
        except Undelivered as error:
            failure = str(error)
        if failure and not self._webhooks_fail:
            _log.warn("webhooks.url fails, and will be retried: {why}", why=failure)
        self._webhooks_fail = bool(failure)
        return [_retry(message) if failure else outbox.delete(message.id)]


def _retry(message: Message) -> Statement:
    seconds = _RETRY_SECONDS[min(message.attempts, len(_RETRY_SECONDS)) - 1]
    return outbox.retry(message.id, seconds * random.uniform(0.8, 1))
