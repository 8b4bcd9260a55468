from gameserv.engine.catalog import installed_games
from gameserv.engine.errors import CannotStart
from gameserv.ops.settings import read_settings
from tests.support.paths import BIN
from tests.support.process import ProcessTest


class ServedFolder(ProcessTest):
    def test_it_may_not_hold_the_store(self):
        command = BIN / "twistd", "-n", "gameserv", "--listen=0"
        ended = self.run_to_end(*command, "--set=web.client_dir=.")
        self.assertIn("gameserv.db is inside web.client_dir", ended.stdout)
        self.assertEqual((ended.returncode, list(self.folder.iterdir())), (1, []))

    def test_it_may_not_hold_the_settings(self):
        file = self.folder / "gameserv.toml"
        file.write_text(f"web.client_dir = '{self.folder}'\nadmin.key = '{'k' * 16}'")
        error = self.assertRaises(CannotStart, read_settings, installed_games(), file)
        self.assertIn("gameserv.toml is inside web.client_dir", str(error))
