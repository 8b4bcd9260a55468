"""Trial says nothing of tests that it does not find."""

import ast
import unittest
from importlib import import_module
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.support.paths import ROOT


def unfound(root):
    for path in sorted(root.rglob("*.py")):
        inside = path.relative_to(root.parent)
        if "node_modules" in inside.parts:
            continue
        if not (path.parent / "__init__.py").exists():
            yield f"{inside.parent} has no __init__.py"
            continue
        for node in ast.parse(path.read_text()).body:
            if _is_test(node) and node.name != "testSuite":  # which trial calls
                yield f"{inside}: {node.name} is a plain function"
            elif isinstance(node, ast.ClassDef) and any(map(_is_test, node.body)):
                if not path.name.startswith("test"):
                    yield f"{inside} is not named test_*.py"
                elif not _is_test_case(inside, node):
                    yield f"{inside}: {node.name} is no TestCase"


def _is_test(node):
    functions = ast.FunctionDef | ast.AsyncFunctionDef
    return isinstance(node, functions) and node.name.startswith("test")


def _is_test_case(path, node):
    if not node.bases:
        return False
    module = import_module(".".join(path.with_suffix("").parts))
    return issubclass(getattr(module, node.name), unittest.TestCase)


class Discovery(SynchronousTestCase):
    def test_trial_finds_every_test(self):
        self.assertEqual(list(unfound(ROOT / "tests")), [])

    def test_this_check_catches_what_trial_skips(self):
        root = Path(self.mktemp()).with_name("suite")
        (root / "bare").mkdir(parents=True)
        for name, text in {
            "__init__.py": "",
            "bare/test_a.py": "",
            "checks.py": "class A(TestCase):\n def test_it(self): pass",
            "test_b.py": "def test_it(): pass\nclass B:\n def test_it(self): pass",
        }.items():
            (root / name).write_text(text)
        self.assertEqual(
            list(unfound(root)),
            [
                "suite/bare has no __init__.py",
                "suite/checks.py is not named test_*.py",
                "suite/test_b.py: test_it is a plain function",
                "suite/test_b.py: B is no TestCase",
            ],
        )
