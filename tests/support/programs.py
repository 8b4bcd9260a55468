import os
import shutil
from unittest import SkipTest


def require(program, package):
    """Skip a test that needs a missing system program; in CI, fail it."""
    if not shutil.which(program):
        missing = AssertionError if os.environ.get("CI") == "true" else SkipTest
        raise missing(f"This test needs {program}: sudo apt-get install {package}")
