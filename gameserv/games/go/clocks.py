"""A duel's clock. Byo-yomi is main time with the periods added at its end."""

import math

from gameserv import FischerClock, evolve
from gameserv.games.go.board import BLACK, WHITE
from gameserv.games.go.model import DAY, Byoyomi, Options


def clock_for(options: Options) -> FischerClock | None:
    sides, seconds = (BLACK, WHITE), options.clock_seconds or 0
    if not options.duel:
        return None
    if options.days_per_move:
        return FischerClock.per_move(sides, options.days_per_move * DAY)
    if byoyomi := options.byoyomi:
        return FischerClock.of(sides, seconds + byoyomi.total)
    if seconds:
        return FischerClock.of(sides, seconds, options.increment_seconds)
    return None


def is_too_fast(options: Options) -> bool:
    """Whether the clock, and not the play, would decide the game."""
    seconds = options.clock_seconds or 0
    if byoyomi := options.byoyomi:
        return seconds < 60 and byoyomi.seconds < 5
    return not options.days_per_move and 0 < seconds < 60


def after_move(
    time: FischerClock, mover: int, byoyomi: Byoyomi | None, now: float
) -> FischerClock:
    time = time.press(-mover, now)
    if byoyomi and (periods := periods_left(time.remaining[mover], byoyomi)):
        whole = time.remaining.set(mover, periods * byoyomi.seconds)
        return evolve(time, remaining=whole)
    return time


def periods_left(seconds: float, byoyomi: Byoyomi) -> int | None:
    """With the one that is running. None while there is main time."""
    return None if seconds > byoyomi.total else math.ceil(seconds / byoyomi.seconds)
