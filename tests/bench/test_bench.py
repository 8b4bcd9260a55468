import asyncio
import json
import sys
from unittest import SkipTest
from xml.etree import ElementTree

from twisted.trial.unittest import SynchronousTestCase

from tests.bench import chart, connections, load, page_tables, parts, publish, seats
from tests.bench.earlier import EARLIER, OURS, Commit, compared
from tests.bench.figures import Target, listing, ratios, verdicts
from tests.bench.page_tables import Kind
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

    def test_the_command_runs_an_earlier_commit_and_saves_what_is_published(self):
        if not (ROOT / ".git").exists():
            raise SkipTest("This is not a clone")
        saved = self.folder / "figures"
        command = [sys.executable, "-m", "tests.bench", "--small", "--only=page"]
        command += ["--figures", saved]
        result = self.run_to_end(*command, "--against=HEAD", cwd=ROOT)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertRegex(result.stdout, r"Bela for four ÷ `\w{7}` \| [\d.]+ \| 1.1 ")

        page = self.folder / "performance.md"
        page.write_text("<!-- bench: page -->\n<!-- end -->\n")
        publish.publish(saved, self.folder)
        self.assertRegex(page.read_text("utf-8"), r"(?s)µs at `.*\| Bela for")

    def test_an_earlier_server_runs_the_code_in_its_own_folder(self):
        (self.folder / "gameserv").mkdir()
        (self.folder / "gameserv/__init__.py").write_text("exit('The old code')")

        async def start():
            with Servers() as servers:
                await servers.start(EARLIER, Commit("old", self.folder))

        error = self.assertRaises(AssertionError, connections.run, start(), PATIENCE)
        self.assertIn("The old code", str(error))

    def test_the_pages_tables_go_on_to_a_second_match(self):
        kinds = [Kind("bela", 4, {"target": 501}), Kind("go", 2, {"duel": True})]

        async def play():
            with Servers() as servers:
                server = await servers.gameserv(
                    *page_tables.SETTINGS, "limits.messages_per_second=0"
                )
                for table in await page_tables.tables(kinds, server.port, stagger=1):
                    for _ in range(1000):
                        await load.moved(table)
                        if table.seats[0].state["match"] == 2:
                            break
                    self.assertEqual(table.seats[0].state["match"], 2)

        connections.run(play(), 10 * PATIENCE)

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


class Parts(SynchronousTestCase):
    """A test for each part, so that each has its own time, on any worker."""

    def check(self, name):
        require_packages(PEERS)
        figures = json.loads(json.dumps(parts.measure(name, small=True, runs=1)))
        self.assertTrue(list(listing(figures)))
        figures = {name: figures | {"machine": "any"}}
        marker = name if hasattr(PARTS[name], "describe") else "targets"
        page = publish.page(f"<!-- bench: {marker} -->\n<!-- end -->", figures)
        self.assertRegex(page, r"-->\n\n(\| |\d+ of \d+ targets)")
        if name == "moves":
            drawn = ElementTree.fromstring(chart.draw(figures)).itertext()
            self.assertLessEqual(set(SEATS), set(drawn))


for _name in PARTS.keys() - {"page"}:  # which the command's test runs
    setattr(Parts, f"test_{_name}", lambda self, name=_name: self.check(name))


class Figures(SynchronousTestCase):
    def test_a_target_is_judged_by_the_median_of_ratios_run_by_run(self):
        found = ratios([10, 40, 90], [20, 20, 100])
        table = verdicts([Target("easy", found, 0.9), Target("hard", found, 0.89)])
        self.assertIn("| easy | 0.90 (0.50 to 2.00) | 0.9 | met |", table)
        self.assertIn("| hard | 0.90 (0.50 to 2.00) | 0.89 | **MISSED** |", table)

    def test_only_the_baseline_must_be_beaten_by_much(self):
        samples = {OURS: {"cpu": [90]}, EARLIER: {"cpu": [100]}}
        for id, met in ("ca26afc", False), ("1234567", True):
            [target] = compared({"against": id}, "CPU", samples, "cpu", 0.4)
            self.assertEqual((target.values, target.met), ([0.9], met))

    def test_the_pages_and_the_chart_show_the_kept_figures(self):
        figures = json.loads((DOCS / "performance.json").read_text())
        for file in DOCS.parent.glob("*/*.md"):
            page = file.read_text("utf-8")
            self.assertEqual(page, publish.page(page, figures), file.name)
        self.assertEqual(
            (DOCS / "performance.svg").read_text("utf-8"), chart.draw(figures)
        )
