"""Records of the matches that people played."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from gameserv.engine.contract.result import MatchResult, Reason, Standing
from gameserv.engine.room.names import ERASED_NAME
from gameserv.store.base import CLOSED, LARGEST
from gameserv.store.sql import NOW, Sql, Statement, marks, sql

_RECENT_MATCHES = 50
_ROOM_NUMBER = "(SELECT number FROM rooms WHERE id = ?)"
_NEWEST_OF_ROOM = (
    f"(SELECT max(number) FROM matches WHERE room_number = {_ROOM_NUMBER})"
)


@frozen
class Participant:
    standing: Standing
    person: str | None
    level: str | None = None
    """Of a built-in bot, in a rated match."""


@frozen
class MatchRecord:
    number: int
    room: str
    seq: int
    game: str
    reason: Reason
    rated: bool
    ended: float
    replayable: bool
    participants: tuple[Participant, ...]

    @property
    def result(self) -> MatchResult:
        standings = tuple(each.standing for each in self.participants)
        winners = tuple(each.player for each in standings if each.rank == 1)
        forfeit = self.reason is Reason.ABANDONED
        return MatchResult(winners, forfeit, self.reason, standings, self.rated)


def add(
    room: str,
    seq: int,
    game: str,
    reason: Reason,
    rated: bool,
    contest: bool,
    participants: Sequence[Participant],
) -> list[Statement]:
    match = sql(
        "INSERT INTO matches (room, room_number, seq, game, reason, rated, pending, "
        f"ended, contest) VALUES (?, {_ROOM_NUMBER}, ?, ?, ?, ?, ?, ?, ?)",
        *(room, room, seq, game, reason.value, int(rated), int(rated), NOW),
        int(contest),
    )
    return [match, *(_add_standing(room, each) for each in participants)]


def keep_room(room: str) -> Statement:
    """The room then lasts for `expiry.contest_hours`, and not the usual time."""
    return sql("UPDATE rooms SET kept = 1 WHERE id = ?", room)


def of_person(
    store: Sql, person: str, before: int, limit: int, only_contests: bool
) -> list[MatchRecord]:
    """Newest first, from below the number `before` if that is not 0."""
    found = store.select(
        "SELECT DISTINCT match FROM standings JOIN matches ON number = match "
        "WHERE person = ? AND match < ? AND contest >= ? ORDER BY match DESC LIMIT ?",
        *(person, before or LARGEST, int(only_contests), limit),
    )
    return read(store, found)


def opponents(store: Sql, person: str, limit: int) -> list[tuple[str, str, int]]:
    """Ids, names and `bot`. As in a room, only a rated match leads past a nickname."""
    return store.select(
        "SELECT p.id, p.name, p.bot FROM "
        "(SELECT match FROM standings WHERE person = ? ORDER BY match DESC LIMIT ?) "
        "AS own JOIN matches m ON m.number = own.match "
        "JOIN standings s ON s.match = own.match JOIN people p ON p.id = s.person "
        "WHERE p.id <> ? AND p.erased IS NULL AND (m.rated = 1 OR s.name = p.name) "
        "GROUP BY p.id ORDER BY max(m.number) DESC, p.id LIMIT ?",
        *(person, _RECENT_MATCHES, person, limit),
    )


def forget(store: Sql, person: str, limit: int) -> bool:
    """Take a person out of some records, and say whether none is left.

    Their places stay for their rivals. A record with no person left is deleted.
    """
    query = "SELECT match FROM standings WHERE person = ? ORDER BY match LIMIT ?"
    if numbers := [number for (number,) in store.select(query, person, limit)]:
        store.execute(
            sql(
                "UPDATE standings SET person = NULL, name = ? "
                f"WHERE person = ? AND match IN {marks(numbers)}",
                *(ERASED_NAME, person, *numbers),
            ),
            sql(
                f"DELETE FROM matches WHERE number IN {marks(numbers)} AND NOT EXISTS ("
                "SELECT 1 FROM standings WHERE match = number AND person IS NOT NULL)",
                *numbers,
            ),
        )
    return len(numbers) < limit


def _add_standing(room: str, participant: Participant) -> Statement:
    one = participant.standing
    score = None if one.score is None else float(one.score)
    return sql(
        f"INSERT INTO standings VALUES ({_NEWEST_OF_ROOM},?,?,?,?,?,?,?,?)",
        *(room, one.player, participant.person, one.name, one.rank, score),
        *(None if one.team is None else str(one.team), one.departure),
        participant.level,
    )


def read(store: Sql, rows: list[Any]) -> list[MatchRecord]:
    """The records with these numbers, in that order."""
    numbers = [number for (number,) in rows if number is not None]
    if not numbers:
        return []
    participants: dict[int, list[Participant]] = defaultdict(list)
    for (
        number,
        person,
        level,
        departure,
        player,
        name,
        rank,
        score,
        team,
    ) in store.select(
        "SELECT match, person, level, departure, player, name, rank, score, team "
        f"FROM standings WHERE match IN {marks(numbers)} ORDER BY rank, player",
        *numbers,
    ):
        if score is not None and score.is_integer() and abs(score) < 2**53:
            score = int(score)
        standing = Standing(player, name, rank, score, team, departure)
        participants[number].append(Participant(standing, person, level))
    found = store.select(
        "SELECT m.number, m.room, m.seq, m.game, m.reason, m.rated, m.ended, r.id "
        "FROM matches m LEFT JOIN rooms r ON r.number = m.room_number "
        "AND r.status <> ? AND r.damage IS NULL AND r.base + 1 < m.seq "
        f"WHERE m.number IN {marks(numbers)}",
        *(CLOSED, *numbers),
    )
    records = {
        number: MatchRecord(
            *(number, room, seq, game, Reason(reason), bool(rated), ended),
            replayable=stored is not None,
            participants=tuple(participants[number]),
        )
        for number, room, seq, game, reason, rated, ended, stored in found
    }
    return [records[number] for number in numbers if number in records]
