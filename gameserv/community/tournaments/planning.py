"""From an organiser's request to a tournament's first events."""

from gameserv.community.tournaments import events as e
from gameserv.community.tournaments import reports
from gameserv.community.tournaments.messages import NewTournament
from gameserv.community.tournaments.seating import seating_for, seating_for_party
from gameserv.community.tournaments.state import Member, Pairing, Plan, Seating
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.result import Reason
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.engine.room.matches import require_rateable
from gameserv.engine.room.state import Status
from gameserv.rooms.live.room import Room

_WAIT_SECONDS, _NIGHT_WAIT_SECONDS, _SLOW_WAIT_SECONDS = 300, 120, 2 * 86400
_LONGEST_LEAGUE = 366 * 86400
_NOT_FOR = {
    "round_robin": ("lives", "room"),
    "swiss": ("lives", "room", "ends_at"),
    "knockout": ("rounds", "room", "ends_at"),
    "night": ("lives", "team_size", "best_of", "ends_at", "break_seconds"),
}


def plan_of(asked: NewTournament, rules: Rulebook | None, now: float) -> Plan:
    """A night's game, if it names one, is what a round plays that names none."""
    plain = NewTournament(asked.name, asked.format)
    for name in _NOT_FOR[asked.format]:
        if getattr(asked, name) != getattr(plain, name):
            raise ValidationError(name, f"is not for the format {asked.format}")
    if asked.ends_at is not None:
        if not now < asked.ends_at < now + _LONGEST_LEAGUE:
            raise ValidationError("ends_at", "must be within the next year")
        for name in "rounds", "wait_seconds", "round_seconds", "break_seconds":
            if getattr(asked, name):
                raise ValidationError(name, "is not for a league")
    if asked.rated and asked.bots:
        raise Refusal("not_rateable", "Matches with bots are not rated.", field="bots")
    seating, is_night = None, asked.format == "night"
    wait = _NIGHT_WAIT_SECONDS if is_night else _WAIT_SECONDS
    if rules is not None:
        if is_night:
            seating = seating_for_party(rules, asked.options, asked.table_size)
        else:
            seating = seating_for(
                rules, asked.options, asked.table_size, asked.team_size
            )
        options = rules.read_options(seating.options)
        if asked.rated:
            require_rateable(rules.game, options)
        if rules.game.setup_for(options).correspondence:
            wait = _SLOW_WAIT_SECONDS
    elif not is_night:
        raise ValidationError("game", "is required")
    return Plan(
        *(asked.name, asked.format, seating, asked.team_size, asked.rounds),
        *(asked.lives, asked.best_of, asked.rated, asked.wait_seconds or wait),
        *(asked.round_seconds, asked.break_seconds, asked.ends_at, asked.listed),
        bots=asked.bots,
        largest_table=asked.table_size,
    )


def night_from(room: Room, created: e.Created) -> list[e.Event]:
    """Its people enter, and the match that they have just played is the first round."""
    meta = room.committed.meta
    host = meta.players.get(meta.host)
    if host is None or host.person != created.member.person:
        raise Refusal("not_host", "Only the host may take a room to another game.")
    if meta.status is Status.PLAYING:
        raise Refusal("already_started", "A match is being played.")
    party = [each for each in meta.players.first() if each.person]
    events: list[e.Event] = [
        e.Entered(Member(each.name, each.person or "", each.outside_bot), number)
        for number, each in enumerate(party)
    ]
    ranked = {each.player for each in meta.standings}
    played = tuple(n for n, each in enumerate(party) if each.id in ranked)
    if len(played) > 1 and meta.reason is not Reason.ABORTED:
        options = codec.parse(codec.encode(meta.options))
        events += [
            e.RoundBegan(Seating(room.rules.name, options, len(played), len(played))),
            e.Paired((Pairing(played, "hand"),)),
        ]
        state = e.fold(None, [created, *events], 0)
        seats = [person for _, person in state.lineup(state.tables[0])]
        finishes = reports.finishes(meta, seats, meta.standings)
        address = reports.address_of("", state.tables[0])
        events += reports.heard(state, reports.Report(address, finishes), room.id, 0)
    return events
