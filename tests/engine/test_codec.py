from enum import Enum
from typing import Annotated, Literal

from attrs import frozen
from jsonschema import Draft202012Validator
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Between, Length, Map
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.schema import schema_of


class Suit(Enum):
    HEARTS = "H"


@frozen
class Bidding:
    seat: int


@frozen
class Playing:
    seat: int


@frozen
class Everything:
    count: Annotated[int, Between(0, 9)] = 0
    x: float = 0.5
    size: Literal[0, 1] = 0
    suit: Suit | None = None
    name: Annotated[str | None, Length(1, 3)] = None
    pair: tuple[int, str] = (1, "a")
    cards: frozenset[Suit] = frozenset()
    phase: Bidding | Playing | None = None
    past: tuple[Bidding | Playing, ...] = ()
    hands: Map[int, tuple[Bidding, ...]] = Map()
    by_name: Map[str, Bidding | Playing] = Map()


class Codec(SynchronousTestCase):
    validator = Draft202012Validator(schema_of(Everything))

    def test_every_kind_of_value_comes_back_and_fits_its_schema(self):
        value = Everything(
            suit=Suit.HEARTS,
            cards=frozenset(Suit),
            phase=Playing(1),
            past=(Bidding(1), Playing(1)),
            hands=Map({10: (Bidding(2),), 2: ()}),
            by_name=Map({"a": Playing(0)}),
        )
        raw = codec.parse(codec.encode(value))
        self.assertEqual(codec.structure(raw, Everything), value)
        self.assertEqual(raw["past"][1], {"type": "playing", "seat": 1})
        self.validator.validate(raw)

    def test_nothing_is_coerced_and_the_schema_agrees(self):
        for raw, message in [
            ({"count": True}, "count must be an integer."),
            ({"count": "1"}, "count must be an integer."),
            ({"count": 10}, "count must be from 0 to 9."),
            ({"x": False}, "x must be a number."),
            ({"size": True}, "size must be one of 0, 1."),
            ({"suit": "X"}, 'suit must be one of "H".'),
            ({"name": ""}, "name must have 1 to 3 characters."),
            ({"pair": [1]}, "pair must have 2 items."),
            ({"pair": [1, 2]}, "pair.1 must be a string."),
            ({"cards": "H"}, "cards must be a list."),
            ({"phase": {"type": "bidding"}}, "phase.seat is required."),
            ({"hands": {"3": [{"seat": None}]}}, "hands.3.0.seat must be an integer."),
        ]:
            error = self.assertRaises(
                codec.ValidationError, codec.structure, raw, Everything
            )
            self.assertEqual(error.message, message)
            self.assertFalse(self.validator.is_valid(raw), raw)

    def test_nan_is_no_number(self):
        self.assertRaises(codec.ValidationError, codec.structure, float("nan"), float)

    def test_sets_and_maps_do_not_betray_the_order_they_were_built_in(self):
        self.assertEqual(codec.encode(frozenset([8, 0, 16])), b"[0,8,16]")
        self.assertEqual(
            list(Map((n, n) for n in range(50, 0, -1))), list(range(1, 51))
        )
