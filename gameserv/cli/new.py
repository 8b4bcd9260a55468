"""`gameserv new`: a package with a small game in it, to grow into your own."""

import keyword
import re
import sys
from argparse import ArgumentParser, Namespace
from importlib.metadata import distributions, entry_points, version
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from gameserv.cli import say, starter
from gameserv.cli.starter.rules import Rules
from gameserv.engine.catalog import Rulebook
from gameserv.engine.errors import Refusal

# Under src/, since ./NAME itself would hide an editable install from a server
# that is started beside it.
_FILES = {
    "pyproject.toml": "pyproject.toml.in",
    "src/$package/rules.py": "rules.py",
    "tests/test_rules.py": "test_rules.py.in",
}
_NEXT = """\
Wrote ./$name; its rules are in $name/src/$package/rules.py. Next:

  gameserv dev $name
  gameserv check ./$name
  pip install --editable ./$name
  python -m unittest discover $name/tests
  twistd -n gameserv-$name"""


def add_to(parser: ArgumentParser) -> None:
    """write ./NAME, an installable package with a small game and its tests"""
    parser.add_argument("name", metavar="NAME")
    parser.set_defaults(run=_new)


def _new(arguments: Namespace) -> None:
    name = arguments.name
    package = name.replace("-", "_")
    if objection := _objection(name, package):
        raise Refusal("bad_name", f"{name!r} {objection}")

    def filled(text: str) -> str:
        return Template(text).substitute(
            name=name, package=package, version=version("gameserv")
        )

    folder = Path(name)
    folder.mkdir()
    for target, source in _FILES.items():
        path = folder / filled(target)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(filled((files(starter) / source).read_text("utf-8")), "utf-8")
    (folder / "src" / package / "__init__.py").touch()
    say(filled(_NEXT))


def _objection(name: str, package: str) -> str | None:
    if len(name) > 40 or not re.fullmatch(r"[a-z][a-z0-9]*([_-][a-z0-9]+)*", name):
        return (
            "cannot be a name: use up to 40 small letters and digits, "
            "with _ or - between words and a letter first"
        )
    if Path(name).exists():
        return "exists in this folder already"
    if name in entry_points(group="gameserv.games").names:
        return "is the name of an installed game"
    if keyword.iskeyword(package) or package in sys.stdlib_module_names:
        return "is a name that Python itself uses"
    if find_spec(package) or any(distributions(name=name)):
        return "is the name of an installed package"
    try:
        Rulebook(name, Rules)
    except TypeError:
        return "is a name that the server itself uses"
    return None
