"""The law that a removal, a drop or a stand-in never by itself makes a winner."""

from collections.abc import Iterator

from gameserv.engine.contract.game import Dropped
from gameserv.engine.errors import Refusal
from gameserv.engine.room.events import MatchEnded
from gameserv.engine.room.state import PLAYING
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.steps import Away, Leave, StandIn, Step, Tell


def check_fairness(sandbox: Sandbox) -> None:
    """Try each of these on each player, in copies of the sandbox."""
    if sandbox.room_state.meta.status is not PLAYING:
        return
    for step in _mishaps(sandbox):
        trial = sandbox.copy(sandbox.room_state)
        try:
            step.apply(trial)
        except Refusal:
            continue
        if winners := _winners(trial):
            raise AssertionError(
                f"If {step} now, that alone ends the match with the winners "
                f"{list(winners)}. Play on, or end it with no winner."
            )


def _mishaps(sandbox: Sandbox) -> Iterator[Step]:
    for player in sandbox.players:
        yield Leave(player, removed=True)
        yield Tell(player, Dropped())
        yield Away(player)
        yield StandIn(player)


def _winners(trial: Sandbox) -> tuple[int, ...]:
    """The winners of the match that the trial ended, if it ended one."""
    events = (event for change in trial.changes for event in change.events)
    ended = next((event for event in events if isinstance(event, MatchEnded)), None)
    return ended.winners if ended else ()
