"""The wires' own tests again, with every client on a node that owns no room."""

import inspect
from functools import partial
from importlib import import_module
from unittest.mock import patch

from twisted.trial.runner import TestSuite

from tests.support import memory
from tests.support.effort import SOAK
from tests.support.memory_cluster import Follower

SUITES = {
    "api.test_log": ["Log"],
    "api.test_socket": ["Greeting", "Commands", "Chat"],
    "games.bela.test_classic": ["Joining", "Playing", "Rematches", "Absence"],
    "games.bela.test_rooms_dialect": ["Joining"],
    "games.booth.test_classic": ["Original"],
    "games.cardsity.test_classic": ["Lobbies", "Flows"],
    "games.go.test_classic": ["Classic"],
    "games.memory.test_classic": ["Joining", "Classic"],
}
"""`make soak` runs every class of these modules."""


def _on_a_follower(suite, name):
    def run(self, result):
        with patch.object(memory, "MemoryServer", partial(Follower, self)):
            return suite.run(self, result)

    # A worker of trial finds a test by its name.
    globals()[name] = type(name, (suite,), {"run": run, "__module__": __name__})
    return [
        globals()[name](test)
        for test, method in inspect.getmembers(suite, inspect.isfunction)
        if test.startswith("test") and not hasattr(method, "one_server")
    ]


def _tests():
    for path, names in SUITES.items():
        module = import_module(f"tests.{path}")
        for name, suite in inspect.getmembers(module, inspect.isclass):
            is_test = suite.__module__ == module.__name__ and hasattr(suite, "run")
            if name in names or (SOAK and is_test):
                yield from _on_a_follower(suite, f"{path.replace('.', '_')}_{name}")


_TESTS = list(_tests())


def testSuite():
    return TestSuite(_TESTS)
