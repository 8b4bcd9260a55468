"""Joining and leaving a room, and the host's say over its seats."""

from gameserv.engine.contract.game import Joined, Left
from gameserv.engine.contract.result import Reason, Result
from gameserv.engine.contract.room_setup import RematchPolicy
from gameserv.engine.contract.values import evolve
from gameserv.engine.errors import Refusal
from gameserv.engine.room import admission, events, hosts, matches
from gameserv.engine.room.commands import PickSeat
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.roster import Leaver, Player
from gameserv.engine.room.sides import opponents_of, team_of
from gameserv.engine.room.standings import match_ended, score_of
from gameserv.engine.room.state import PLAYING, Status
from gameserv.engine.room.teams import late_seat, require_free_seating


def join(entry: Entry, player: Player) -> None:
    meta, setup = entry.meta, entry.setup()
    admission.require_admissible(entry.game, meta, player)
    renews = meta.status is Status.OVER and setup.rematch is RematchPolicy.ON_ARRIVAL
    late = entry.hears(Joined) and not renews
    seat = late_seat(setup, meta.players) if late else PickSeat()
    player = evolve(
        player,
        # A standing room is everybody's, so nobody may remove others from it.
        may_host=player.may_host and not meta.standing,
        first_match=meta.match if late else meta.match + 1,
        team=seat.team,
        role=seat.role,
        muted=bool(player.key_hash) and player.key_hash in meta.muted.values(),
    )
    entry.emit(events.PlayerJoined(player))
    hosts.settle(entry)
    if meta.terms.seats:
        _seat_as_reserved(entry)
    # The host may have changed the options since the newcomer saw them.
    if meta.terms.need_consent and not meta.match and not meta.changed_options:
        entry.emit(events.RematchAgreed(player.id))
    if late:
        entry.decide(player.id, Joined(player.name, seat.team, seat.role))
    elif renews:
        matches.start(entry)


def leave(entry: Entry, player: int, by: int | None, reason: str, kicked: bool) -> None:
    if by is not None and by != player:
        entry.require_host(by, "remove another player")
        if entry.meta.terms.rated and entry.meta.status is PLAYING:
            raise Refusal("rated", "Nobody can be removed from a rated match.")
        if player == entry.meta.absent_host:
            raise Refusal("not_host", "An acting host cannot remove the host.")
        kicked = True
    entry.require_seated(player)
    _remove(entry, player, kicked, by if kicked else None, reason)
    if not entry.meta.players.has_people():
        for bot in entry.meta.players.seats():
            _remove(entry, bot, cause=Reason.ABORTED if kicked else Reason.ABANDONED)


def arrange(entry: Entry, player: int, seats: tuple[int, ...]) -> None:
    entry.require_host(player, "do that")
    entry.require_no_match()
    require_free_seating(entry)
    if sorted(seats) != sorted(entry.meta.players.seats()):
        raise Refusal("bad_seats", "Name each player exactly once.")
    entry.emit(events.Arranged(seats))


def set_joinable(entry: Entry, player: int, joinable: bool) -> None:
    entry.require_host(player, "do that")
    if joinable != entry.meta.joinable:
        entry.emit(events.JoinableChanged(joinable))


def mute(entry: Entry, by: int, player: int, muted: bool) -> None:
    entry.require_host(by, "mute a player")
    entry.require_seated(player)
    if muted != entry.meta.players[player].muted:
        entry.emit(events.MuteChanged(player, muted))


def give_up_seat(entry: Entry, person: str) -> None:
    """The person's reserved seat is held no longer."""
    if person and person in (seats := entry.meta.terms.seats):
        entry.emit(events.SeatGivenUp(seats.index(person)))


def _seat_as_reserved(entry: Entry) -> None:
    """Bots take the places that were given up, and then the last ones."""
    players, reserved = entry.meta.players, entry.meta.terms.seats
    people = {each.person: each.id for each in players if each.person in reserved}
    others = [each for each in players.seats() if each not in people.values()]
    seats = [
        others.pop(0) if not person else people[person]
        for person in reserved
        if (person in people if person else others)
    ]
    if (order := (*seats, *others)) != players.seats():
        entry.emit(events.Arranged(order))


def _has_one_side_left(entry: Entry) -> bool:
    meta = entry.meta
    if meta.status is not PLAYING:
        return False
    teams = {
        p: team_of(entry.rules, meta, entry.state, p) for p in meta.players.seats()
    }
    return len({team or player for player, team in teams.items()}) < 2


def _remove(
    entry: Entry,
    player: int,
    kicked: bool = False,
    by: int | None = None,
    reason: str = "",
    cause: Reason = Reason.ABANDONED,
) -> None:
    meta, heard = entry.meta, entry.hears(Left)
    cause = Reason.ABORTED if kicked else cause
    seated = meta.players[player]
    leaver = Leaver(
        player,
        seated.name,
        kicked,
        by,
        person=seated.person,
        outside_bot=seated.outside_bot,
    )
    opponents: list[int] = []
    if meta.status is PLAYING:
        team = team_of(entry.rules, meta, entry.state, player)
        leaver = evolve(leaver, played=True, score=score_of(entry, player), team=team)
        if not heard:
            opponents = opponents_of(entry.rules, meta, entry.state, player)
    entry.emit(events.PlayerLeft(player, kicked, reason, leaver))
    if meta.host == player:
        hosts.replace_leaver(entry)
    if heard and meta.in_match(player):
        entry.decide(player, Left(removed=cause is Reason.ABORTED))
        matches.end_if_decided(entry, cause)
        if meta.terms.is_contest and _has_one_side_left(entry):
            entry.emit(match_ended(entry, Result(entry.meta.players.seats()), cause))
    elif meta.status is PLAYING:
        teammates = set(entry.meta.players.seats()) - set(opponents)
        if teammates and not opponents:  # a co-operative game, which nobody has lost
            cause = Reason.ABORTED
        entry.emit(match_ended(entry, Result(), cause, teammates))
