import re
import shutil
import sys
import sysconfig

from gameserv.engine.catalog import installed_games
from tests.support.paths import ROOT
from tests.support.process import ProcessTest

_SOURCES = ["setup.py", "pyproject.toml", "README.md", "gameserv", "twisted"]


class Wheel(ProcessTest):
    def succeed(self, *arguments):
        result = self.run_to_end(*arguments)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def test_it_serves_from_outside_the_checkout(self):
        source = self.folder / "source"
        source.mkdir()
        for name in _SOURCES:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, source / name)
        self.succeed(
            sys.executable, "-m", "build", "--no-isolation", "-o", "dist", source
        )
        shutil.rmtree(source)

        self.succeed(sys.executable, "-m", "venv", "--without-pip", "elsewhere")
        python = self.folder / "elsewhere/bin/python"
        (wheel,) = self.folder.glob("dist/*.whl")
        pip = sys.executable, "-m", "pip", "--python", python
        self.succeed(*pip, "install", "--no-deps", "--no-index", wheel)
        # Borrow the dependencies. The checkout, which a .pth there adds, stays unseen.
        (packages,) = self.folder.glob("elsewhere/lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        found = self.succeed(python, "-c", "import gameserv; print(gameserv.__file__)")
        self.assertIn(str(packages), found)

        twistd = (python, "-c", "from twisted.scripts.twistd import run; run()")
        listed = re.findall(r"^ +(gameserv\S*)", self.succeed(*twistd, "--help"), re.M)
        self.assertEqual(
            listed, ["gameserv", *(f"gameserv-{n}" for n in installed_games())]
        )
        server = self.start(*twistd, "-n", "gameserv", "--listen=0")
        for game in installed_games():
            self.assertEqual(server.state(server.create(game))["game"], game)
