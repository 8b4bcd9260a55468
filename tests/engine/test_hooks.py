from twisted.trial.unittest import SynchronousTestCase

from gameserv import Bot
from gameserv.engine.catalog import Rulebook
from tests.support.highcard import HighCard


class Forgetful(Bot):
    def remember(self, view):
        return view


def load(**members):
    return Rulebook("game", type("Typo", (HighCard,), members))


class Signatures(SynchronousTestCase):
    def assertRefused(self, message, **members):
        self.assertIn(message, str(self.assertRaises(TypeError, load, **members)))

    def test_a_hook_that_cannot_be_called_is_refused_by_name(self):
        self.assertRefused(
            "Typo.audience must be a method that takes (self, state, player, message)",
            audience=lambda self, state, player: [player],
        )
        self.assertRefused("Typo.view must", view=lambda self, state, player, more: {})
        self.assertRefused("Typo.score must", score=3)
        self.assertRefused("Forgetful.remember must", bot=f"{__name__}:Forgetful")

    def test_other_names_and_extra_defaults_are_fine(self):
        rules = load(
            score=staticmethod(lambda table, seat: 1),
            side=lambda self, table, seat, spare=None: seat,
        )
        self.assertLessEqual({"score", "side"}, rules.hooks)
        self.assertNotIn("audience", rules.hooks)
