"""The secrecy law finds a leak of any type of secret, and raises no false alarm."""

from enum import Enum
from typing import Annotated, Literal

from attrs import frozen, make_class
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Game, Map, Secret, Setup
from gameserv.testing import GameLaws


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


@frozen
class Card:
    colour: Colour
    rank: int


@frozen
class Wolf:
    pass


@frozen
class Seer:
    pass


@frozen
class Pass:
    pass


def laws_for(kind, deal, show, mark=Secret()):  # noqa: B008
    """A game of one move, whose secret is chosen once in `start`."""
    state_kind = make_class("State", ["secret", "over"], frozen=True)
    state_kind.__annotations__ = {
        "secret": Annotated[kind, mark] if mark else kind,
        "over": bool,
    }

    class Toy(Game[state_kind]):
        setup = Setup(players=3)
        commands = (Pass,)

        def start(self, options, seats, random):
            return state_kind(deal(random, seats) if callable(deal) else deal, False)

        def legal(self, state, player):
            return [Pass()]

        def evolve(self, state, move):
            return state_kind(state.secret, True)

        def view(self, state, player):
            return {"shown": show(state.secret, player)}

        def result(self, state):
            return [] if state.over else None

    return type("Laws", (GameLaws,), {"game": Toy})()


class Secrecy(SynchronousTestCase):
    def assertLeaks(self, kind, deal, show=lambda secret: secret, **named):
        laws = laws_for(kind, deal, lambda secret, _: show(secret), **named)
        error = self.assertRaises(AssertionError, laws.test_no_secret_leaks)
        self.assertIn("a secret, or part of one: `State.secret`", str(error))
        self.assertIn("`view.shown", str(error))

    def unchecked(self, *arguments, **named):
        laws_for(*arguments, **named).test_no_secret_leaks()
        ours = [w for w in self.flushWarnings() if w["category"] is UserWarning]
        return "".join(each["message"] for each in ours)

    def test_a_secret_of_any_type_that_is_the_same_in_every_match(self):
        for kind, value in [
            (str, "apple"),
            (int, 7),
            (float, 0.5),
            (bool, True),
            (Colour, Colour.RED),
            (Literal["a", "b"], "a"),
            (Card, Card(Colour.RED, 3)),
            (str | None, "apple"),
            (tuple[str, ...], ("apple",)),
            (tuple[Colour, str], (Colour.RED, "apple")),
            (frozenset[str], frozenset({"apple", "pear"})),
            (Map[str, Card], Map({"top": Card(Colour.RED, 3)})),
            (Map[Colour, tuple[str, ...]], Map({Colour.RED: ("apple",)})),
        ]:
            self.assertLeaks(kind, value)
            self.assertEqual(self.unchecked(kind, value, lambda *_: None), "", kind)

    def test_part_of_a_secret(self):
        self.assertLeaks(str, "apple", lambda word: word[0])
        self.assertLeaks(str, "apple", lambda word: word[-1])
        self.assertLeaks(str, "apple", len)
        self.assertLeaks(int, 500, lambda number: number % 2)
        self.assertLeaks(int, 500, lambda number: number > 450)
        self.assertLeaks(Card, Card(Colour.RED, 3), lambda card: card.colour)
        self.assertLeaks(Wolf | Seer, Wolf(), lambda role: role == Wolf())

    def test_a_fact_that_is_looked_up_by_the_secret(self):
        kinds = {"apple": "fruit", "leek": "vegetable", "oak": "tree"}
        self.assertLeaks(str, lambda r, _: r.choice(list(kinds)), kinds.__getitem__)

    def test_the_keys_of_a_map_unless_they_are_players(self):
        self.assertLeaks(
            Map[int, bool], lambda r, _: Map({r.randrange(10, 99): True}), list
        )
        by_player = (Map[int, int], lambda _, seats: Map((p, 1) for p in seats))
        self.assertEqual(self.unchecked(*by_player, lambda m, _: list(m)), "")

    def test_a_mark_inside_the_type_counts(self):
        word = Annotated[str, Secret()]
        self.assertLeaks(word | None, "apple", mark=None)
        self.assertLeaks(tuple[word, ...], ("apple",), mark=None)

    def test_wolves_who_know_each_other_are_no_leak(self):
        def deal(random, seats):
            return frozenset(random.sample(seats, 2))

        def show(wolves, player):
            return wolves if player in wolves else None

        mark = Secret(lambda state, _, viewer: viewer in state.secret)
        self.assertEqual(self.unchecked(frozenset[int], deal, show, mark), "")

    def test_a_field_that_could_not_be_varied_is_named_with_the_reason(self):
        def nothing(*_):
            return None

        deep = tuple[int, Annotated[str, Secret()]]
        for arguments, reason in [
            ((str | None, None, nothing), "it never held anything"),
            ((tuple[int, ...], (), nothing), "it never held anything"),
            ((Literal["a"], "a", nothing), "no other value"),
            ((str, "apple", lambda word, _: {"apple": 1}[word]), "no other value"),
            ((deep, (1, "apple"), nothing, None), "its mark is too deep"),
        ]:
            self.assertIn(
                f"`State.secret` could not be varied: {reason}",
                self.unchecked(*arguments),
            )
