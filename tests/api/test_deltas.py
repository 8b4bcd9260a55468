"""Patched states equal whole ones: by our clients' code, and by a library's."""

import json
import subprocess
from copy import deepcopy
from random import Random

import jsonpatch
from attrs import frozen
from hypothesis import given, settings
from hypothesis import strategies as st

from gameserv import Game, Move, Setup
from gameserv.api import socket as native_socket
from gameserv.api.deltas import patch_between
from gameserv.api.members import MemberEncoder, text_of
from gameserv.api.state_encoder import ViewTooLarge
from gameserv.client.patch import apply_patch
from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec
from gameserv.web.assets import SHELL
from tests.support.memory import GAMES, MemoryServer, ServerTest
from tests.support.programs import require

NAMES = st.sampled_from(["a", "b", "~", "/", "~1", "", "-", "__proto__"])
# A long text makes a patch worth more than the whole value.
LEAVES = st.sampled_from([0, 1, True, False, None, 1.5, "x" * 200])
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(NAMES, inner)
)
POINTS = st.sets(st.integers(0, 361), max_size=4).map(
    lambda taken: [point for point in range(361) if point not in taken]
)
# Python finds these equal.
FLAGS = st.lists(st.sampled_from([1, True]), min_size=2, max_size=2).map(
    lambda flags: {"a": [*flags, "x" * 200]}
)
IN_NODE = """
const cases = JSON.parse(require("fs").readFileSync(0));
import("data:text/javascript," + encodeURIComponent(process.argv[1])).then((module) => {
    for (const [state, patch] of cases) module.applyPatch(state, patch);
    console.log(JSON.stringify(cases.map(([state]) => state)));
});
"""


@st.composite
def edited(draw, value):
    if isinstance(value, list) and draw(st.integers(0, 9)):
        start, end = sorted(draw(st.integers(0, len(value))) for _ in range(2))
        middle = draw(st.lists(VALUES, max_size=2))
        return [draw(edited(each)) for each in value[:start]] + middle + value[end:]
    if isinstance(value, dict) and draw(st.integers(0, 9)):
        kept = {k: draw(edited(v)) for k, v in value.items() if draw(st.integers(0, 5))}
        return kept | draw(st.dictionaries(NAMES, VALUES, max_size=1))
    return value if draw(st.integers(0, 3)) else draw(VALUES)


@frozen
class Step:
    notes: tuple[int, ...]


@frozen
class Count:
    steps: int = 0


class Reuses(Game[Count]):
    """Fills the same containers again for each viewer."""

    setup = Setup(players=12)
    commands = (Step,)

    def __init__(self):
        self.secrets, self.offers = [], []
        self.shown = {"list": self.secrets, "nested": (Step(self.secrets),)}
        self.step = Step(self.secrets)
        self.fixed = (self.step,)

    def start(self, options, seats, random):
        return Count()

    def decide(self, state, player, command, context):
        return [Move(player, command)]

    def evolve(self, state, move):
        return Count(state.steps + 1)

    def view(self, state, player):
        self.secrets[:] = player, state.steps
        self.shown["player"] = player
        return self.shown

    def legal(self, state, player):
        self.offers[:] = [self.step] * (player + 1)
        return self.offers if state.steps % 2 else self.fixed

    def result(self, state):
        return None


