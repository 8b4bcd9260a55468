"""What an entry means for people: their seats, their turns and their match records."""

from collections.abc import Iterator
from typing import Any

from gameserv.community.people.tables import invitations, matches, seats
from gameserv.community.people.tables.matches import Participant
from gameserv.engine.room import events
from gameserv.engine.room.state import Change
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
            if change.after.meta.terms.seats:
                yield invitations.close(room.id, player.person)
        case events.PlayerRenamed(player, name):
            yield seats.rename(room.id, player, name)
        case events.PlayerLeft(player):
            yield seats.vacate(room.id, player)
        case events.MatchEnded(standings=standings):
            people = _people(change)
            # A rated match has no stand-ins, so each of these played it all.
            seated = change.before.meta.players if event.rated else ()
            levels = {each.id: each.bot for each in seated}
            participants = [
                Participant(e, people.get(e.player), levels.get(e.player))
                for e in standings
            ]
            if any(each.person for each in participants):
                yield from matches.add(
                    room.id,
                    change.seq,
                    room.rules.name,
                    event.reason,
                    event.rated,
                    change.after.meta.terms.is_contest,
                    participants,
                )
            if event.rated or not change.after.meta.terms.hosted:
                yield matches.keep_room(room.id)
        case events.Opened(terms=terms):
            yield from (invitations.add(room.id, each) for each in terms.seats if each)
        case events.SeatGivenUp(place):
            yield invitations.close(room.id, change.before.meta.terms.seats[place])


def _people(change: Change) -> dict[int, str | None]:
    """The entry may have begun the next match, which forgets who has left."""
    leavers = [*change.before.meta.left]
    leavers += [e.leaver for e in change.events if isinstance(e, events.PlayerLeft)]
    seated = {each.id: each.person or None for each in change.after.meta.players}
    return seated | {each.player: each.person or None for each in leavers}
