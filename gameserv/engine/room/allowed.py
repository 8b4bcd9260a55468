"""Which commands a player may send now."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.contract.room_setup import RematchPolicy
from gameserv.engine.room import commands, forfeits, teams, undo
from gameserv.engine.room.admission import why_no_bot, why_no_seat
from gameserv.engine.room.attendance import why_no_stand_in
from gameserv.engine.room.matches import has_consent
from gameserv.engine.room.sides import partners_of
from gameserv.engine.room.state import PLAYING, RoomMeta, RoomState, Status

# Each state for each player lists these, so they are made once.
_RESIGN = commands.Resign()
_SET_JOINABLE = commands.SetJoinable(False), commands.SetJoinable(True)


def legal(rules: Rulebook, room_state: RoomState, player: int | None) -> Iterable[Any]:
    """The commands that the room, or its game, awaits from a player."""
    meta = room_state.meta
    if player is None or player not in meta.players:
        return ()
    if meta.status is PLAYING:
        return rules.game.legal(room_state.state, player)
    setup = meta.setup(rules.game)
    if meta.status is Status.WAITING and meta.terms.need_consent:
        if player not in meta.agreed:
            return (commands.Start(),)
        if not has_consent(meta):
            return ()
    if len(meta.players) < setup.min_players or not meta.terms.hosted:
        return ()
    if meta.status is Status.WAITING:
        return (commands.Start(),) if player == meta.host else ()
    if setup.rematch is RematchPolicy.UNANIMOUS:
        return () if player in meta.agreed else (commands.Rematch(),)
    return (commands.Rematch(),) if player == meta.host else ()


def may(
    rules: Rulebook,
    room_state: RoomState,
    player: int | None,
    absent: Collection[int] = (),
) -> Iterator[Any]:
    """The commands that are allowed now: the room's, then the game's optional ones.

    `absent` are the players who are not connected, whether or not they are away yet.
    """
    if player is not None and player in room_state.meta.players:
        yield from room_may(rules, room_state, player, absent)
        yield from game_may(rules, room_state, player)


def may_add_bot(game: Game[Any], meta: RoomMeta, player: int | None) -> bool:
    return (
        player is not None
        and player == meta.host
        and why_no_bot(meta) is None
        and why_no_seat(game, meta, bot=True) is None
    )


def room_may(
    rules: Rulebook, room_state: RoomState, player: int, absent: Collection[int] = ()
) -> list[Any]:
    meta = room_state.meta
    offered: list[Any] = []
    if meta.status is not PLAYING:
        offered += legal(rules, room_state, player)
        setup = meta.setup(rules.game)
        if (setup.teams or setup.roles) and not meta.terms.seats:
            offered += teams.open_picks(setup, meta.players, player)
    elif forfeits.may_resign(rules, room_state, player):
        offered.append(_RESIGN)
    if room_state.undo is not None:
        if undo.may_ask(room_state.undo, player):
            offered.append(commands.Undo())
        if room_state.undo.asker is not None:
            offered.append(commands.DeclineUndo())
    if absent or meta.away:
        offered += _about_the_absent(rules, room_state, player, absent)
    if player == meta.host and not meta.terms.seats:
        offered.append(_SET_JOINABLE[not meta.joinable])
    return [each for each in offered if type(each) in rules.room_commands]


def game_may(rules: Rulebook, room_state: RoomState, player: int) -> Iterable[Any]:
    meta, optional, anytime = room_state.meta, rules.game.may, rules.game.anytime
    if not meta.in_match(player):
        return ()
    if meta.status is PLAYING:
        return optional(room_state.state, player)
    if not anytime:
        return ()
    return (e for e in optional(room_state.state, player) if type(e) in anytime)


def _about_the_absent(
    rules: Rulebook, room_state: RoomState, player: int, absent: Collection[int]
) -> Iterator[Any]:
    meta = room_state.meta
    for other in sorted(meta.away.union(absent) - {player}):
        claims = other in meta.away and meta.status is PLAYING
        if claims and _is_worth_claiming(rules, room_state, player, other):
            yield commands.Claim(other)
        if why_no_stand_in(rules, room_state, player, other) is None:
            yield commands.StandIn(other)


def _is_worth_claiming(
    rules: Rulebook, room_state: RoomState, player: int, away: int
) -> bool:
    """A claim against a partner is accepted, but loses the match, so is not offered."""
    return not (
        forfeits.why_no_claim(rules, room_state, away)
        or player in partners_of(rules, room_state, away)
    )
