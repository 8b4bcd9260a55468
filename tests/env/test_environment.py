import importlib
import pickle
import sys
import warnings
from contextlib import redirect_stdout
from copy import deepcopy
from functools import partial
from io import StringIO
from random import Random
from typing import Annotated

import cloudpickle
import numpy as np
from attrs import evolve, frozen
from pettingzoo.test import api_test, seed_test
from twisted.trial.unittest import SynchronousTestCase

from gameserv import (
    Between,
    Length,
    Map,
    Pick,
    Range,
    Refusal,
    Rematch,
    Result,
    Setup,
    Size,
)
from gameserv.cli.native_state import native_state
from gameserv.engine.encoding import codec
from gameserv.env import CannotEnumerate, environment, make
from tests.env.games import (
    Aim,
    Bid,
    Colour,
    Count,
    Give,
    Mix,
    Paint,
    Raise,
    Say,
    Wait,
    one_round,
)
from tests.support.effort import sized
from tests.support.highcard import HighCard

DUEL = {"duel": True}


def allowed(env):
    mask = env.observe(env.agent_selection)["action_mask"]
    return [env.action_names[action] for action in mask.nonzero()[0]]


def seen(env, agent="player_0"):
    array = env.observe(agent)["observation"]
    return {env.feature_names[place]: array[place] for place in array.nonzero()[0]}


def take(env, *names):
    for name in names:
        env.step(env.action_names.index(name))


def play_out(env, seed=0):
    """What each agent has at the end."""
    env.reset(seed=seed)
    random, ends = Random(seed), {}
    for agent in env.agent_iter():
        _, reward, terminated, truncated, info = env.last(observe=False)
        if terminated or truncated:
            ends[agent] = {"reward": reward, "truncated": truncated, **info}
            env.step(None)
        else:
            take(env, random.choice(allowed(env)))
    return list(ends.values())


def rewards(env, seed=0):
    return [end["reward"] for end in play_out(env, seed)]


class PettingZoo(SynchronousTestCase):
    def test_games_pass_its_own_tests(self):
        for game, players, options in (
            (HighCard, None, None),
            ("bela", None, {"target": 501}),
            ("bela", 3, {"target": 501}),
            ("go", None, DUEL),
            ("memory", 3, {"pairs": 4}),
        ):
            new = partial(make, game, players, options)
            with warnings.catch_warnings(), redirect_stdout(StringIO()) as out:
                warnings.simplefilter("ignore")  # of dictionaries, as in its own games
                api_test(new(), sized(200, 2000))
                seed_test(new, sized(20, 500))
            self.assertIn("Passed API test", out.getvalue())

    def test_a_seed_fixes_the_later_matches_too_and_they_differ(self):
        def hands(env):
            env.reset(seed=np.int64(5))
            return [env.reset() or allowed(env) for _ in range(3)]

        first = hands(make(HighCard))
        self.assertEqual(hands(make(HighCard)), first)
        self.assertNotEqual(first[0], first[1])

    def test_a_copy_plays_on_alone(self):
        env = make("bela", 3)
        env.reset(seed=0)
        take(env, "call_trump suit=H", "discard")
        before = seen(env), allowed(env)
        for copy in deepcopy(env), pickle.loads(cloudpickle.dumps(env)):
            self.assertEqual((seen(copy), allowed(copy)), before)
            while copy.agent_selection == "player_0":
                take(copy, allowed(copy)[0])
            self.assertEqual((seen(env), allowed(env)), before)

    def test_without_the_extra_the_import_names_it(self):
        self.addCleanup(sys.modules.update, dict(sys.modules))
        sys.modules["pettingzoo"] = None
        del sys.modules["gameserv.env"]
        error = self.assertRaises(ImportError, importlib.import_module, "gameserv.env")
        self.assertIn("pip install 'gameserv[rl]'", str(error))


