import re

from tests.support.paths import BIN, ROOT
from tests.support.process import ProcessTest, environment
from tests.support.programs import require


class Readme(ProcessTest):
    def test_its_lines_make_a_room_join_it_and_show_a_move_arrive(self):
        require("curl", "curl")
        readme = (ROOT / "README.md").read_text()
        (lines,) = [
            b for b in re.findall(r"```sh\n(.*?)```", readme, re.S) if "curl" in b
        ]
        (self.folder / ".venv").symlink_to(BIN.parent)
        address = self.serve().url.removeprefix("http://")
        script = lines.replace("127.0.0.1:8080", address)
        result = self.run_to_end("sh", "-e", "-c", script, env=environment())
        (shown,) = re.findall(r"```text\n(.*?)```", readme, re.S)
        self.assertEqual(result.returncode, 0, result.stdout)
        # Two programs print at once, so the order of their lines may vary.
        self.assertEqual(sorted(result.stdout.splitlines()), sorted(shown.splitlines()))
