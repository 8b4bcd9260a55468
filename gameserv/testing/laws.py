"""What holds for every game, checked over random matches."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from random import Random
from typing import Any, ClassVar

from attrs import evolve

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.choices import drawn_from
from gameserv.engine.contract.game import Game
from gameserv.engine.contract.secrecy import has_secrets
from gameserv.engine.encoding import codec, records
from gameserv.engine.errors import Refusal
from gameserv.engine.room.log import ChangeLog
from gameserv.engine.room.state import Change, Status
from gameserv.testing.fairness import check_fairness
from gameserv.testing.leaks import LeakFinder, check_classic_messages
from gameserv.testing.play import arbitrary_command, refused_though_legal
from gameserv.testing.purity import watched
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.trial import Failure, Law, Match, attempt
from gameserv.testing.twins import Twins

_MOST_PLAYERS = 6
_TRIES_A_STEP = 4
_FIRST_STATES = 4
"""In these and in the last, secrecy is checked for every viewer, not only for one."""

_FAIRNESS_EVERY = 5
"""One step in so many, since each is tried four times for each player."""


class GameLaws:
    """Mix this into a `TestCase`, and name the `game`."""

    game: ClassVar[type[Game[Any]]]
    options: ClassVar[Sequence[Any]] = (None,)
    """The values of the game's `Options` to play under; None is the default."""
    settings: ClassVar[Sequence[Any]] = (None,)
    classic_tells: ClassVar[Sequence[str]] = ()
    """Names of secret fields that the classic protocol has to reveal."""
    matches: ClassVar[int] = 12
    """How many to play for each law."""
    watched_steps: ClassVar[int | None] = 20
    """How much of a match is watched for purity, which is slow; None is all of it."""

    def test_the_rules_are_pure(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            for sandbox in islice(steps, self.watched_steps):
                if sandbox.state is not None:
                    player = random.choice([None, *sandbox.players])
                    sandbox.view(None)
                    _check_log(sandbox, player)
                    if sandbox.room_state.meta.in_match(player):
                        sandbox.view(player)

        self.holds(law, watched(self.game))

    def test_random_play_ends(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            *_, sandbox = steps
            ever = range(sandbox.room_state.meta.next_player)
            assert all(winner in ever for winner in sandbox.winners or ()), (
                f"The winners {sandbox.winners} are not all players."
            )

        self.holds(law)

    def test_whatever_legal_lists_is_accepted(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            for sandbox in steps:
                offers = [(p, c) for p in sandbox.players for c in sandbox.legal(p)]
                tried = random.sample(offers, min(len(offers), _TRIES_A_STEP))
                for player, offer in tried:
                    command = drawn_from(offer, random)
                    # As a client would send it back.
                    sent = codec.parse(codec.encode(codec.tagged(command)))
                    try:
                        read = sandbox.rules.commands.structure(sent)
                        sandbox.transaction().command(player, read)
                    except Refusal as refusal:
                        raise refused_though_legal(player, command, refusal) from None

        self.holds(law)

    def test_a_refusal_changes_nothing(self) -> None:
        """A stray command may be refused, but may not raise or change a state."""

        def law(steps: Iterator[Sandbox], random: Random) -> None:
            for sandbox in steps:
                before = codec.encode(sandbox.state)
                for player in sandbox.players:
                    borrowed = sandbox.legal(random.choice(sandbox.players))[:1]
                    for command in [*borrowed, None]:
                        with suppress(Refusal):
                            command = command or arbitrary_command(
                                sandbox, random, player
                            )
                            sandbox.transaction().command(player, command)
                assert codec.encode(sandbox.state) == before, "A state was changed."

        self.holds(law)

    def test_replaying_the_stored_events_gives_the_state(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            *_, sandbox = steps
            rules, changes = sandbox.rules, sandbox.changes
            for change in changes:
                entry = codec.parse(records.write_entry(rules, change))
                replayed = records.read_change(rules, change.before, entry, check=False)
                assert replayed.after == change.after, (
                    f"{change.events} replay differently once they are stored."
                )
            for change in [*random.sample(changes, min(len(changes), 20)), changes[-1]]:
                snapshot = records.write_snapshot(rules, change.after)
                assert records.read_snapshot(rules, snapshot) == change.after, (
                    f"{change.after.state} does not come back as it was stored."
                )

        self.holds(law)

    def test_every_viewer_can_be_shown_every_state(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            for sandbox in steps:
                if sandbox.room_state.meta.status is not Status.WAITING:
                    _check_view(sandbox, random.choice([None, *sandbox.players]))

        self.holds(law)

    def test_no_removal_or_absence_makes_a_winner(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            for sandbox in steps:
                if random.randrange(_FAIRNESS_EVERY) == 0:
                    check_fairness(sandbox)

        self.holds(law)

    def test_no_secret_leaks(self) -> None:
        """States that differ only in what a viewer may not know look the same."""
        rules, finder = Rulebook("sandbox", self.game), LeakFinder()
        marked = has_secrets(rules.state_kind)

        def law(steps: Iterator[Sandbox], random: Random) -> None:
            twins, checked, states = Twins(), 0, 0
            for sandbox in steps:
                for change in sandbox.changes[checked:]:
                    after = change.after
                    viewers = [None, *after.meta.players.seats()]
                    one = random.choice(viewers)
                    if marked and after.state is not None:
                        states += 1
                        tries = [(one, random.random() < 0.5)]
                        if states <= _FIRST_STATES or after.meta.status is Status.OVER:
                            tries = list(product(viewers, [False, True]))
                        for viewer, invent in tries:
                            finder.check(sandbox.copy(after, 0), viewer, random, invent)
                    if one is not None:
                        messages, told = self.classic_messages, self.classic_tells
                        check_classic_messages(
                            messages, told, twins, change, one, random
                        )
                checked = len(sandbox.changes)

        self.holds(law)
        for name, reason in finder.untested(rules):
            self._not_checked(f"`{name}` could not be varied: {reason}")

    def classic_messages(self, change: Change, viewer: int) -> object:
        """Override this to return what the classic protocol sends a player."""
        return None

    def _not_checked(self, problem: str) -> None:
        warnings.warn(f"Secrecy was not checked in full: {problem}.", stacklevel=2)

    def holds(self, law: Law, game: type[Game[Any]] | None = None) -> None:
        """Try `law` on random matches. It gets their steps, and a generator."""
        if failure := self.first_failure(law, game or self.game):
            failure.error.add_note("\n".join(failure.story()))
            raise failure.error

    def first_failure(self, law: Law, game: type[Game[Any]]) -> Failure | None:
        matches = (self._match(number, game) for number in self._numbers())
        return next(filter(None, (attempt(law, match) for match in matches)), None)

    def _numbers(self) -> range:
        return range(self.matches)

    def _match(self, number: int, game: type[Game[Any]]) -> Match:
        """The same every time. Options and settings are taken in turn."""
        random = Random(number)
        turn, place = divmod(number, len(self.options))
        options = self.options[place] or game.Options()
        settings = self.settings[(turn + place) % len(self.settings)]
        setup = self.game().setup_for(options)
        most = max(min(setup.players, _MOST_PLAYERS), setup.min_players)
        return Match(
            game,
            options,
            settings,
            seed=number,
            players=random.randint(max(setup.min_players, 1), most),
            one_left_first=setup.players > 1 and number % 2 == 1,
            mischief=random.randint(0, 8) if number else 0,
            thorough=number % 3 != 2,
        )


def _check_log(sandbox: Sandbox, player: int | None) -> None:
    if "log" in sandbox.rules.hooks:
        codec.encode(ChangeLog(sandbox.rules.game, sandbox.changes[-1]).lines(player))


def _check_view(sandbox: Sandbox, player: int | None) -> None:
    game = sandbox.rules.game
    if not sandbox.room_state.meta.in_match(player):
        player = None
    _check_log(sandbox, player)
    view = sandbox.view(player)
    raw = codec.parse(codec.encode(view))
    assert isinstance(raw, dict), "A view must be a dict or an attrs value."
    if game.View is not None:
        codec.structure(raw, game.View, "view")
    if "own_view" in sandbox.rules.hooks and player is not None:
        shared = sandbox.view(None)
        assert codec.encode(shared).endswith(b'"mine":null}'), "`mine` must be last."
        assert view == evolve(shared, mine=game.own_view(sandbox.state, player)), (
            "With `own_view`, views may differ in `mine` alone."
        )
