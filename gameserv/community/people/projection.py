"""What an entry means for people: their seats, their turns and their match records."""

from collections.abc import Iterator
from typing import Any

from gameserv.community.people.tables import matches, seats
from gameserv.community.people.tables.matches import Participant
from gameserv.engine.contract.result import Reason, Standing
from gameserv.engine.room import events
from gameserv.engine.room.roster import Leaver
from gameserv.engine.room.sides import has_sides
from gameserv.engine.room.state import PLAYING, Change
from gameserv.engine.room.turns import awaited
from gameserv.rooms.live.room import Room
from gameserv.store.sql import Statement


def statements(room: Room, change: Change) -> Iterator[Statement]:
    if change.after.meta is not change.before.meta:
        for event in change.events:
            yield from _after_event(room, event, change)
    if not change.streamed:
        now = awaited(room.rules.game, change.after)
        if now != awaited(room.rules.game, change.before):
            yield seats.set_awaited(room.id, now)


def _after_event(room: Room, event: Any, change: Change) -> Iterator[Statement]:
    match event:
        case events.PlayerJoined(player) if player.person:
            yield seats.add(room.id, player.id, player.person, player.name)
        case events.PlayerRenamed(player, name):
            yield seats.rename(room.id, player, name)
        case events.PlayerLeft(player):
            yield seats.vacate(room.id, player)
        case events.MatchEnded():
            participants = [_participant(each, change) for each in event.standings]
            if any(each.person for each in participants):
                game, rated = room.rules.name, _is_rated(room, event, change)
                yield from matches.add(
                    room.id, change.seq, game, event.reason, rated, participants
                )


def _is_rated(room: Room, ended: events.MatchEnded, change: Change) -> bool:
    meta = change.before.meta
    if not meta.rated or ended.reason is Reason.ABORTED:
        return False
    # A table that wins or loses together says nothing about who is better.
    return len({each.rank for each in ended.standings}) > 1 or (
        meta.status is PLAYING and has_sides(room.rules, meta, change.before.state)
    )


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
