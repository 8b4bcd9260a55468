"""A program that follows the docs of a release keeps working."""

from twisted.trial.unittest import SynchronousTestCase

from tests.compatibility.stored import newest_release, read_json
from tests.compatibility.surface import public_surface


def accepts(now, released):
    """Whether a call that fitted the released parameters fits today's."""
    positional = [each for each in released if "positional" in each]
    added = [each for each in now if each not in released]
    return (
        now[: len(positional)] == positional
        and set(released) <= set(now)
        and all(" =" in each or " var_" in each for each in added)
    )


class PublicNames(SynchronousTestCase):
    def test_every_documented_name_is_there_and_takes_the_same_arguments(self):
        surface = public_surface()
        released = read_json(newest_release(), "names")
        self.assertEqual(released.keys() - surface.keys(), set())
        for name, parameters in released.items():
            if parameters is not None:
                self.assertTrue(accepts(surface[name], parameters), name)

    def test_only_an_optional_last_parameter_is_a_compatible_change(self):
        a, b = "a positional_or_keyword", "b positional_or_keyword"
        self.assertTrue(accepts([a, f"{b} =1"], [a]))
        self.assertFalse(accepts([a, b], [a]))
        self.assertFalse(accepts([b, a], [a, b]))
        self.assertFalse(accepts([f"{a} =2"], [f"{a} =1"]))
