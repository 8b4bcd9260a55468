"""What an entry means for people and webhooks. It is stored in the same transaction."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from gameserv.engine.contract.result import MatchResult, Reason, Standing
from gameserv.engine.encoding import codec
from gameserv.engine.room import events
from gameserv.engine.room.fold import awaits
from gameserv.engine.room.roster import SMALL_ROOM, Leaver, Player
from gameserv.engine.room.sides import has_sides
from gameserv.engine.room.state import PLAYING, Change, RoomState
from gameserv.rooms.live.room import Room
from gameserv.store import matches, outbox, seats
from gameserv.store.matches import Participant
from gameserv.store.sql import Statement

_WEBHOOK_SECONDS = 3 * 86400
_SHORTEST_PUSH_SECONDS, _LONGEST_PUSH_SECONDS = 60, 14 * 86400


class PersonRows:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._webhooks = bool(room.server_settings.webhooks.url)
        self._last: tuple[RoomState | None, frozenset[int]] = None, frozenset()

    def statements(self, change: Change) -> list[Statement]:
        found: list[Statement] = []
        if change.after.meta is not change.before.meta:
            for event in change.events:
                found += self._after_event(event, change)
        if not change.streamed:
            found += self._after_turn(change)
        return found

    def _after_event(self, event: Any, change: Change) -> Iterator[Statement]:
        id, personal = self._room.id, change.after.meta.personal
        match event:
            case events.PlayerJoined(player) if player.person:
                yield seats.add(id, player.id, player.person, player.name)
            case events.PlayerRenamed(player, name) if personal:
                yield seats.rename(id, player, name)
            case events.PlayerLeft(player) if personal:
                yield seats.vacate(id, player)
            case events.MatchEnded(winners, forfeit, Reason() as reason, standings):
                yield from self._record(reason, standings, change)
                result = MatchResult(winners, forfeit, reason, standings)
                yield from self._webhook("match.ended", change, result=result)

    def _record(
        self, reason: Reason, standings: tuple[Standing, ...], change: Change
    ) -> list[Statement]:
        room, before = self._room, change.before
        participants = [_participant(each, change) for each in standings]
        if not any(each.person for each in participants):
            return []
        rated = (
            before.meta.rated
            and reason is not Reason.ABORTED
            # A table that wins or loses together says nothing about who is better.
            and (
                len({each.rank for each in standings}) > 1
                or (
                    before.meta.status is PLAYING
                    and has_sides(room.rules, before.meta, before.state)
                )
            )
        )
        game = room.rules.name
        return matches.add(room.id, change.seq, game, reason, rated, participants)

    def _after_turn(self, change: Change) -> Iterator[Statement]:
        room, meta = self._room, change.after.meta
        earlier, awaited = self._awaited(change.before), self._awaited(change.after)
        began = awaited - earlier if meta.match == change.before.meta.match else awaited
        if began:
            players = [_described(meta.players[each]) for each in sorted(began)]
            yield from self._webhook("turn.began", change, players=players)
        if not meta.personal:
            return
        present = list(filter(room.presence.connected, earlier | awaited))
        if awaited != earlier or meta.away != change.before.meta.away:
            yield seats.set_awaited(room.id, awaited, present)
        gone = awaited & (meta.away - change.before.meta.away)
        for number in (began | gone).difference(present):
            player = meta.players[number]
            # Whoever joins in this entry is not yet counted as present.
            if (
                player.person
                and player.bot is None
                and number in change.before.meta.players
            ):
                yield from self._push(number, change.after)

    def _awaited(self, room_state: RoomState) -> frozenset[int]:
        if self._last[0] is not room_state:
            meta, game = room_state.meta, self._room.rules.game
            counted = meta.status is PLAYING and meta.players.count <= SMALL_ROOM
            players = meta.players.seats() if counted else ()
            awaited = frozenset(p for p in players if awaits(game, room_state.state, p))
            self._last = room_state, awaited
        return self._last[1]

    def _push(self, player: int, after: RoomState) -> list[Statement]:
        room, life = self._room, float(_LONGEST_PUSH_SECONDS)
        if after.due is not None:
            life = min(max(after.due - after.at, _SHORTEST_PUSH_SECONDS), life)
        body = {"room": room.id, "game": room.rules.name, "title": room.rules.title}
        return outbox.add_push(
            room.id, player, codec.encode({"type": "turn.began", **body}), life
        )

    def _webhook(
        self, kind: str, change: Change, **data: object
    ) -> Iterator[Statement]:
        if self._webhooks:
            room = self._room
            body = {
                "type": kind,
                "timestamp": datetime.now(UTC).isoformat(),
                "data": {
                    "room": room.id,
                    "game": room.rules.name,
                    "seq": change.seq,
                    **data,
                },
            }
            yield outbox.add_webhook(room.id, codec.encode(body), _WEBHOOK_SECONDS)


def _described(player: Player) -> dict[str, object]:
    return {"player": player.id, "name": player.name, "person": player.person or None}


def _participant(standing: Standing, change: Change) -> Participant:
    """The entry may have begun the next match, which forgets who has left."""
    leavers: list[Leaver | None] = [*change.before.meta.left]
    leavers += [e.leaver for e in change.events if isinstance(e, events.PlayerLeft)]
    for leaver in leavers:
        if leaver and leaver.player == standing.player:
            person = leaver.person or None
            return Participant(
                standing, person, "removed" if leaver.removed else "left"
            )
    seated = change.after.meta.players.get(standing.player)
    return Participant(standing, (seated and seated.person) or None)
