import gzip
import re

from gameserv.engine.catalog import installed_games
from gameserv.web.assets import SHELL
from tests.support.memory import ServerTest


class Assets(ServerTest):
    def get(self, path, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.server.request("GET", path, headers=headers)

    def test_a_file_is_compressed_if_wanted_and_not_sent_twice(self):
        plain, packed = (
            self.get("/web/ui.js"),
            self.get("/web/ui.js", accept_encoding="gzip"),
        )
        self.assertEqual(
            [plain.body, gzip.decompress(packed.body)],
            [(SHELL / "ui.js").read_bytes()] * 2,
        )
        self.assertEqual(
            self.get("/web/ui.js", if_none_match=plain.headers["ETag"]).status, 304
        )

    def test_nothing_but_the_clients_files_is_served(self):
        for path in [
            "../pages.py",
            "games/go/../rules.py",
            "games/go/%2e%2e/rules.py",
            "vendor",
        ]:
            self.assertEqual(self.get(f"/web/{path}").status, 404)

    def test_every_games_first_load_is_under_150_kb(self):
        page = self.get("/").body.decode()
        shell = [name[1:] for name in re.findall(r'href="(\./web/[^"]+)"', page)]
        shell.remove("/web/icon.png")  # only for the home screen
        for name, rules in installed_games().items():
            table = [
                f"/web/games/{name}/{f.name}" for f in rules.table_folder.glob("*.*")
            ]
            paths = [
                f"/r/{self.server.create(name)}",
                "/api/v1/games",
                "/web/texts.json",
                *shell,
                *table,
            ]
            answers = [self.get(path, accept_encoding="gzip") for path in paths]
            self.assertEqual({answer.status for answer in answers}, {200})
            self.assertLess(sum(len(answer.body) for answer in answers), 150_000)

    def test_the_page_allows_no_other_host_and_no_inline_code(self):
        policy = self.get("/").headers["Content-Security-Policy"]
        self.assertTrue(policy.startswith("default-src 'none';"))
        self.assertNotRegex(policy, r"unsafe|\*|https?:")

    def test_a_games_root_leads_to_the_lobby_under_any_prefix(self):
        self.assertEqual(
            [self.get(p).headers["Location"] for p in ("/go", "/go/")], ["./", "../"]
        )
