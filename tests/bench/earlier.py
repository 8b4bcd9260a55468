"""An earlier commit, whose server runs beside today's with today's libraries."""

import subprocess
import sys
from pathlib import Path

from attrs import frozen

from tests.bench.figures import Target, ratios
from tests.support.paths import ROOT

OURS = "gameserv"
EARLIER = "gameserv, earlier"
BASELINE = "ca26afc"
"""The release against which the targets were set."""
NOISE = 1.1
"""Against any other commit, today's may be this much dearer."""


@frozen
class Commit:
    id: str
    folder: Path

    @classmethod
    def export(cls, name, folder):
        """Raises `CalledProcessError` if git does not know `name`."""
        id = _run(ROOT, "git", "rev-parse", "--verify", f"{name}^{{commit}}")[:7]
        _run(ROOT, "git", "archive", f"--output={folder}/commit.tar", id)
        _run(folder, "tar", "xf", "commit.tar")
        _run(folder, sys.executable, "setup.py", "egg_info")  # its own list of games
        # Or compiling would leave free memory behind, which hides later growth.
        _run(folder, sys.executable, "-m", "compileall", "-q", "gameserv")
        return cls(id, Path(folder))


def _run(folder, *command):
    return subprocess.check_output(
        command, cwd=folder, stderr=subprocess.PIPE, text=True
    )


def versions(earlier):
    """The folder of each version's source, by its name in the samples."""
    return {OURS: ROOT} | ({EARLIER: earlier.folder} if earlier else {})


def compared(figures, what, samples, measure, most):
    """A list with the target for today ÷ earlier, if an earlier commit was run."""
    if not (id := figures.get("against")):
        return []
    found = ratios(samples[OURS][measure], samples[EARLIER][measure])
    most = most if id == BASELINE else NOISE
    return [Target(f"{what} ÷ `{id}`", found, most, shown=True)]


def labelled(figures, samples):
    """The samples, with the earlier commit called by its id."""
    name = f"{OURS} at `{figures.get('against')}`"
    return {who.replace(EARLIER, name): found for who, found in samples.items()}