class Deltas(ServerTest):
    def test_a_small_state_goes_whole_until_it_grows(self):
        room, _ = self.server.table("tally", 1, seats=20)
        whole, deltas = (self.server.hello(room, deltas=d) for d in (False, True))
        for _ in range(10):
            self.server.join(room)
        messages, state = deltas.take(), None
        for message, expected in zip(messages, whole.take(), strict=True):
            if message["type"] == "patch":
                apply_patch(state, message["patch"])
            else:
                state = message
            self.assertEqual(state, expected)
        kinds = [each["type"] for each in messages]
        self.assertEqual((kinds[:2], kinds[-2:]), (["state"] * 2, ["patch"] * 2))

    def test_a_game_that_reuses_its_lists_shows_nothing_stale_or_of_another(self):
        server = MemoryServer(games={"reuses": Rulebook("reuses", Reuses)})
        room, tokens = server.table("reuses", 12)
        sockets = [server.hello(room, each, legal=True, deltas=True) for each in tokens]
        states = [socket.take()[0] for socket in sockets]
        for steps in range(1, 4):
            server.command(room, tokens[0], {"type": "step", "notes": []})
            for player, (socket, state) in enumerate(zip(sockets, states, strict=True)):
                for message in socket.take():
                    apply_patch(state, message["patch"])
                own = [player, steps]
                self.assertEqual(
                    state["view"],
                    {"list": own, "nested": [{"notes": own}], "player": player},
                )
                offers = [{"type": "step", "notes": own}] * (1 + player * (steps % 2))
                self.assertEqual(state["legal"], offers)

    def test_members_are_encoded_as_the_whole_is_whatever_came_before(self):
        kept = st.sampled_from([1, True, (1, 2), Step((3,)), "é", None, [4]])
        views = st.dictionaries(st.sampled_from(["a", 'b"', 3]), kept) | kept

        @settings(max_examples=100, derandomize=True, deadline=None, database=None)
        @given(st.lists(views, min_size=2))
        def holds(views):
            encoder = MemberEncoder()
            encoded = [(encoder.encode(view), encoder.size) for view in views]
            for view, (members, size) in zip(views, encoded, strict=True):
                self.assertEqual(text_of(members), codec.encode(view))
                self.assertEqual(size, len(codec.encode(view)))

        holds()

    def test_the_limit_on_a_view_holds_for_deltas(self):
        server = MemoryServer("limits.view_bytes=100")
        room, tokens = server.table("memory", 2)
        state = server.hello(room, tokens[0], deltas=True).take()[0]
        self.assertEqual((state["view"], state["error"]), ({}, "game_error"))
        self.assertEqual(len(self.flushLoggedErrors(ViewTooLarge)), 1)

    def test_any_value_is_patched_into_any_other(self):
        cases, expected = [], []

        @settings(max_examples=400, derandomize=True, deadline=None, database=None)
        @given(
            VALUES.flatmap(lambda old: st.tuples(st.just(old), edited(old)))
            | st.tuples(POINTS, POINTS)
            | st.tuples(FLAGS, FLAGS),
            st.booleans(),
        )
        def holds(pair, is_shared):
            old, new = (json.loads(json.dumps({"view": each})) for each in pair)
            encode = MemberEncoder().encode
            parts = (
                (b"," + codec.encode(each)[1:-1], {})
                if is_shared
                else (b"", {"view": encode(each["view"])})
                for each in (old, new)
            )
            text = b"[%b]" % patch_between(*parts)
            cases.append((deepcopy(old), json.loads(text)))
            expected.append(new)
            # The library mistakes a member named "-" for the end of an array.
            if b'/-"' not in text:
                patched = jsonpatch.apply_patch(old, json.loads(text))
                self.assertEqual(json.dumps(patched), json.dumps(new))
            apply_patch(old, json.loads(text))
            self.assertEqual(json.dumps(old), json.dumps(new))

        holds()
        self.assertGreater(
            sum('"/view/' in json.dumps(patch) for _, patch in cases), 30
        )
        require("node", "nodejs")
        script = ["node", "-e", IN_NODE, (SHELL / "lib/patch.js").read_text()]
        printed = subprocess.check_output(script, input=json.dumps(cases), text=True)
        self.assertEqual(json.dumps(json.loads(printed)), json.dumps(expected))

    def test_every_player_and_a_spectator_follow_every_game(self):
        self.patch(native_socket, "_PACKET_BYTES", 0)
        random = Random(1)
        for name, rules in GAMES.items():
            room, tokens = self.server.table(name, max(rules.game.setup.min_players, 2))
            pairs = [
                [
                    self.server.hello(room, token, legal=True, deltas=d)
                    for d in (False, True)
                ]
                for token in (None, *tokens)
            ]
            for _ in range(30):
                token = random.choice(tokens)
                if legal := self.server.state(room, token)["legal"]:
                    self.server.command(room, token, random.choice(legal))
                self.server.advance(0.5)
            for whole, deltas in pairs:
                states, messages = [], deltas.take()
                for message in messages:
                    is_patch = message["type"] == "patch"
                    states.append(
                        jsonpatch.apply_patch(states[-1], message["patch"])
                        if is_patch
                        else message
                    )
                self.assertEqual(states[1:], whole.take()[1 - len(states) :], name)
                self.assertIn("patch", [each["type"] for each in messages], name)
