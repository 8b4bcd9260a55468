"""A match's life cycle: configuring, starting, ending and playing again."""

from collections.abc import Iterable
from typing import Any

from gameserv.engine.contract.game import Began
from gameserv.engine.contract.result import Reason, as_result
from gameserv.engine.contract.room_setup import RematchPolicy, Setup, StartPolicy
from gameserv.engine.errors import Refusal
from gameserv.engine.room import events
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.standings import match_ended
from gameserv.engine.room.state import PLAYING, RoomMeta, Status
from gameserv.engine.room.teams import line_up


def settle(entry: Entry) -> None:
    """End the match if it is decided, and begin one if nothing else is awaited."""
    end_if_decided(entry)
    if entry.meta.status is not PLAYING and _starts_itself(entry.meta, entry.setup()):
        start(entry)
        end_if_decided(entry)


def end_if_decided(
    entry: Entry, cause: Reason = Reason.PLAYED, losers: Iterable[int] = ()
) -> None:
    """`cause` is the reason unless the game gives one. No game overrides an abort."""
    if entry.meta.status is not PLAYING:
        return
    reported = entry.game.result(entry.state)
    if reported is not None:
        result = as_result(reported)
        reason = cause if cause is Reason.ABORTED else result.reason or cause
        entry.emit(match_ended(entry, result, reason, losers))


def start(entry: Entry) -> None:
    meta, game, setup = entry.meta, entry.game, entry.setup()
    options = meta.options
    if game.prepare:
        if options not in entry.supplies:
            raise Refusal("not_ready", "The match is not prepared yet; try again.")
        options = entry.supplies[options]
    # Other games get a plain tuple, which they may keep in their state as it is.
    seats: Any = line_up(entry) if setup.teams or setup.roles else meta.players.seats()
    state = game.start(options, seats, entry.random)
    if meta.match:
        state = game.carry(entry.state, state)
    entry.emit(events.MatchStarted(state))
    if entry.hears(Began):
        entry.decide(None, Began())


def ask_to_start(entry: Entry, player: int) -> None:
    entry.require_host(player, "do that")
    entry.require_no_match()
    if entry.meta.status is Status.OVER:
        raise Refusal("game_over", "The match is over; ask for a rematch.")
    _require_enough_players(entry)
    start(entry)


def ask_for_rematch(entry: Entry, player: int) -> None:
    unanimous = entry.setup().rematch is RematchPolicy.UNANIMOUS
    if not unanimous:
        entry.require_host(player, "do that")
    entry.require_no_match()
    if entry.meta.status is Status.WAITING:
        raise Refusal("not_started", "No match has been played yet.")
    _require_enough_players(entry)
    if unanimous:
        entry.emit(events.RematchAgreed(player))
    else:
        start(entry)


def configure(
    entry: Entry, player: int, changes: dict[str, Any], password_hash: str | None
) -> None:
    """Options change only between matches. The password may change at any time."""
    entry.require_host(player, "do that")
    if changes or password_hash is None:
        entry.require_no_match()
    meta = entry.meta
    options = entry.rules.read_options(changes, over=meta.options)
    if password_hash is None:
        password_hash = meta.password_hash
    entry.emit(events.Configured(options, password_hash))
    if len(meta.players) > entry.setup().players:
        raise Refusal("room_full", f"{len(meta.players)} players are seated already.")


def _require_enough_players(entry: Entry) -> None:
    if len(entry.meta.players) < (needed := entry.setup().min_players):
        raise Refusal("too_few_players", f"This game needs {needed} players.")


def _starts_itself(meta: RoomMeta, setup: Setup) -> bool:
    seated = len(meta.players)
    if meta.status is Status.WAITING:
        return setup.start is StartPolicy.AT_ONCE or (
            setup.start is StartPolicy.WHEN_FULL and seated == setup.players
        )
    if setup.rematch is RematchPolicy.AUTOMATIC:
        return setup.start is StartPolicy.AT_ONCE or seated >= setup.min_players
    return len(meta.agreed) == seated >= max(setup.min_players, 1)
