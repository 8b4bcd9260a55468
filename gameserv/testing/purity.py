"""A game that fails as soon as one of its functions is not pure."""

import random
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from gameserv.engine.contract.game import Context, Game, rewound
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal

_FUNCTIONS = (
    *("start", "legal", "decide", "evolve", "view"),
    *("own_view", "result", "deadline", "carry", "may", "log"),
)
_CLOCKS = {
    *("time", "monotonic", "perf_counter", "process_time", "clock_gettime"),
    *("time_ns", "monotonic_ns", "perf_counter_ns", "process_time_ns"),
    *("localtime", "gmtime", "ctime", "strftime"),
    *("datetime.now", "datetime.utcnow", "datetime.today", "date.today"),
}
_GLOBAL_GENERATOR = random.random.__self__  # type: ignore[attr-defined]
_READS_THE_CLOCK = "reads the clock {}; use `context.now`"
_DRAWS = "uses global randomness {}; use the `random` of `start`, `move` or `context`"


def watched(game: type[Game[Any]]) -> type[Game[Any]]:
    running: list[str] = []

    def watch(name: str) -> Callable[..., Any]:
        def function(self: Game[Any], *arguments: Any, **named: Any) -> Any:
            def call(given: Iterable[Any]) -> Any:
                return getattr(super(subclass, self), name)(*given, **named)

            if running:  # the outer call is watched already
                return call(arguments)
            running.append(name)
            try:
                return _call_purely(
                    name, lambda: call(map(rewound, arguments)), arguments
                )
            finally:
                running.pop()

        return function

    own = [name for name in _FUNCTIONS if getattr(game, name) != getattr(Game, name)]
    subclass: Any = type(game.__name__, (game,), {name: watch(name) for name in own})
    return subclass  # type: ignore[no-any-return]


def _call_purely(name: str, call: Callable[[], Any], arguments: tuple[Any, ...]) -> Any:
    last = arguments[-1].random if isinstance(arguments[-1], Context) else arguments[-1]
    generator = last if isinstance(last, random.Random) else None
    # What `prepare` made for `start` need not be JSON.
    values = [a for a in arguments if name != "start" and not isinstance(a, Context)]
    before, drawn = codec.encode(values), generator and generator.getstate()
    with _tripwire() as faults:
        answer = _answer(call)
    assert not faults, f"`{name}` {faults[0]}."
    assert codec.encode(values) == before, (
        f"`{name}` changes a state in place; make a new one with `attrs.evolve`."
    )
    if generator and drawn:
        generator.setstate(drawn)
    again = _answer(call)
    assert answer == again or repr(answer) == repr(again), (
        f"`{name}` gives two answers to the same arguments, so it depends on "
        "something else, such as a global or an attribute of the game."
    )
    if isinstance(answer, Refusal):
        raise answer
    return answer


def _answer(call: Callable[[], Any]) -> Any:
    try:
        answer = call()
        return list(answer) if isinstance(answer, Iterator) else answer
    except Refusal as refusal:
        return refusal


@contextmanager
def _tripwire() -> Iterator[list[str]]:
    """A profiler sees a call however it was imported, as no patch would."""
    faults: list[str] = []

    def see(frame: FrameType, event: str, called: Any) -> None:
        fault = None
        if event == "c_call":
            fault = _fault_in(called)
        elif event == "call" and frame.f_code is random.Random.seed.__code__:
            fault = _DRAWS if frame.f_locals["a"] is None else None
        # An author's tests may load Hypothesis, which times garbage collection.
        if fault and _package_of(frame) != "hypothesis":
            faults.append(fault.format(_place(frame)))

    profiler = sys.getprofile()
    sys.setprofile(see)
    try:
        yield faults
    finally:
        sys.setprofile(profiler)


def _fault_in(builtin: Any) -> str | None:
    name = builtin.__qualname__
    if name in _CLOCKS:
        return _READS_THE_CLOCK
    if name == "urandom" or builtin.__self__ is _GLOBAL_GENERATOR:
        return _DRAWS
    return None


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _place(frame: FrameType) -> str:
    while frame.f_back and _package_of(frame) in sys.stdlib_module_names:
        frame = frame.f_back
    return f"at {Path(frame.f_code.co_filename).name}:{frame.f_lineno}"
