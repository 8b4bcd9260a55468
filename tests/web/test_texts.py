import json
import re

from twisted.trial.unittest import SynchronousTestCase

from gameserv.engine.catalog import installed_games
from gameserv.web.assets import SHELL, catalogue_folders
from gameserv.web.texts import Texts

PLURALS = {"en": {"one", "other"}, "hr": {"one", "few", "other"}}


def read(folder, language):
    messages = json.loads((folder / f"{language}.json").read_text())
    return {key: text for key, text in messages.items() if key != "_note"}


def placeholders(message):
    """A language may leave out `count`, which also chooses the plural form."""
    return set(re.findall(r"\{(\w+)\}", json.dumps(message))) - {"count"}


class Catalogues(SynchronousTestCase):
    def setUp(self):
        folders = catalogue_folders(installed_games())
        self.folders = {name: each for name, each in folders.items() if each.is_dir()}

    def test_croatian_has_every_english_text_with_the_same_placeholders(self):
        for name, folder in self.folders.items():
            english, croatian = read(folder, "en"), read(folder, "hr")
            self.assertEqual(set(english) ^ set(croatian), set(), name)
            for key, message in croatian.items():
                self.assertEqual(
                    placeholders(message), placeholders(english[key]), (name, key)
                )
            self.assertIn("model-translated", (folder / "hr.json").read_text().lower())

    def test_a_plural_has_every_form_of_its_language(self):
        for name, folder in self.folders.items():
            for language, forms in PLURALS.items():
                for key, message in read(folder, language).items():
                    if isinstance(message, dict):
                        self.assertEqual(set(message), forms, (name, language, key))

    def test_every_text_that_the_shell_names_exists(self):
        named = {
            key
            for folder in (".", "lib", "lobby", "room", "widgets")
            for file in (SHELL / folder).glob("*.js")
            for key in re.findall(r'\bt\("([\w.]+)"', file.read_text())
            if file.name != "tables.js"
        }
        self.assertGreater(len(named), 100)
        self.assertEqual(named - set(read(SHELL / "locales", "en")), set())

    def test_the_first_known_language_is_chosen_and_else_english(self):
        texts = Texts({"gameserv": SHELL / "locales"})
        self.assertEqual(texts.choose(["sl", "HR-hr", "en"]), ("hr",))
        self.assertEqual(texts.choose(["ja", "../hr", ""]), ("en",))
