"""Events for the operator's own program, signed as Standard Webhooks."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from standardwebhooks import Webhook

from gameserv.community import outbox
from gameserv.community.feature import Feature
from gameserv.community.outbox import Message, Outbox
from gameserv.community.people.tables import seats
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.erasure import anonymise
from gameserv.engine.room.events import MatchEnded
from gameserv.engine.room.state import Change
from gameserv.engine.room.turns import newly_awaited
from gameserv.net.http.outgoing import Posts, Undelivered
from gameserv.ops import settings
from gameserv.rooms.live.room import Room
from gameserv.store.access import StoreAccess
from gameserv.store.sql import Sql, Statement, sql

CHANNEL = "webhook"
_LIFE_SECONDS = 3 * 86400


class Webhooks(Feature):
    def __init__(
        self, db: StoreAccess, outbox: Outbox, poster: Posts, to: settings.Webhooks
    ) -> None:
        self._db = db
        self._outbox = outbox
        self._poster = poster
        self._to = to
        if to.url:
            outbox.consumers[CHANNEL] = self._send

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        return list(_messages(room, change)) if self._to.url else ()

    async def forget(self, person: str) -> None:
        await self._db.run(lambda store: _anonymise_unsent(store, person))

    async def _send(self, message: Message) -> list[Statement]:
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(self._to.secret).sign(
                message.id, now, message.body.decode()
            ),
        }
        try:
            # The operator chose this address, so it may be a private one.
            answer = await self._poster.post(
                self._to.url, headers, message.body, lambda address: True
            )
        except Undelivered as error:
            self._outbox.note_failure(CHANNEL, f"webhooks.url: {error}")
            return [message.retry()]
        if answer.is_success:
            self._outbox.note_success(CHANNEL)
        else:
            self._outbox.note_failure(CHANNEL, f"webhooks.url answered {answer.status}")
        final = answer.is_success or answer.status == 410
        return [message.done() if final else message.retry(answer.retry_after)]


def _messages(room: Room, change: Change) -> Iterator[Statement]:
    def message(kind: str, **data: object) -> Statement:
        body = {
            "type": kind,
            "timestamp": datetime.now(UTC).isoformat(),
            "data": {"room": room.id, "game": room.rules.name, "seq": change.seq}
            | data,
        }
        return outbox.add(CHANNEL, room.id, codec.encode(body), _LIFE_SECONDS)

    for each in change.events:
        if isinstance(each, MatchEnded):
            yield message("match.ended", result=each.result)
    if began := newly_awaited(room.rules.game, change):
        players = (change.after.meta.players[each] for each in sorted(began))
        named = [
            {"player": each.id, "name": each.name, "person": each.person or None}
            for each in players
        ]
        yield message("turn.began", players=named)


def _anonymise_unsent(store: Sql, person: str) -> None:
    query = "SELECT id, body FROM outbox WHERE channel = ? AND room = ? ORDER BY id"
    for room, players in seats.players_by_room(store, person).items():
        changed = []
        for id, body in store.select(query, CHANNEL, room):
            data = (message := codec.parse(body))["data"]
            if anonymise(data.get("players") or data["result"]["standings"], players):
                update = "UPDATE outbox SET body = ? WHERE id = ?"
                changed.append(sql(update, codec.encode(message), id))
        if changed:
            store.execute(*changed)
