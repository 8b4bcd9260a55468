"""The laws hold for sound games, and each fails for a game that breaks it."""

from itertools import count
from pathlib import Path

from attrs import evolve, frozen
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Dropped, Game, Map, Refusal, Setup
from gameserv.testing import GameLaws
from tests.support import highcard
from tests.support.highcard import HighCard, Play
from tests.support.toys import Fingers


class HighCardLaws(GameLaws, SynchronousTestCase):
    game = HighCard

    def test_it_takes_at_most_40_lines(self):
        lines = Path(highcard.__file__).read_text().splitlines()
        self.assertLessEqual(len([line for line in lines if line.strip()]), 40)


class FingersLaws(GameLaws, SynchronousTestCase):
    game = Fingers


@frozen
class Pile:
    cards: list[int]


@frozen
class Gone:
    player: int


class BrokenGames(SynchronousTestCase):
    def breaks(self, broken, law, message):
        class Laws(GameLaws):
            game = broken

        error = self.assertRaises(AssertionError, getattr(Laws(), f"test_{law}"))
        self.assertIn(message, str(error))

    def test_a_legal_command_that_is_refused(self):
        class Fussy(HighCard):
            def decide(self, state, player, command, context):
                if command == Play(13):
                    raise Refusal("unlucky", "Not that one.")
                return super().decide(state, player, command, context)

        self.breaks(Fussy, "whatever_legal_lists_is_accepted", "Not that one")

    def test_a_win_because_the_opponent_lost_their_connection(self):
        class Ruthless(HighCard):
            hears = (Dropped,)
            events = (*HighCard.events, Gone)

            def decide(self, state, player, command, context):
                if isinstance(command, Dropped):
                    return [Gone(player)]
                return super().decide(state, player, command, context)

            def evolve(self, state, event):
                if isinstance(event, Gone):
                    return evolve(state, hands=state.hands.without(event.player))
                return super().evolve(state, event)

            def result(self, state):
                alone = len(state.hands) == 1
                return list(state.hands) if alone else super().result(state)

        self.breaks(Ruthless, "no_removal_or_absence_makes_a_winner", "that alone ends")

    def test_a_state_changed_in_place(self):
        class Careless(Game[Pile]):
            setup = Setup(players=1)
            commands = (Play,)

            def start(self, options, seats, random):
                return Pile([])

            def legal(self, state, player):
                return [Play(1)]

            def decide(self, state, player, command, context):
                state.cards.append(command.card)
                raise Refusal("no", "No.")

            def result(self, state):
                return None

        self.breaks(Careless, "a_refusal_changes_nothing", "A state was changed")

    def test_an_evolve_that_depends_on_more_than_its_event(self):
        ticks = count()

        class Moody(HighCard):
            def evolve(self, state, move):
                state = super().evolve(state, move)
                return evolve(
                    state, played=(*state.played[:-1], (next(ticks), move.player))
                )

        self.breaks(
            Moody, "replaying_the_stored_events_gives_the_state", "replay differently"
        )

    def test_a_state_that_belies_its_type(self):
        class Loose(HighCard):
            def start(self, options, seats, random):
                hands = super().start(options, seats, random).hands
                return highcard.State(Map((p, list(hands[p])) for p in hands))

        self.breaks(
            Loose, "replaying_the_stored_events_gives_the_state", "once they are stored"
        )

    def test_a_game_that_gets_stuck(self):
        class Stuck(HighCard):
            setup = Setup(players=2)

            def result(self, state):
                return None

        self.breaks(Stuck, "random_play_ends", "Nobody can move")

    def test_a_view_that_forgets_spectators(self):
        class Exclusive(HighCard):
            def view(self, state, player):
                return state.hands.get(player) and {"hand": state.hands[player]}

        self.breaks(
            Exclusive, "every_viewer_can_be_shown_every_state", "must be a dict"
        )

    def test_a_view_that_hints_at_a_secret(self):
        class Boastful(HighCard):
            def view(self, state, player):
                return {
                    "best": max(max(hand, default=0) for hand in state.hands.values())
                }

        self.breaks(Boastful, "no_secret_leaks", "is shown a secret")

    def test_a_legal_that_depends_on_a_secret(self):
        class Helpful(HighCard):
            def legal(self, state, player):
                others = sum(sum(state.hands[p]) for p in state.hands if p != player)
                return super().legal(state, player)[:: 1 if others % 2 else -1]

        self.breaks(Helpful, "no_secret_leaks", "is shown a secret")

    def test_a_classic_message_that_carries_the_deal(self):
        class Laws(GameLaws):
            game = HighCard

            def classic_messages(self, change, viewer):
                return [repr(event) for event in change.events]

        error = self.assertRaises(AssertionError, Laws().test_no_secret_leaks)
        self.assertIn("is sent a secret", str(error))
