import sys

from tests.bench.parts import PARTS
from tests.bench.servers import PEERS, SEATS
from tests.support.paths import ROOT
from tests.support.process import ProcessTest
from tests.support.programs import require_packages


class Bench(ProcessTest):
    def test_every_part_runs(self):
        require_packages(PEERS)
        command = ["-m", "tests.bench", "--small", "--figures", self.folder]
        result = self.run_to_end(sys.executable, *command, cwd=ROOT)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertEqual({p.stem for p in self.folder.glob("*.json")}, set(PARTS))
        for name in SEATS:
            self.assertRegex(result.stdout, rf"\| {name} \| \d")
        self.assertRegex(result.stdout, r"(?s)\| classic \| 120 .*\| native \| 120 ")
        self.assertRegex(result.stdout, r"\| memory \| \d+ \|")
