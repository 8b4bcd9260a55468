"""Which commands a player may send now."""

from collections.abc import Iterable, Iterator
from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.contract.room_setup import RematchPolicy
from gameserv.engine.room import commands, forfeits, teams, undo
from gameserv.engine.room.seating import MOST_BOTS, why_no_seat
from gameserv.engine.room.sides import has_sides, side_of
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
    if len(meta.players) < setup.min_players:
        return ()
    if meta.status is Status.WAITING:
        return (commands.Start(),) if player == meta.host else ()
    if setup.rematch is RematchPolicy.UNANIMOUS:
        return () if player in meta.agreed else (commands.Rematch(),)
    return (commands.Rematch(),) if player == meta.host else ()


def may(rules: Rulebook, room_state: RoomState, player: int | None) -> Iterator[Any]:
    """The commands that are allowed now: the room's, then the game's optional ones."""
    if player is not None and player in room_state.meta.players:
        yield from room_may(rules, room_state, player)
        yield from game_may(rules, room_state, player)


def may_add_bot(game: Game[Any], meta: RoomMeta, player: int | None) -> bool:
    return (
        player is not None
        and player == meta.host
        and _takes_bots(meta)
        and why_no_seat(game, meta, bot=True) is None
    )


def room_may(rules: Rulebook, room_state: RoomState, player: int) -> list[Any]:
    meta = room_state.meta
    offered: list[Any] = []
    if meta.status is not PLAYING:
        offered += legal(rules, room_state, player)
        setup = meta.setup(rules.game)
        if setup.teams or setup.roles:
            offered += teams.open_picks(setup, meta.players, player)
    elif forfeits.may_resign(rules, room_state, player):
        offered.append(_RESIGN)
    if room_state.undo is not None:
        if undo.may_ask(room_state.undo, player):
            offered.append(commands.Undo())
        if room_state.undo.asker is not None:
            offered.append(commands.DeclineUndo())
    if meta.away:
        offered += _about_the_away(rules, room_state, player)
    if player == meta.host:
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


def _takes_bots(meta: RoomMeta) -> bool:
    return not meta.rated and len(meta.players.bots) < MOST_BOTS


def _about_the_away(
    rules: Rulebook, room_state: RoomState, player: int
) -> Iterator[Any]:
    meta = room_state.meta
    for away in sorted(meta.away - {player}):
        if meta.status is PLAYING and _is_worth_claiming(
            rules, room_state, player, away
        ):
            yield commands.Claim(away)
        if _takes_bots(meta):
            yield commands.StandIn(away)


def _is_worth_claiming(
    rules: Rulebook, room_state: RoomState, player: int, away: int
) -> bool:
    """A claim against a partner is accepted, but loses the match, so is not offered."""
    if forfeits.why_no_claim(rules, room_state, away):
        return False
    meta, state = room_state.meta, room_state.state
    partners = side_of(rules, meta, state, player) == side_of(rules, meta, state, away)
    return not (partners and has_sides(rules, meta, state))
