"""A tournament as clients see it."""

import csv
import io
import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from orjson import Fragment

from gameserv.community.tournaments import messages as m
from gameserv.community.tournaments import rules
from gameserv.community.tournaments.duties import cap_of, next_round_at, wait_of
from gameserv.community.tournaments.standings import planned_rounds, standings, status
from gameserv.community.tournaments.state import Seating, Table, Tournament
from gameserv.engine.contract.values import Map
from gameserv.engine.encoding import codec
from gameserv.engine.room.admission import missing_people
from gameserv.engine.room.state import PLAYING
from gameserv.rooms.live.room import Room

_NOT_TEXT = re.compile(r"(^|;)(?=\s*[-=+@\d＝＋－＠])")
"""Where a spreadsheet would see a formula or a number. Some split at semicolons."""


def whole(
    id: str, state: Tournament, person: str | None, now: float, last: int
) -> dict[str, Any]:
    """A `TournamentInfo`, with the `last` rounds, or with 0 all."""
    own = {"now": now, "you": _you(state, person), "may": [*rules.may(state, person)]}
    return {"id": id, **_shared(state, last), **own}


def summary(id: str, state: Tournament, person: str | None) -> m.TournamentSummary:
    seating = _seating(state)
    return m.TournamentSummary(
        *(id, state.plan.name, state.plan.format, status(state)),
        game=seating.game if seating else None,
        round=len(state.rounds),
        entrant_count=sum(not each.out for each in state.entrants),
        organising=person == state.organiser.person,
        you=_you(state, person),
    )


def own_part(id: str, state: Tournament, person: str) -> dict[str, Any]:
    """For a person's export."""
    own = {
        number: member.name
        for number, each in enumerate(state.entrants)
        for member in each.members
        if member.person == person
    }
    tables = (each for each in state.tables.values() if own.keys() & each.entrants)
    return {
        **codec.fields_of(summary(id, state, person)),
        "entered_as": list(own.values()),
        "tables": [table_info(state, each) for each in tables],
        "standings": [each for each in standings(state) if each.entrant in own],
    }


def round_info(state: Tournament, index: int) -> m.RoundInfo:
    round = state.rounds[index]
    tables = tuple(table_info(state, each) for each in state.tables_of(round))
    return m.RoundInfo(index + 1, round.seating.game, tables, round.byes)


def table_info(state: Tournament, table: Table) -> m.TableInfo:
    is_open, cap = table.result is None, cap_of(state, table)
    is_waiting = is_open and table.room and "wait" not in table.done
    return m.TableInfo(
        *(table.number, table.room, table.entrants, table.result, table.why),
        matches=() if table.matches == (table.result,) else table.matches,
        replaced=table.replaced,
        waits_until=wait_of(state, table) if is_waiting else None,
        capped_at=cap if is_open and cap < math.inf else None,
        problem=table.problem,
    )


def live_table(state: Tournament, table: Table, room: Room) -> m.LiveTable:
    meta, scores = room.committed.meta, {}
    entrants = {
        person: n for n, person in state.lineup(table) if person and n is not None
    }
    with room.calling_game():
        for player in meta.players if meta.status is PLAYING else ():
            score = room.rules.game.score(room.committed.state, player.id)
            if player.person in entrants and score is not None:
                scores[entrants[player.person]] = score
        if scores and not _all_in_view(room, scores.values()):
            scores = {}
    missing = [] if meta.match else missing_people(meta)
    late = sorted({entrants[each] for each in missing if each in entrants})
    return m.LiveTable(table.number, meta.status is PLAYING, tuple(late), Map(scores))


def standings_csv(state: Tournament) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(
        ["rank", "name", "points", "head_to_head", "buchholz", "score", "played"]
    )
    for place in standings(state):
        name = _NOT_TEXT.sub(r"\1'", state.entrants[place.entrant].name)
        tiebreaks = codec.fields_of(place.tiebreaks).values()
        writer.writerow([place.rank, name, place.points, *tiebreaks, place.played])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


@lru_cache(maxsize=16)
def _shared(state: Tournament, last: int) -> dict[str, Fragment]:
    """Encoded once for all who follow the tournament."""
    plan, seating = state.plan, _seating(state)
    announced = (
        "name format team_size lives best_of rated bots "
        "wait_seconds round_seconds ends_at"
    )
    fields = {
        **{name: getattr(plan, name) for name in announced.split()},
        "version": state.version,
        "status": status(state),
        "game": seating and seating.game,
        "options": seating and seating.options,
        "table_size": seating and seating.table_size,
        "planned_rounds": planned_rounds(state),
        "next_round_at": next_round_at(state),
        "most_entrants": rules.most_entrants(state),
        "organiser": state.organiser.name,
        "entrants": [
            m.EntrantInfo(
                number,
                each.name,
                tuple(member.person for member in each.members if member.person),
                not state.is_complete(number),
                any(member.bot for member in each.members),
                each.out,
            )
            for number, each in enumerate(state.entrants)
        ],
        "rounds": [round_info(state, n) for n in range(len(state.rounds))[-last:]],
        "standings": standings(state),
    }
    return {name: Fragment(codec.encode(value)) for name, value in fields.items()}


def _all_in_view(room: Room, scores: Iterable[float]) -> bool:
    """A game's score may count what is secret until the end."""
    view = codec.encode(room.rules.game.view(room.committed.state, None))
    shown = set(map(float, re.findall(rb"[:,\[](-?\d+\.?\d*)(?=[,}\]])", view)))
    return shown.issuperset(scores)


def _seating(state: Tournament) -> Seating | None:
    return state.rounds[-1].seating if state.rounds else state.plan.seating


def _you(state: Tournament, person: str | None) -> m.You | None:
    if (own := state.entrant_of.get(person or "")) is None:
        return None
    rooms = (each.room for each in state.pending() if own in each.entrants)
    return m.You(
        own, None if state.entrants[own].out else next(filter(None, rooms), None)
    )
