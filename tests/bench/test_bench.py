import sys

from tests.support.paths import ROOT
from tests.support.process import ProcessTest


class Bench(ProcessTest):
    def test_it_runs(self):
        result = self.run_to_end(
            sys.executable, "-m", "tests.bench", "--small", cwd=ROOT
        )
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertRegex(result.stdout, r"\| gameserv \| \d+ ")
        self.assertRegex(result.stdout, r"(?s)\| classic \| 120 .*\| native \| 120 ")
        self.assertRegex(result.stdout, r"\| memory \| \d+ \|")
