"""One law tried on one match, and the search for a shorter match that breaks it."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random
from traceback import extract_tb
from typing import Any

from attrs import evolve, frozen

from gameserv.engine.contract.game import Game
from gameserv.testing.play import RandomPlay, scripted_play
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.steps import Step

Law = Callable[[Iterator[Sandbox], Random], None]

_OTHER_DEALS = 200
_SHORTENING_SECONDS = 10
_MOST_TOLD = 60
_LONGEST_STATE = 400


@frozen
class Match:
    """All that decides a random match."""

    game: type[Game[Any]]
    options: Any
    settings: Any
    seed: int
    players: int
    one_left_first: bool
    """So that seats are not numbered from 0."""
    mischief: int
    thorough: bool
    """Whether it avoids timeouts, resignations and leaves that would end it."""


class MatchSandbox(Sandbox):
    """Counts the commands that were accepted, by class."""

    def __init__(self, match: Match) -> None:
        self.accepted: Counter[type] = Counter()
        super().__init__(match.game, 0, match.options, match.settings, match.seed)

    def do(self, player: int | None, command: object) -> list[Any]:
        events = super().do(player, command)
        self.accepted[type(command)] += 1
        return events


@frozen
class Failure:
    match: Match
    error: Exception
    seating: Sequence[Step]
    moves: Sequence[Step]
    state: Any

    @property
    def length(self) -> int:
        return len(self.seating) + len(self.moves)

    def is_like(self, other: "Failure") -> bool:
        return _origin(self.error) == _origin(other.error)

    def story(self) -> Iterator[str]:
        yield f"With seed {self.match.seed}:"
        if self.length > _MOST_TOLD:
            yield "   ..."
        numbered = list(enumerate([*self.seating, *self.moves], 1))
        yield from (f"{number:4}. {step}" for number, step in numbered[-_MOST_TOLD:])
        if self.state is not None:
            state = repr(self.state)
            more = "..." if len(state) > _LONGEST_STATE else ""
            yield f"The last state: {state[:_LONGEST_STATE]}{more}"


def attempt(
    law: Law,
    match: Match,
    script: Sequence[Step] | None = None,
    most_steps: int | None = None,
) -> Failure | None:
    """Play by the script, or with none at random."""
    sandbox, seated = None, None
    try:
        sandbox = MatchSandbox(match)
        if match.one_left_first:
            sandbox.leave(sandbox.join())
        for _ in range(match.players):
            sandbox.join()
        seated = len(sandbox.steps)
        if script is None:
            play = RandomPlay(sandbox, match.seed, match.mischief, True, match.thorough)
            steps = play.steps()
        else:
            steps = scripted_play(sandbox, script)
        law(islice(steps, most_steps), Random(match.seed))
    except Exception as error:
        taken = sandbox.steps if sandbox else []
        seating = taken[:seated]
        state = sandbox.state if sandbox else None
        return Failure(match, error, seating, taken[len(seating) :], state)
    return None


def shortest(law: Law, failure: Failure) -> Failure:
    """The same fault in as few steps as a bounded search finds."""
    give_up = time.monotonic() + _SHORTENING_SECONDS
    best = failure

    def improves(match: Match, script: Sequence[Step] | None) -> bool:
        nonlocal best
        if time.monotonic() > give_up:
            return False
        most_steps = len(best.moves) + 2 if script is None else None
        found = attempt(law, match, script, most_steps)
        if found and found.is_like(best) and found.length < best.length:
            best = found
            return True
        return False

    def leave_out_moves() -> None:
        run = len(best.moves)
        while run:
            end = len(best.moves)
            while end > 0:
                start = max(end - run, 0)
                improves(best.match, [*best.moves[:start], *best.moves[end:]])
                end = min(start, len(best.moves))
            run //= 2

    leave_out_moves()
    first = failure.match
    fewest = max(first.game().setup_for(first.options).min_players, 1)
    for seed in range(_OTHER_DEALS):
        plain = evolve(first, players=fewest, one_left_first=False, mischief=0)
        if improves(evolve(first if seed % 4 == 3 else plain, seed=seed), None):
            leave_out_moves()
    return best


def _origin(error: Exception) -> object:
    raised = extract_tb(error.__traceback__)[-1]
    return type(error), raised.filename, raised.lineno
