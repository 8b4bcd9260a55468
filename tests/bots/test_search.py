from collections import Counter
from random import Random

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Budget, Map
from gameserv.bots.levels import driver_for
from gameserv.bots.search.sampler import Sampler
from gameserv.bots.search.simulator import Simulator
from gameserv.bots.search.survey import survey
from gameserv.cli.arena.contest import Contest, Outcome
from gameserv.cli.starter.rules import Rules as Dice
from gameserv.engine.catalog import Rulebook
from gameserv.engine.room import commands
from gameserv.games.bela.cards import PACK
from gameserv.games.bela.model import Phase
from gameserv.games.bela.rules import Bela
from gameserv.games.memory.rules import Memory
from gameserv.testing import Sandbox
from tests.bench.tictactoe import Grid, Mark, TicTacToe
from tests.bots import games
from tests.bots.games import Pick
from tests.support.highcard import HighCard
from tests.support.toys import Fingers, Show


def started(game, players=2, seed=0):
    sandbox = Sandbox(game, players, seed=seed)
    if not sandbox.room_state.meta.match:
        sandbox.do(0, commands.Start())
    return sandbox


def mover(sandbox):
    while not (awaited := [each for each in sandbox.players if sandbox.legal(each)]):
        sandbox.time_out()
    return awaited[0]


def search(sandbox, seed=0, iterations=30):
    """The choice, the bot's next random number, and why it fell back if it did."""

    def fail(error):
        raise error

    player, random, budget = mover(sandbox), Random(seed), Budget(iterations=iterations)
    driver = driver_for(
        sandbox.rules, "search", sandbox.settings, budget, player, random, fail
    )
    command = driver.move([sandbox.state], sandbox.room_state)
    return command, random.random(), driver.fallback


def bela_in(phase, players):
    sandbox = started(Bela, players)
    while True:
        legal = sandbox.legal(player := mover(sandbox))
        late = phase is not Phase.PLAYING or sum(sandbox.state.deal.tricks) > 1
        if sandbox.state.phase is phase and late and len(legal) > 1:
            return sandbox
        sandbox.do(player, legal[-1])


def with_hands_passed_on(state, player):
    """The other players' cards, dealt again between them."""
    deal = state.deal
    cards = [c for seat in state.seats if seat != player for c in deal.hands[seat]]
    hands = Map(
        (seat, hand if seat == player else tuple(cards.pop() for _ in hand))
        for seat, hand in deal.hands.items()
    )
    return evolve(state, deal=evolve(deal, hands=hands))


class NoCheating(SynchronousTestCase):
    """Not only the choice is the same, but so is each random number that led to it."""

    def assertBlind(self, sandbox, other, seeds=4, iterations=30):
        player = mover(sandbox)
        real, view = sandbox.state, sandbox.view(player)
        choices = [search(sandbox, seed, iterations) for seed in range(seeds)]
        self.assertEqual({fallback for *_, fallback in choices}, {None})
        sandbox.state = other
        self.assertNotEqual(other, real)
        self.assertEqual(sandbox.view(player), view)
        again = [search(sandbox, seed, iterations) for seed in range(seeds)]
        self.assertEqual(again, choices)

    def assertBlindToTheBox(self):
        sandbox = started(games.Guessing)
        other = evolve(sandbox.state, content=(sandbox.state.content + 1) % 4)
        self.assertBlind(sandbox, other)

    def test_a_single_secret(self):
        self.assertBlindToTheBox()

    def test_a_search_that_peeks_would_be_caught(self):
        self.patch(Sampler, "sample", lambda sampler: sampler._state)
        self.assertRaises(self.failureException, self.assertBlindToTheBox)

    def test_a_secret_size(self):
        for size in 0, 3:
            sandbox = started(games.Coins)
            sandbox.state = evolve(sandbox.state, content=Map({1: ("coin",)}))
            other = evolve(sandbox.state, content=Map({1: ("coin",) * size}))
            self.assertBlind(sandbox, other)

    def test_a_hand_of_cards(self):
        sandbox = started(HighCard)
        hands = Map({0: (2, 7, 12), 1: (1, 3, 4)})
        sandbox.state = evolve(sandbox.state, hands=hands)
        self.assertBlind(sandbox, evolve(sandbox.state, hands=hands.set(1, (8, 9, 13))))

    def test_a_move_made_in_secret(self):
        sandbox = started(Fingers)
        sandbox.do(0, Show(0))
        self.assertBlind(sandbox, evolve(sandbox.state, shown=Map({0: 5})))

    def test_memorys_faces(self):
        sandbox = started(Memory)
        faces = sandbox.state.faces
        other = evolve(sandbox.state, faces=(*faces[1:], faces[0]))
        self.assertBlind(sandbox, other, seeds=1, iterations=8)

    def test_belas_hands(self):
        for phase, players in (Phase.BIDDING, 3), (Phase.PLAYING, 4):
            sandbox = bela_in(phase, players)
            other = with_hands_passed_on(sandbox.state, mover(sandbox))
            self.assertBlind(sandbox, other, seeds=1, iterations=8)


