import json

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv.net.depth import too_deep
from tests.support.seeded import seeded

TEXTS = st.text('[]{}"\\é', max_size=6)
VALUES = st.recursive(
    TEXTS | st.none(), lambda v: st.lists(v) | st.dictionaries(TEXTS, v), max_leaves=12
)


def depth(value):
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else 0


class Depth(SynchronousTestCase):
    @seeded(100)
    @given(VALUES)
    def test_it_is_the_depth_that_a_parser_finds(self, value):
        text = json.dumps([[value]], ensure_ascii=False).encode()
        self.assertIsNone(too_deep(text, depth(value) + 2))
        self.assertEqual(too_deep(text, depth(value) + 1).code, "too_deep")
        self.assertIsNone(too_deep(text, 0))
