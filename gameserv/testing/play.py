"""Random matches, for the laws and for a game's own properties."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

import attrs

from gameserv.engine.contract.choices import drawn_from, is_offered
from gameserv.engine.contract.game import Attended, Deserted, Dropped, Returned
from gameserv.engine.contract.values import free_fields
from gameserv.engine.encoding.wording import in_words
from gameserv.engine.errors import Refusal
from gameserv.engine.room import allowed
from gameserv.engine.room.commands import Undo
from gameserv.engine.room.state import Status
from gameserv.engine.room.transaction import Transaction
from gameserv.testing.generate import hints_in, random_command, refilled
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.steps import Do, Join, Leave, Step, Tell, TimeOut

MOST_STEPS = 20_000
_TIMEOUT_CHANCE = 0.05
_UNLISTED_CHANCE = 0.15
_OPTIONAL_CHANCE = 0.15
_TRIES_WHEN_STUCK = 300
_MOST_THOROUGH_STEPS = 500
_MOST_REPEATS = 30
"""After so many steps with the same legal commands, only the clock may end a turn."""


def random_play(sandbox: Sandbox, seed: int, mischief: int = 0) -> Iterator[Sandbox]:
    """Play to the end by `legal`, `may` and timeouts, yielding before each step.

    `mischief` is how many steps, early on, are instead a join, a leave, a drop or an
    arbitrary command. Raises AssertionError if the match gets stuck or never ends.
    """
    return RandomPlay(sandbox, seed, mischief).steps()


class RandomPlay:
    """`unlisted` mixes in commands that are made from their schemas.

    `thorough` avoids the short ways to end a match (a timeout, a resignation, a leave),
    so that its later parts are tested too.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        seed: int,
        mischief: int = 0,
        unlisted: bool = False,
        thorough: bool = False,
    ) -> None:
        self._sandbox = sandbox
        self._random = Random(seed)
        self._mischief = mischief
        self._unlisted = unlisted
        self._thorough_steps = _MOST_THOROUGH_STEPS if thorough else 0
        # Half of them have no needless timeout at all, since one may end a turn early.
        self._prompt = thorough and seed % 2 == 0
        self._awaited: dict[int, list[Any]] = {}
        self._repeats = 0

    def steps(self) -> Iterator[Sandbox]:
        for _ in range(MOST_STEPS):
            yield self._sandbox
            if self._sandbox.winners is not None:
                return
            self._thorough_steps -= 1
            if self._mischief and self._random.random() < 0.2:
                self._mischief -= 1
                with suppress(Refusal):
                    self._make_mischief()
            else:
                self._step()
        raise AssertionError(f"The match is not over after {MOST_STEPS} steps.")

    @property
    def _thorough(self) -> bool:
        return self._thorough_steps > 0 and self._repeats < _MOST_REPEATS

    def _step(self) -> None:
        sandbox, random = self._sandbox, self._random
        awaited = {p: legal for p in sandbox.players if (legal := sandbox.legal(p))}
        self._repeats = self._repeats + 1 if awaited == self._awaited else 0
        self._awaited = awaited
        if self._try_optional():
            return
        chance = _UNLISTED_CHANCE if awaited else 0.8
        tries = self._unlisted and random.random() < chance
        if tries and self._try_unlisted(may_resign=not self._thorough):
            return
        if sandbox.deadline is not None and (not awaited or self._lets_time_run_out()):
            sandbox.time_out()
        elif awaited:
            player = random.choice(list(awaited))
            self._move(player, awaited[player])
        elif not _add_player(sandbox):
            self.get_unstuck()

    def get_unstuck(self) -> None:
        """Nobody is awaited and no clock runs, so look for a command that helps."""
        taken = len(self._sandbox.steps)
        for _ in range(_TRIES_WHEN_STUCK):
            if self._try_unlisted(may_resign=False):
                return
            del self._sandbox.steps[taken:]
        raise AssertionError("Nobody can move, no clock runs, and there is no result.")

    def _lets_time_run_out(self) -> bool:
        if self._random.random() >= _TIMEOUT_CHANCE:
            return False
        return not self._thorough or not (
            self._prompt or self._ends(Transaction.timeout, self._sandbox.deadline)
        )

    def _move(self, player: int, legal: list[Any]) -> None:
        sandbox, random = self._sandbox, self._random
        command = random.choice(legal)
        if self._thorough and self._resigns(player, command):
            command = random.choice([c for c in legal if c != command] or legal)
        command = drawn_from(command, random)
        kind: type = type(command)
        if free := free_fields(kind):
            with suppress(Refusal):
                hints = hints_in(sandbox.state)
                filled = refilled(sandbox.rules, command, free, random, hints)
                sandbox.do(player, filled)
                return
        _do_legal(sandbox, player, command)

    def _try_optional(self) -> bool:
        """Now and then send a command of `may`; say whether it had an effect."""
        sandbox, random, before = self._sandbox, self._random, self._sandbox.state
        rules, room_state = sandbox.rules, sandbox.room_state
        offers = [
            (player, offer)
            for player in sandbox.players
            for offer in allowed.game_may(rules, room_state, player)
        ]
        if room_state.undo and room_state.meta.setup(rules.game).free_undo:
            offers += [(player, Undo()) for player in room_state.undo.checkpoints]
        if offers and random.random() < _OPTIONAL_CHANCE:
            player, offer = random.choice(offers)
            command = drawn_from(offer, random)
            # `may` holds only an example of some commands, so it may be refused.
            with suppress(Refusal):
                if not self._resigns(player, command):
                    sandbox.do(player, command)
        return bool(sandbox.state != before)

    def _try_unlisted(self, may_resign: bool) -> bool:
        """Send a command that `legal` may not list; say whether it had an effect."""
        sandbox, before = self._sandbox, self._sandbox.state
        if sandbox.players and sandbox.rules.game.commands:
            player = self._random.choice(sandbox.players)
            with suppress(Refusal):
                command = arbitrary_command(sandbox, self._random, player)
                if may_resign or not self._resigns(player, command):
                    sandbox.do(player, command)
        return bool(sandbox.state != before)

    def _make_mischief(self) -> None:
        sandbox, random = self._sandbox, self._random
        player = random.choice(sandbox.players) if sandbox.players else None
        action = random.choice(["join", "leave", "drop", "desert", *["command"] * 4])
        if player is None or action == "join":
            sandbox.join()
        elif action == "leave":
            if not (self._thorough and self._ends(lambda it: it.leave(player))):
                sandbox.leave(player)
        elif action == "drop":
            sandbox.tell(player, random.choice([Dropped(), Returned()]))
        elif action == "desert":
            sandbox.tell(None, Deserted())
            sandbox.tell(None, Attended())
        else:
            self._try_unlisted(may_resign=not self._thorough)

    def _resigns(self, player: int, command: Any) -> bool:
        """A command with no fields that ends the match is most likely a resignation."""
        is_bare = not attrs.fields(type(command))
        return is_bare and self._ends(lambda it: it.command(player, command))

    def _ends(
        self, step: Callable[[Transaction], object], at: float | None = None
    ) -> bool:
        """Whether the step would end the match. The sandbox stays as it is."""
        sandbox = self._sandbox
        now, drawn = sandbox.now, sandbox.random.getstate()
        sandbox.now = now if at is None else max(now, at + 1e-6)
        try:
            step(transaction := sandbox.transaction())
        except Exception:
            return False  # take the step, so that the fault shows in the trace
        finally:
            sandbox.now = now
            sandbox.random.setstate(drawn)
        return transaction.meta.status is Status.OVER


