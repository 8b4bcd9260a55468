"""Learns how a game hides information, from simulated matches and never a real one."""

import math
import time
from collections.abc import Hashable, Iterator
from itertools import islice, takewhile
from random import Random
from typing import Any

from gameserv.bots.search.leaks import find_leaks
from gameserv.bots.search.prior import Prior, learn
from gameserv.bots.search.simulator import CannotSearch, Simulator
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.secrecy import has_secrets
from gameserv.engine.encoding import codec
from gameserv.engine.room.state import RoomState

_STARTS = 100
_STEPS, _STEPS_IN_A_MATCH = 400, 80
_SECONDS_A_PHASE = 0.1
"""Of processor time, so that slow rules cannot run a room's job past its limit."""

_surveys: dict[Hashable, Prior | tuple[str, BaseException | None]] = {}
_MOST_KEPT = 64


def survey(rules: Rulebook, room_state: RoomState, settings: Any, timed: bool) -> Prior:
    """Each process surveys a game once for each set of options and seats."""
    simulator = Simulator(rules, room_state, settings, Random(0))
    options = codec.encode(room_state.meta.options)
    key = type(rules.game), options, simulator.seats, repr(settings), timed
    if key not in _surveys:
        if len(_surveys) >= _MOST_KEPT:
            del _surveys[next(iter(_surveys))]
        _surveys[key] = _survey(simulator, _SECONDS_A_PHASE if timed else math.inf)
    if isinstance(found := _surveys[key], tuple):
        raise CannotSearch(found[0]) from found[1]
    return found


def _survey(
    simulator: Simulator, seconds: float
) -> Prior | tuple[str, BaseException | None]:
    try:
        secret_sizes = find_leaks(simulator)
        if not has_secrets(simulator.rules.state_kind):
            return Prior()
        starts = _within(seconds, (simulator.new_match() for _ in range(_STARTS)))
        later = _within(seconds, islice(_play(simulator, starts), _STEPS))
        return learn(starts, later, secret_sizes)
    except CannotSearch as reason:
        return str(reason), None
    except Exception as error:
        return (
            f"the rules fail in a simulated match, with {type(error).__name__}",
            error,
        )


def _play(simulator: Simulator, starts: list[Any]) -> Iterator[Any]:
    for start in starts:
        simulator.rewind()
        yield from islice(simulator.random_play(start), _STEPS_IN_A_MATCH)


def _within(seconds: float, states: Iterator[Any]) -> list[Any]:
    end = time.process_time() + seconds
    first = list(islice(states, 1))
    return [*first, *takewhile(lambda _: time.process_time() < end, states)]