class Actions(SynchronousTestCase):
    def test_numbers_follow_the_types_and_the_options(self):
        names = make(HighCard).action_names
        self.assertEqual(names, [f"play card={card}" for card in range(1, 14)])
        for size in 9, 13:
            names = make("go", options={**DUEL, "size": size}).action_names
            self.assertEqual((names[7], names[size**2]), ("vote point=7", "pass"))
        env = make(one_round(Wait(), Paint(None, (2, False)), Bid(1)))
        self.assertEqual(len(env.action_names), 1 + 3 * 4 + 3)
        bids = [f"bid amount={amount}" for amount in (1, 2, 3)]
        self.assertEqual(
            allowed(env), ["wait", "paint colour=None cell=(2, False)", *bids]
        )
        take(env, "bid amount=3")
        self.assertEqual(env._match.state.moves[0], Bid(3))

    def test_a_tuple_is_chosen_item_by_item(self):
        env = make(one_round(Give(()), Give(("a",)), Give(("a", "a", "c"))), 3)
        take(env, "give")
        self.assertEqual(allowed(env), ["give cards+a", "give cards."])
        take(env, "give cards+a")
        self.assertEqual(seen(env)["taken give cards+a"], 1)
        self.assertEqual(seen(env, "player_1"), {"you=1": 1})
        take(env, "give cards+a")  # the rest follows by itself
        take(env, "give", "give cards.", "give", "give cards+a", "give cards.")
        given = [move.cards for move in env._match.state.moves.values()]
        self.assertEqual(given, [("a", "a", "c"), (), ("a",)])

    def test_a_range_allows_each_value_even_after_its_lowest_was_offered(self):
        def legal(_, state, player):
            return [Raise(Range(2, 4) if player else 2)] * (player not in state.moves)

        env = make(one_round(Raise(2), legal=legal))
        self.assertEqual(allowed(env), ["raise to=2"])
        take(env, "raise to=2")
        self.assertEqual(allowed(env), ["raise to=2", "raise to=3", "raise to=4"])
        take(env, "raise to=2")
        self.assertIs(type(env._match.state.moves[1].to), int)

    def test_a_pick_allows_each_item_as_often_as_it_is_held(self):
        env = make(one_round(Give(Pick("aabc", Range(2, 3)))))
        a, b, c, end = env.action_names[1:]
        for action, then in ("give", [a, b, c]), (b, [a, c]), (a, [a, c, end]):
            take(env, action)
            self.assertEqual(allowed(env), then)
        take(env, a)
        self.assertEqual(env._match.state.moves[0], Give(("b", "a", "a")))

    def test_a_masked_action_is_refused_and_changes_nothing(self):
        env = make("go", options=DUEL)
        take(env, "vote point=4")
        before = allowed(env)
        for action in 4, -1, 10_000, None:
            error = self.assertRaises(ValueError, env.step, action)
            self.assertIn("not in the action mask", str(error))
        self.assertEqual((env.agent_selection, allowed(env)), ("player_1", before))
        self.assertFalse(env.observe("player_0")["action_mask"].any())

    def test_what_cannot_be_numbered_is_named(self):
        for game, words in (
            (one_round(Count(1)), r"Count\.number .* Between\(low, high\)"),
            (one_round(Wait(), Say("hi")), r"Say\.text .* Literal"),
            (one_round(Aim(0, 0)), "Aim has more than 100,000 .* x, y"),
            (one_round(Paint(None, (3, True))), r"Paint\.cell is \(3, True\)"),
            (one_round(Raise(Range(1, 10**9))), r"Raise\.to is 10 "),
            (one_round(Give(("z",))), r"Give\.cards is 'z'"),
            ("cardsity", r"Play\.cards"),
        ):
            self.assertRegex(str(self.assertRaises(CannotEnumerate, make, game)), words)

    def test_a_command_that_is_never_awaited_needs_no_numbers(self):
        env = make(one_round(Wait(), commands=(Say, Wait)))
        self.assertEqual(env.action_names, ["wait"])

    def test_bad_arguments_are_named(self):
        for arguments, words in (
            (("chess",), "there is no game 'chess'"),
            (("memory", 101), "players must be at most 100"),
            ((HighCard, 3), "players must be from 2 to 2"),
            (("go", None, {"size": 8}), "options.size must be one of"),
        ):
            self.assertIn(words, str(self.assertRaises(Refusal, make, *arguments)))


@frozen
class Typed:
    count: int = 7
    trump: Colour | None = Colour.BLUE
    nobody: Colour | None = None
    hand: tuple[Annotated[int, Between(1, 5)], ...] = (2, 4)
    row: Annotated[tuple[int, ...], Size(lambda options: 3)] = (-1, 5)
    trick: Annotated[tuple[Colour, ...], Length(0, 2)] = (Colour.RED,)
    chips: Map[Colour, float] = Map({Colour.RED: 0.5})


