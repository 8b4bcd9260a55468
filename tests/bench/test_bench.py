import asyncio
import json
import sys
from xml.etree import ElementTree

from twisted.trial.unittest import SynchronousTestCase

from tests.bench import chart, connections, load, publish, seats
from tests.bench.figures import Target, ratios, verdicts
from tests.bench.parts import PARTS
from tests.bench.servers import PEERS, SEATS, WS, Servers
from tests.support.paths import ROOT
from tests.support.process import PATIENCE, ProcessTest
from tests.support.programs import require_packages

DOCS = ROOT / "docs/operators"


class Bench(ProcessTest):
    def setUp(self):
        super().setUp()
        require_packages(PEERS)

    def test_every_part_runs_and_is_published(self):
        saved = self.folder / "figures"
        command = ["-m", "tests.bench", "--small", "--figures", saved]
        result = self.run_to_end(sys.executable, *command, cwd=ROOT)
        self.assertEqual(result.returncode, 0, result.stdout)

        markers = [f"<!-- bench: {name} -->\n<!-- end -->\n" for name in PARTS]
        (self.folder / "performance.md").write_text("".join(markers))
        publish.publish(saved, self.folder)
        page = (self.folder / "performance.md").read_text("utf-8")
        for name in PARTS:
            self.assertIn(f"<!-- bench: {name} -->\n\n| ", page)
        self.assertRegex(page, r"(?s)\| classic \| 120 .*\| native \| 120 ")
        drawn = set(
            ElementTree.parse(self.folder / "performance.svg").getroot().itertext()
        )
        self.assertLessEqual(set(SEATS), drawn)

    def test_a_wrong_board_or_a_lost_socket_fails_the_load(self):
        class Misclicking(seats.Ws):
            def mark(self, cell):
                super().mark(cell + 1)

        async def misclick(server):
            await load.moved(await load.Table.open(Misclicking, server.port))

        async def lose(server):
            await load.Table.open(seats.Ws, server.port)
            server.process.kill()
            await asyncio.Event().wait()

        async def against_ws(play):
            with Servers() as servers:
                await play(await servers.start(WS))

        for play, complaint in (misclick, "after 1 moves"), (lose, "dropped a Ws"):
            work = against_ws(play)
            error = self.assertRaises(AssertionError, connections.run, work, PATIENCE)
            self.assertIn(complaint, str(error))


class Figures(SynchronousTestCase):
    def test_a_target_is_judged_by_the_median_of_ratios_run_by_run(self):
        found = ratios([10, 40, 90], [20, 20, 100])
        table = verdicts([Target("easy", found, 0.9), Target("hard", found, 0.89)])
        self.assertIn("| easy | 0.90 (0.50 to 2.00) | 0.9 | met |", table)
        self.assertIn("| hard | 0.90 (0.50 to 2.00) | 0.89 | **MISSED** |", table)

    def test_the_pages_and_the_chart_show_the_kept_figures(self):
        figures = json.loads((DOCS / "performance.json").read_text())
        for file in DOCS.parent.glob("*/*.md"):
            page = file.read_text("utf-8")
            self.assertEqual(page, publish.page(page, figures), file.name)
        self.assertEqual(
            (DOCS / "performance.svg").read_text("utf-8"), chart.draw(figures)
        )
