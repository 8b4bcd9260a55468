"""What the store holds about people, in the API's shapes. These calls block."""

from collections.abc import Sequence
from typing import Any

from gameserv.api.people import messages as m
from gameserv.engine.errors import Refusal
from gameserv.people.identity import Caller
from gameserv.people.ratings import is_provisional, shown
from gameserv.rooms.live import chat
from gameserv.store import matches, passkeys, people, ratings, seats, subscriptions
from gameserv.store.base import Store
from gameserv.store.matches import MatchRecord
from gameserv.store.people import Person

PAGE_SIZE = 50
_MOST_ROOMS = _MOST_RANKED = 100
_MOST_POINTS = 200


def me(person: Person, store: Store) -> m.Me:
    held = ratings.of_person(store, person.id).items()
    return m.Me(
        person.id,
        person.name,
        tuple(seats.rooms_of(store, person.id, _MOST_ROOMS)),
        tuple(m.Rating(g, shown(s.mu), s.games, is_provisional(s)) for g, s in held),
    )


def match_page(person: str, after: int, size: int, store: Store) -> m.Matches:
    found = matches.of_person(store, person, after, size + 1)
    page = found[:size]
    more = str(page[-1].number) if len(found) > size else None
    return m.Matches(_matches(person, page, store), more)


def leaderboard(game: str, store: Store) -> m.Leaderboard:
    return m.Leaderboard(
        tuple(
            m.Ranked(id, name, shown(skill.mu), skill.games, is_provisional(skill))
            for id, name, skill in ratings.best(store, game, _MOST_RANKED)
        )
    )


def profile(id: str, store: Store) -> m.Profile:
    if (person := people.find(store, id)) is None:
        raise Refusal("not_found", "There is no such person.")

    def history(game: str) -> tuple[m.PastRating, ...]:
        past = ratings.history(store, id, game, _MOST_POINTS)
        return tuple(m.PastRating(at, shown(skill.mu)) for at, skill in past)

    return m.Profile(
        id,
        person.name,
        tuple(
            m.RatingHistory(
                game, shown(s.mu), s.games, is_provisional(s), history(game)
            )
            for game, s in ratings.of_person(store, id).items()
        ),
    )


def devices(caller: Caller, store: Store) -> m.Devices:
    id, current = caller.person.id, caller.device.id
    pushed = subscriptions.of_person(store, id)
    return m.Devices(
        tuple(
            m.DeviceInfo(
                d.id, d.label, d.created, d.seen, d.id == current, d.id in pushed
            )
            for d in people.devices_of(store, id)
        ),
        tuple(
            m.PasskeyInfo(each.id, each.label, each.created)
            for each in passkeys.of_person(store, id)
        ),
    )


def export(caller: Caller, store: Store) -> dict[str, Any]:
    """All but the matches, which are read a page at a time."""
    person = caller.person
    listed = devices(caller, store)
    return {
        "id": person.id,
        "name": person.name,
        "created": person.created,
        "devices": listed.devices,
        "passkeys": listed.passkeys,
        "push_endpoints": [
            each.endpoint for each in subscriptions.of_person(store, person.id).values()
        ],
        "ratings": profile(person.id, store).ratings,
        "seats": (held := seats.of_person(store, person.id)),
        "chat": [
            {"room": seat.room, "name": line.name, "text": line.text}
            for seat in held
            for line in chat.read(seat.room, store)
            if line.player == seat.player
        ],
    }


def _matches(
    person: str, records: Sequence[MatchRecord], store: Store
) -> tuple[m.Match, ...]:
    changes = ratings.changes_in(store, [each.number for each in records if each.rated])

    def changes_of(record: MatchRecord) -> tuple[m.RatingChange, ...]:
        return tuple(
            m.RatingChange(
                each.standing.player,
                shown(found[1].mu),
                shown(found[1].mu) - shown(found[0]),
                is_provisional(found[1]),
            )
            for each in record.participants
            if (found := changes.get((record.number, each.person or "")))
        )

    return tuple(
        m.Match(
            record.room,
            record.game,
            record.result,
            next(e.standing.player for e in record.participants if e.person == person),
            record.seq,
            record.ended,
            record.rated,
            record.replayable,
            changes_of(record),
        )
        for record in records
    )