def scripted_play(sandbox: Sandbox, script: Iterable[Step]) -> Iterator[Sandbox]:
    """Like `random_play`, but it takes those of these steps that can be taken."""
    yield sandbox
    for step in script:
        if sandbox.winners is not None:
            return
        with suppress(Refusal):
            _take(sandbox, step)
        yield sandbox
    awaited = any(map(sandbox.legal, sandbox.players))
    idle = sandbox.winners is None and sandbox.deadline is None and not awaited
    if idle and not _add_player(sandbox):
        RandomPlay(sandbox, 0).get_unstuck()


def arbitrary_command(sandbox: Sandbox, random: Random, player: int) -> Any:
    """A legal command with one field changed, or any command of the right shape."""
    rules, hints = sandbox.rules, hints_in(sandbox.state)
    offers = [each for each in sandbox.legal(player) if attrs.fields(type(each))]
    if offers and random.random() < 0.5:
        offer = random.choice(offers)
        name = random.choice(list(attrs.fields_dict(type(offer))))
        return refilled(rules, offer, [name], random, hints)
    return random_command(
        rules, random.choice(list(rules.game.commands)), random, hints
    )


def _take(sandbox: Sandbox, step: Step) -> None:
    match step:
        case Do(int(player), command) if is_offered(command, sandbox.legal(player)):
            _do_legal(sandbox, player, command)
        case Do(player, command):
            sandbox.do(player, command)
        case Join():
            sandbox.join()
        case Leave(player):
            sandbox.leave(player)
        case Tell(player, news):
            sandbox.tell(player, news)
        case TimeOut() if sandbox.deadline is not None:
            sandbox.time_out()


def refused_though_legal(player: int, command: Any, why: Refusal) -> AssertionError:
    return AssertionError(
        f"`legal` offers player {player} `{in_words(command)}`, which is refused: {why}"
    )


def _do_legal(sandbox: Sandbox, player: int, command: Any) -> None:
    try:
        sandbox.do(player, command)
    except Refusal as refusal:
        raise refused_though_legal(player, command, refusal) from None


def _add_player(sandbox: Sandbox) -> bool:
    """A room that is short of players may be waiting for more."""
    setup = sandbox.room_state.meta.setup(sandbox.rules.game)
    if len(sandbox.players) < min(max(setup.min_players, 4), setup.players):
        with suppress(Refusal):
            sandbox.join()
            return True
    return False
