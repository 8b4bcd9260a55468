"""Patched states equal whole ones: by our clients' code, and by a library's."""

import json
import subprocess
from copy import deepcopy
from random import Random

import jsonpatch
from hypothesis import given, settings
from hypothesis import strategies as st

from gameserv.api.deltas import patch_between
from gameserv.client.patch import apply_patch
from gameserv.engine.encoding import codec
from gameserv.web.assets import SHELL
from tests.support.memory import GAMES, ServerTest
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


class Deltas(ServerTest):
    def test_any_value_is_patched_into_any_other(self):
        cases, expected = [], []

        @settings(max_examples=400, derandomize=True, deadline=None, database=None)
        @given(
            VALUES.flatmap(lambda old: st.tuples(st.just(old), edited(old)))
            | st.tuples(POINTS, POINTS)
        )
        def holds(pair):
            old, new = (json.loads(json.dumps({"view": each})) for each in pair)
            parts = ((b"," + codec.encode(each)[1:-1],) for each in (old, new))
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

    def test_a_player_and_a_spectator_follow_every_game(self):
        random = Random(1)
        for name, rules in GAMES.items():
            room, tokens = self.server.table(name, max(rules.game.setup.min_players, 2))
            pairs = [
                [
                    self.server.hello(room, token, legal=True, deltas=d)
                    for d in (False, True)
                ]
                for token in (None, tokens[0])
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
