import copy
from enum import Enum
from typing import Annotated

import attrs
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.contract.choices import is_offered
from gameserv.engine.contract.values import Free, Map, evolve
from gameserv.engine.encoding import codec
from tests.support.seeded import seeded


class Maps(SynchronousTestCase):
    @seeded(60)
    @given(st.integers(55, 70), st.lists(st.tuples(st.integers(0, 99), st.booleans())))
    def test_it_acts_as_a_sorted_dict_on_both_sides_of_becoming_a_trie(
        self, size, changes
    ):
        model = dict.fromkeys(range(size), 0)
        made = first = Map(model)
        for key, sets in changes:
            model = {k: v for k, v in model.items() if k != key} | (
                {key: key} if sets else {}
            )
            made = made.set(key, key) if sets else made.without(key)
            self.assertEqual((key in made, made.get(key)), (sets, model.get(key)))
        self.assertEqual(list(made.items()), sorted(model.items()))
        self.assertEqual({made, copy.deepcopy(made)}, {Map(model)})
        self.assertEqual(dict(first), dict.fromkeys(range(size), 0))


@attrs.frozen
class Odd:
    _hidden: int
    name: str = attrs.field(converter=str.upper)
    size: int = attrs.field(init=False, default=7)


@attrs.frozen(kw_only=True)
class Named:
    name: str
    size: int = 0


@attrs.frozen
class Single:
    name: str


class Evolving(SynchronousTestCase):
    def test_it_agrees_with_attrs(self):
        for value in Odd(1, "a"), Named(name="a"), Single("a"):
            self.assertEqual(evolve(value, name="b"), attrs.evolve(value, name="b"))
            self.assertEqual(evolve(value), value)
            self.assertRaises(TypeError, evolve, value, unknown=1)
        self.assertEqual(evolve(Odd(1, "a"), hidden=2), Odd(2, "a"))


class Suit(Enum):
    SPADES = "s"
    HEARTS = "h"


class EnumKeys(SynchronousTestCase):
    def test_they_come_in_the_order_of_their_definition(self):
        piles = Map({Suit.HEARTS: 1}).set(Suit.SPADES, 2)
        self.assertEqual(list(piles), [Suit.SPADES, Suit.HEARTS])
        self.assertEqual(codec.encode(piles), b'{"s":2,"h":1}')


@attrs.frozen
class Clue:
    word: Annotated[str, Free()]
    count: int


class FreeFields(SynchronousTestCase):
    def test_only_they_may_differ_from_the_offer(self):
        offers = [Single("a"), Clue("", 1)]
        self.assertTrue(is_offered(Clue("sea", 1), offers))
        self.assertTrue(is_offered(Single("a"), offers))
        self.assertFalse(is_offered(Clue("sea", 2), offers))
        self.assertFalse(is_offered(Single("b"), offers))