class Observations(SynchronousTestCase):
    def showing(self, view, **overrides):
        game = one_round(Wait(), view=lambda state, player: view, **overrides)
        return seen(make(game))

    def test_the_layout_follows_the_types(self):
        self.assertEqual(
            self.showing(Typed(), View=Typed),
            {
                "view.count": 7,
                "view.trump?": 1,
                "view.trump=blue": 1,
                "view.hand=2": 1,
                "view.hand=4": 1,
                "len(view.row)": 2,
                "view.row[0]": -1,
                "view.row[1]": 5,
                "len(view.trick)": 1,
                "view.trick[0]=red": 1,
                "view.chips[red]?": 1,
                "view.chips[red]": 0.5,
                "you=0": 1,
            },
        )

    def test_what_has_no_layout_still_shows(self):
        views = [{"board": board} for board in ((0, 1), (1, 0), ("x",), (0.5,), ())]
        found = [self.showing(view) for view in views]
        found += [
            self.showing(Typed(hand=h), View=Typed) for h in ((1, 1, 2), (2, 1, 1))
        ]
        self.assertEqual(len({str(each) for each in found}), len(found))

    def test_a_view_that_breaks_its_type_is_named(self):
        for view, field in (Typed(row=(1,) * 4), "row"), (Typed(hand=(6,)), "hand"):
            error = self.assertRaises(ValueError, self.showing, view, View=Typed)
            self.assertIn(f"view.{field} holds", str(error))

    def test_a_game_may_encode_its_views(self):
        found = self.showing(
            {"n": 4}, encode_view=lambda _, view, p: [view["n"], p + 1]
        )
        self.assertEqual(found, {"view[0]": 4, "view[1]": 1, "you=0": 1})
        game = one_round(Wait(), encode_view=lambda _, view, p: [1] * (p + 1))
        error = self.assertRaises(ValueError, make, game)
        self.assertIn("encode_view must always give 1 numbers", str(error))

    def test_states_that_differ_only_in_secrets_look_the_same(self):
        def swapped(hands, one, other):
            return hands.set(one, hands[other]).set(other, hands[one])

        def bela(state, one, other):
            hands = swapped(state.deal.hands, one, other)
            return evolve(state, deal=evolve(state.deal, hands=hands))

        for game, secret, visible in (
            (
                HighCard,
                lambda s: evolve(s, hands=s.hands.set(1, (1, 2, 3))),
                lambda s: evolve(s, hands=swapped(s.hands, 0, 1)),
            ),
            ("bela", partial(bela, one=1, other=2), partial(bela, one=0, other=2)),
            (
                "memory",
                lambda s: evolve(s, faces=s.faces[::-1]),
                lambda s: evolve(s, scored=Map({0: 1})),
            ),
        ):
            env = make(game)
            env.reset(seed=1)
            match = env._match
            state, before = match.state, (seen(env), allowed(env))
            match.state = secret(state)
            self.assertNotEqual(match.state, state)
            env._advance(0)
            self.assertEqual((seen(env), allowed(env)), before)
            match.state = visible(state)
            self.assertNotEqual(seen(env), before[0])

    def test_a_bot_sees_in_a_state_of_the_api_what_it_saw_in_training(self):
        for game, players, moves in (
            (HighCard, 2, 6),
            ("bela", 3, 45),
            ("go", 2, 20),
            ("memory", 2, 20),
            (one_round(Raise(Range(2, 5))), 4, 4),
            (one_round(Mix(Pick([*Colour] * 2, Range(1, 3)))), 4, 4),
        ):
            env, random = make(game, players), Random(0)
            env.reset(seed=0)

            def policy(observation, env=env, random=random):
                np.testing.assert_equal(observation, env.last()[0])
                action = random.choice(observation["action_mask"].nonzero()[0].tolist())
                env.step(action)
                return action

            choose, match = env.bot(policy), env._match
            for _ in range(moves):
                player = env.possible_agents.index(env.agent_selection)
                done = len(match.steps)
                command = choose(native_state(match.rules, match.room_state, player))
                sent = codec.tagged(match.steps[done].command)
                self.assertEqual(command, codec.parse(codec.encode(sent)))


class Endings(SynchronousTestCase):
    def test_rewards_come_from_the_standings(self):
        def ending(result, **overrides):
            return one_round(Wait(), outcome=lambda _, state: result, **overrides)

        again = Setup(players=2, rematch=Rematch.AUTOMATIC)
        crew = dict.fromkeys(range(2), "crew")
        for game, players, expected in (
            (one_round(Wait()), 3, [1, 0, -1]),
            (one_round(Wait(), setup=again), 2, [1, -1]),
            (ending([0, 1]), 3, [0.5, 0.5, -1]),
            (ending([]), 2, [0, 0]),
            (ending(Result([0, 1], teams=crew)), 2, [1, 1]),
            (ending(Result([], teams=crew)), 2, [-1, -1]),
        ):
            self.assertEqual(rewards(make(game, players)), expected)

    def test_partners_share_a_reward_and_pauses_pass(self):
        ends = play_out(make("bela", options={"target": 501}))
        self.assertEqual(ends[:2], ends[2:])
        winner, loser = sorted(ends[:2], key=lambda end: end["rank"])
        self.assertEqual((winner["reward"], loser["reward"]), (1, -1))
        self.assertGreater(winner["score"], max(500, loser["score"]))

    def test_background_work_is_done_if_asked_for(self):
        for background in False, True:
            env = make("go", options=DUEL, background=background)
            take(env, "vote point=40", "pass", "pass")
            self.assertEqual("view.proposal?" in seen(env), background)
            take(env, "accept", "accept")
            self.assertEqual(env.rewards, {"player_0": 1, "player_1": -1})

    def test_an_endless_match_is_truncated(self):
        self.patch(environment, "MOST_STEPS", 5)
        self.assertEqual(play_out(make("go")), [{"reward": 0, "truncated": True}] * 2)
