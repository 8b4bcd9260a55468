import fcntl
import os
import shutil
import subprocess
from unittest import SkipTest

from tests.support.paths import ROOT


def require(program, package):
    """Skip a test that needs a missing system program; in CI, fail it."""
    if not shutil.which(program):
        _missing(f"This test needs {program}: sudo apt-get install {package}")


def require_packages(folder):
    """Install a folder's locked npm packages, unless they are there already."""
    require("npm", "nodejs npm")
    with (folder / "package-lock.json").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # another test process may be at it
        command = ["make", "--silent", f"{folder.relative_to(ROOT)}/node_modules"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        _missing(f"This test needs `npm ci` in {folder}, which said: {done.stderr}")


def _missing(message):
    raise (AssertionError if os.environ.get("CI") == "true" else SkipTest)(message)
