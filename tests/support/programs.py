import os
import shutil
from unittest import SkipTest


def require(program, package):
    """Skip a test that needs a missing system program; in CI, fail it."""
    if not shutil.which(program):
        _missing(f"This test needs {program}: sudo apt-get install {package}")


def require_packages(folder):
    """The same, for the npm packages of a folder."""
    if not (folder / "node_modules").exists():
        _missing(f"This test needs its npm packages: npm ci --prefix {folder}")


def _missing(message):
    raise (AssertionError if os.environ.get("CI") == "true" else SkipTest)(message)