class Sampling(SynchronousTestCase):
    def samples(self, sandbox, count=30):
        rules, room_state, settings = (
            sandbox.rules,
            sandbox.room_state,
            sandbox.settings,
        )
        sampler = Sampler(
            Simulator(rules, room_state, settings, Random(0)),
            sandbox.state,
            mover(sandbox),
            survey(rules, room_state, settings, timed=False),
            lambda field, key, value: True,
        )
        return [sampler.sample() for _ in range(count)]

    def test_cards_come_from_the_rest_of_the_deck(self):
        sandbox = started(HighCard)
        sandbox.do(0, played := sandbox.legal(0)[0])
        held = {card for each in self.samples(sandbox, 80) for card in each.hands[0]}
        self.assertEqual(held, {*range(1, 14)} - {played.card, *sandbox.state.hands[1]})

    def test_a_pack_is_shared_between_fields(self):
        for each in self.samples(bela_in(Phase.BIDDING, 3)):
            deal = each.deal
            piles = *deal.hands.values(), *deal.covered.values(), deal.talon
            self.assertEqual(Counter(sum(piles, ())), Counter(PACK))

    def test_secrets_of_different_kinds_stay_apart(self):
        for each in self.samples(started(games.TwoPacks)):
            self.assertLessEqual({*each.goods[1]}, {*"wxyz"})
            self.assertEqual({type(card) for card in each.cards[1] + each.pile}, {int})

    def test_dice_may_show_the_same(self):
        sandbox = started(Dice)
        rolled = {each.dice[1] for each in self.samples(sandbox, 80)}
        self.assertEqual(rolled, {1, 2, 3, 4, 5, 6})

    def test_a_games_deductions_narrow_the_samples(self):
        sandbox = started(games.Tipped)
        self.assertEqual({search(sandbox, seed)[0] for seed in range(8)}, {Pick(2)})


class Strength(SynchronousTestCase):
    def test_it_takes_a_win_and_blocks_a_loss(self):
        sandbox = started(TicTacToe)
        for cells, best in ("XX.OO....", 2), ("X..OO...X", 5):
            sandbox.state = Grid((0, 1), cells)
            self.assertEqual(search(sandbox, iterations=200)[0], Mark(best))

    def test_it_goes_by_the_score_in_a_long_match(self):
        self.assertEqual(search(started(games.Marathon), iterations=200)[0], Pick(9))

    def test_it_beats_chance_despite_a_secret(self):
        rules = Rulebook("dice", Dice)
        contest = Contest(
            rules, None, None, 2, "search", "random", Budget(iterations=60)
        )
        outcomes = Counter(contest.play(seed).outcome for seed in range(40))
        self.assertGreater(outcomes[Outcome.WON], 2 * outcomes[Outcome.LOST])


class FallingBack(SynchronousTestCase):
    def test_an_unmarked_secret_leaves_the_move_to_the_games_own_bot(self):
        command, _, reason = search(started(games.Unmarked))
        self.assertEqual(command, Pick(3))
        self.assertEqual(reason, "`content` is hidden, but not marked `Secret`")

    def test_streamed_moves_mean_real_time(self):
        reason = search(started(games.Steering))[2]
        self.assertEqual(reason, "the game is played in real time")

    def test_secret_keys_cannot_be_sampled(self):
        self.assertIn("keys or length of `content`", search(started(games.Mines))[2])
