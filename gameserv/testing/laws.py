"""What holds for every game, checked over random matches."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, ClassVar

from attrs import evolve
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from gameserv.engine import allowed, codec, records
from gameserv.engine.errors import Refusal
from gameserv.engine.game import Game
from gameserv.engine.state import Change, RoomState, Status
from gameserv.testing.play import arbitrary_command, refused_though_legal
from gameserv.testing.purity import watched
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.secrecy import Twins
from gameserv.testing.trial import Failure, Law, Match, attempt

_MOST_PLAYERS = 6
_TRIES_A_STEP = 4


class GameLaws:
    """Mix this into a `TestCase`, and name the `game`."""

    game: ClassVar[type[Game[Any]]]
    options: ClassVar[Sequence[Any]] = (None,)
    """The values of the game's `Options` to play under; None is the default."""
    settings: ClassVar[Sequence[Any]] = (None,)
    classic_tells: ClassVar[Sequence[str]] = ()
    """Names of secret fields that the classic wire is bound to give away."""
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
                    if sandbox.table.meta.in_match(player):
                        sandbox.view(player)

        self.holds(law, watched(self.game))

    def test_random_play_ends(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            *_, sandbox = steps
            ever = range(sandbox.table.meta.next_player)
            assert all(winner in ever for winner in sandbox.winners or ()), (
                f"The winners {sandbox.winners} are not all players."
            )

        self.holds(law)

    def test_whatever_legal_lists_is_accepted(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            for sandbox in steps:
                offers = [(p, c) for p in sandbox.players for c in sandbox.legal(p)]
                tried = random.sample(offers, min(len(offers), _TRIES_A_STEP))
                for player, command in tried:
                    # As a client would send it back.
                    sent = codec.parse(codec.encode(codec.tagged(command)))
                    try:
                        read = sandbox.rules.commands.structure(sent)
                        sandbox.draft().command(player, read)
                    except Refusal as refusal:
                        raise refused_though_legal(player, command, refusal) from None

        self.holds(law)

    def test_a_refusal_changes_nothing(self) -> None:
        """Nor does anything else change a state in place, or fail without refusing."""

        def law(steps: Iterator[Sandbox], random: Random) -> None:
            for sandbox in steps:
                before = codec.encode(sandbox.state)
                for player in sandbox.players:
                    borrowed = sandbox.legal(random.choice(sandbox.players))[:1]
                    for command in [*borrowed, None]:
                        with suppress(Refusal):
                            command = command or arbitrary_command(sandbox, random)
                            sandbox.draft().command(player, command)
                assert codec.encode(sandbox.state) == before, "A state was changed."

        self.holds(law)

    def test_replaying_the_stored_events_gives_the_state(self) -> None:
        def law(steps: Iterator[Sandbox], random: Random) -> None:
            *_, sandbox = steps
            rules, changes = sandbox.rules, sandbox.changes
            for change in changes:
                entry = records.write_entry(rules, change)
                assert records.replay(rules, change.before, entry) == change.after, (
                    f"{change.events} replay otherwise once they are stored."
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
                if sandbox.table.meta.status is not Status.WAITING:
                    _check_view(sandbox, random.choice([None, *sandbox.players]))

        self.holds(law)

    def test_no_secret_leaks(self) -> None:
        """What differs only in a viewer's `Secret`s looks the same to him."""

        def law(steps: Iterator[Sandbox], random: Random) -> None:
            twins, checked = Twins(random), 0
            for sandbox in steps:
                for change in sandbox.changes[checked:]:
                    viewer = random.choice([None, *change.after.meta.players.seats()])
                    self._check_secrecy(sandbox, twins, change, viewer)
                checked = len(sandbox.changes)

        self.holds(law)

    def classic_messages(self, change: Change, viewer: int) -> object:
        """Override this to return what the classic wire tells a player of a change."""
        return None

    def _check_secrecy(
        self, sandbox: Sandbox, twins: Twins, change: Change, viewer: int | None
    ) -> None:
        def twin(room_state: RoomState, told: Sequence[str] = ()) -> RoomState:
            return evolve(room_state, state=twins.of(room_state.state, viewer, told))

        def shown(room_state: RoomState) -> bytes:
            player = viewer if room_state.meta.in_match(viewer) else None
            view = room_state.state and sandbox.rules.game.view(
                room_state.state, player
            )
            legal = allowed.legal(sandbox.rules, room_state, viewer)
            return codec.encode([view, [codec.tagged(each) for each in legal]])

        real, other = shown(change.after), shown(twin(change.after))
        assert real == other, (
            f"{'A spectator' if viewer is None else f'Player {viewer}'} is shown a "
            f"secret. His view and `legal` are {real.decode()}, but with other "
            f"secrets they would be {other.decode()}."
        )
        told = self.classic_tells
        sent = None if viewer is None else self.classic_messages(change, viewer)
        if viewer is not None and sent is not None:
            events = twins.of(change.events, viewer, told)
            before, after = twin(change.before, told), twin(change.after, told)
            twin_change = evolve(change, before=before, events=events, after=after)
            sent_too = self.classic_messages(twin_change, viewer)
            assert sent == sent_too, f"{viewer} is sent a secret: {sent} or {sent_too}"

    def holds(self, law: Law, game: type[Game[Any]] | None = None) -> None:
        """Try `law` on random matches. It gets their steps, and a generator."""
        if failure := self.first_failure(law, game or self.game):
            failure.error.add_note("\n".join(failure.story()))
            raise failure.error

    def first_failure(self, law: Law, game: type[Game[Any]]) -> Failure | None:
        failures: list[Failure] = []

        @settings(
            max_examples=self.matches,
            derandomize=True,
            database=None,
            deadline=None,
            # A smaller seed is no simpler match, and each try plays a whole one.
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.data())
        def search(data: st.DataObject) -> None:
            match = self._draw(data, game)
            # Not raised: Hypothesis would call a game that reads the clock flaky.
            if not failures and (failure := attempt(law, match)):
                failures.append(failure)

        search()
        return failures[0] if failures else None

    def _draw(self, data: st.DataObject, game: type[Game[Any]]) -> Match:
        seed = data.draw(st.integers(0, 2**32))
        options = data.draw(st.sampled_from(self.options)) or game.Options()
        chosen = data.draw(st.sampled_from(self.settings))
        setup = self.game().setup_for(options)
        most = max(min(setup.players, _MOST_PLAYERS), setup.min_players)
        players = data.draw(st.integers(max(setup.min_players, 1), most))
        one_left_first = setup.players > 1 and data.draw(st.booleans())
        mischief = data.draw(st.integers(0, 8))
        return Match(game, options, chosen, seed, players, one_left_first, mischief)


def _check_view(sandbox: Sandbox, player: int | None) -> None:
    game = sandbox.rules.game
    if not sandbox.table.meta.in_match(player):
        player = None
    view = sandbox.view(player)
    raw = codec.parse(codec.encode(view))
    assert isinstance(raw, dict), "A view must be a dict or an attrs value."
    if game.View is not None:
        codec.structure(raw, game.View, "view")
    if sandbox.rules.has_own_view and player is not None:
        shared = sandbox.view(None)
        assert codec.encode(shared).endswith(b'"mine":null}'), "`mine` must be last."
        assert view == evolve(shared, mine=game.own_view(sandbox.state, player)), (
            "With `own_view`, views may differ in `mine` alone."
        )
