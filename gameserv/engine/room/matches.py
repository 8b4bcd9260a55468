"""A match's life cycle: configuring, starting, ending and playing again."""

from collections.abc import Iterable
from typing import Any

from gameserv.engine.contract.game import Began, Game, TimeUp
from gameserv.engine.contract.result import Reason, Result, Standing, as_result
from gameserv.engine.contract.room_setup import RematchPolicy, Setup, StartPolicy
from gameserv.engine.contract.values import evolve
from gameserv.engine.errors import Refusal
from gameserv.engine.room import admission, events, hosts
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.standings import match_ended
from gameserv.engine.room.state import PLAYING, RoomMeta, Status
from gameserv.engine.room.teams import line_up


def settle(entry: Entry, arrival: int | None = None) -> None:
    """End the match if it is decided, and begin one if nothing else is awaited."""
    end_if_decided(entry)
    meta = entry.meta
    if meta.status is not PLAYING and _starts_itself(meta, entry.setup()):
        if meta.terms.together and not _are_together(entry, arrival):
            return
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
    # Every countdown starts with the match.
    for player in sorted(meta.away):
        entry.emit(events.AwayChanged(player, False))
    hosts.settle(entry)
    if entry.hears(Began):
        entry.decide(None, Began())


def ask_to_start(entry: Entry, player: int) -> None:
    """Under terms that need consent, a player's first `Start` gives it."""
    meta = entry.meta
    agrees = meta.terms.need_consent and player not in meta.agreed
    if not agrees:
        entry.require_host(player, "do that")
    entry.require_no_match()
    if meta.status is Status.OVER:
        raise Refusal("game_over", "The match is over; ask for a rematch.")
    if agrees:
        entry.emit(events.RematchAgreed(player))
        return
    _require_enough_players(entry)
    if not has_consent(meta):
        raise Refusal(
            "not_agreed", "Somebody has yet to come, or to agree to the options."
        )
    start(entry)


def has_consent(meta: RoomMeta) -> bool:
    """Whether the terms let a match begin."""
    return not meta.terms.need_consent or (
        len(meta.agreed) == len(meta.players) and not admission.missing_people(meta)
    )


def require_rateable(game: Game[Any], options: Any) -> None:
    if not game.rates(options):
        why = "A match with these options cannot be rated."
        raise Refusal("not_rateable", why, field="options")


def abort(entry: Entry) -> None:
    """End any running match with no winner. It calls none of the game's code."""
    if (meta := entry.meta).status is PLAYING:
        standings = tuple(Standing(e.id, e.name, 2) for e in meta.players.first())
        entry.emit(events.MatchEnded((), False, Reason.ABORTED, standings))


def call_time(entry: Entry, at_once: bool) -> None:
    """A match that the room cuts short is ranked by score, and is not rated."""
    if entry.hears(TimeUp) and not at_once:
        entry.decide(None, TimeUp())
        end_if_decided(entry)
    elif entry.meta.status is PLAYING:
        entry.emit(evolve(match_ended(entry, Result(), Reason.TIMEOUT), rated=False))


def ask_for_rematch(entry: Entry, player: int) -> None:
    unanimous = entry.setup().rematch is RematchPolicy.UNANIMOUS
    if not unanimous:
        entry.require_host(player, "do that")
    entry.require_no_match()
    if entry.meta.status is Status.WAITING:
        raise Refusal("not_started", "No match has been played yet.")
    if not entry.meta.terms.hosted:
        raise Refusal("game_over", "This room plays only one match.")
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
    if meta.terms.rated and options != meta.options:
        require_rateable(entry.game, options)
    entry.emit(events.Configured(options, password_hash))
    if meta.terms.need_consent and not meta.match and player not in entry.meta.agreed:
        entry.emit(events.RematchAgreed(player))
    if max(len(meta.players), len(meta.terms.seats)) > entry.setup().players:
        raise Refusal("room_full", f"{len(meta.players)} players are seated already.")


def _require_enough_players(entry: Entry) -> None:
    if len(entry.meta.players) < (needed := entry.setup().min_players):
        raise Refusal("too_few_players", f"This game needs {needed} players.")


def _are_together(entry: Entry, arrival: int | None) -> bool:
    players = entry.meta.players
    others = set(players.seats()) - players.bots - {arrival}
    return entry.setup().correspondence or all(map(entry.is_present, others))


def _starts_itself(meta: RoomMeta, setup: Setup) -> bool:
    seated = len(meta.players)
    if meta.status is Status.WAITING and meta.terms.need_consent:
        wanted = setup.min_players if meta.terms.seats else setup.players
        return seated >= wanted and has_consent(meta)
    if meta.status is Status.WAITING:
        return setup.start is StartPolicy.AT_ONCE or (
            setup.start is StartPolicy.WHEN_FULL and seated == setup.players
        )
    if setup.rematch is RematchPolicy.AUTOMATIC:
        return setup.start is StartPolicy.AT_ONCE or seated >= setup.min_players
    return len(meta.agreed) == seated >= max(setup.min_players, 1)
