"""Joining and leaving a room, bots' seats, and who is its host."""

from gameserv.engine.contract.game import Game, Joined, Left
from gameserv.engine.contract.result import Reason, Result
from gameserv.engine.contract.room_setup import RematchPolicy
from gameserv.engine.contract.values import evolve
from gameserv.engine.errors import Refusal
from gameserv.engine.room import events, matches, persons
from gameserv.engine.room.commands import PickSeat
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.roster import Hold, Leaver, Player
from gameserv.engine.room.sides import opponents_of, team_of
from gameserv.engine.room.standings import match_ended, score_of
from gameserv.engine.room.state import PLAYING, RoomMeta, Status
from gameserv.engine.room.teams import late_seat

MOST_BOTS = 20
"""In one room. Each costs the server a view at every move."""


def why_no_seat(
    game: Game[object], meta: RoomMeta, bot: bool = False
) -> Refusal | None:
    """Why a newcomer cannot join now. The host may add a bot to a closed room."""
    if not meta.joinable and not bot:
        return Refusal("not_joinable", "The host has closed this room to new players.")
    if len(meta.players) >= (most := meta.setup(game).players):
        return Refusal("room_full", f"This room is full with {most}.")
    if meta.status is PLAYING and Joined not in game.hears:
        return Refusal("already_started", "The match has begun; you can watch it.")
    return None


def join(entry: Entry, player: Player) -> None:
    meta, setup = entry.meta, entry.setup()
    persons.require_admissible(meta, player)
    if refusal := why_no_seat(entry.game, meta, player.hold is Hold.BOT):
        raise refusal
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
    )
    entry.emit(events.PlayerJoined(player))
    if player.may_host and _needs_host(entry.meta):
        entry.emit(events.HostChanged(player.id))
    if late:
        entry.decide(player.id, Joined(player.name, seat.team, seat.role))
    elif renews:
        matches.start(entry)


def leave(entry: Entry, player: int, by: int | None, reason: str, kicked: bool) -> None:
    if by is not None and by != player:
        entry.require_host(by, "remove another player")
        if entry.meta.rated and entry.meta.status is PLAYING:
            raise persons.rated("Nobody can be removed from a rated match.")
        kicked = True
    entry.require_seated(player)
    _remove(entry, player, kicked, by if kicked else None, reason)
    if not entry.meta.players.has_people():
        for bot in entry.meta.players.seats():
            _remove(entry, bot, cause=Reason.ABORTED if kicked else Reason.ABANDONED)


def arrange(entry: Entry, player: int, seats: tuple[int, ...]) -> None:
    entry.require_host(player, "do that")
    entry.require_no_match()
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


def require_room_for_bot(meta: RoomMeta) -> None:
    if meta.rated:
        raise persons.rated("A rated room takes no bots.")
    if len(meta.players.bots) >= MOST_BOTS:
        raise Refusal("too_many_bots", f"A room takes {MOST_BOTS} bots at most.")


def replace_absent_host(entry: Entry) -> None:
    """Pass the role of a host who is away to a player who is present, if one is."""
    if _needs_host(entry.meta) and (heir := _present_heir(entry)) is not None:
        entry.emit(events.HostChanged(heir))


def _needs_host(meta: RoomMeta) -> bool:
    if meta.standing:
        return False
    return meta.host is None or meta.host in meta.away or meta.host in meta.players.bots


def _may_host(player: Player) -> bool:
    return player.may_host and player.bot is None


def _present_heir(entry: Entry) -> int | None:
    heirs = (player.id for player in entry.meta.players if _may_host(player))
    return next(filter(entry.is_present, heirs), None)


def _replace_leaving_host(entry: Entry) -> None:
    heir = _present_heir(entry)
    if heir is None:
        heir = next((each.id for each in entry.meta.players if _may_host(each)), None)
    entry.emit(events.HostChanged(heir))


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
    leaver = Leaver(player, seated.name, kicked, by, person=seated.person)
    opponents: list[int] = []
    if meta.status is PLAYING:
        team = team_of(entry.rules, meta, entry.state, player)
        leaver = evolve(leaver, played=True, score=score_of(entry, player), team=team)
        if not heard:
            opponents = opponents_of(entry.rules, meta, entry.state, player)
    entry.emit(events.PlayerLeft(player, kicked, reason, leaver))
    if meta.host == player:
        _replace_leaving_host(entry)
    if heard and meta.in_match(player):
        entry.decide(player, Left(removed=cause is Reason.ABORTED))
        matches.end_if_decided(entry, cause)
    elif meta.status is PLAYING:
        teammates = set(entry.meta.players.seats()) - set(opponents)
        if teammates and not opponents:  # a co-operative game, which nobody has lost
            cause = Reason.ABORTED
        entry.emit(match_ended(entry, Result(), cause, teammates))
