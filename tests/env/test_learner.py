import re
import shutil
import sys
from contextlib import redirect_stdout
from io import StringIO

from tests.support.effort import sized
from tests.support.paths import BIN, ROOT
from tests.support.process import ProcessTest


class WalkThrough(ProcessTest):
    def test_the_first_example_plays_a_match(self):
        page = (ROOT / "docs/authors/training.md").read_text("utf-8")
        with redirect_stdout(StringIO()) as out:
            exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
        rewards = sorted(line.split()[1] for line in out.getvalue().splitlines())
        self.assertEqual(rewards, ["-1.0", "-1.0", "1.0", "1.0"])

    def test_the_trained_agent_beats_random_play(self):
        shutil.copy(ROOT / "docs/examples/learner/learner.py", self.folder)
        deals, games, target = sized((200, 20, 70), (3000, 200, 88))
        arena = f"arena bela --bot learner:choose --games {games} --target {target}"
        for command in (
            [sys.executable, "learner.py", str(deals)],
            [BIN / "gameserv", *arena.split()],
        ):
            result = self.run_to_end(*command)
            self.assertEqual(result.returncode, 0, result.stdout)
