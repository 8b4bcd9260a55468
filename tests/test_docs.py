import re

from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.catalog import installed_games
from tests.support.paths import ROOT


class Docs(SynchronousTestCase):
    def test_the_game_in_the_guide_is_the_one_that_the_tests_play(self):
        page = (ROOT / "docs/authors/writing-a-game.md").read_text()
        game, _ = re.findall(r"```python\n(.*?)```", page, re.S)
        played = (ROOT / "tests/support/highcard.py").read_text()
        self.assertEqual(game, played.replace("HighCard", "Rules"))

    def test_every_built_in_game_has_a_page(self):
        built_in = {
            name
            for name, rules in installed_games().items()
            if type(rules.game).__module__.startswith("gameserv.games.")
        }
        self.assertEqual(
            {page.stem for page in ROOT.glob("docs/players/games/*.md")}, built_in
        )

    def test_every_link_leads_somewhere(self):
        broken = []
        for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
            for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text()):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.name}: {link}")
        self.assertEqual(broken, [])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
