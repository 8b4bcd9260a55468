from pathlib import Path

from tests.support.memory import MemoryServer, ServerTest


class FrontPage(ServerTest):
    def test_it_lists_the_games_and_their_addresses(self):
        page = self.server.request("GET", "/").body.decode()
        for expected in [
            "Animal booth",
            "http://table.test/booth/gamestate",
            "ws://table.test/go/ws",
        ]:
            self.assertIn(expected, page)

    def test_a_classic_wire_is_at_the_root_only_when_featured(self):
        self.assertEqual(self.server.request("GET", "/gamestate").status, 404)
        booth = MemoryServer(featured="booth")
        for path in ["/gamestate", "/booth/gamestate", "/api/v1/games", "/healthz"]:
            self.assertEqual(booth.request("GET", path).status, 200)
        self.assertIn(b"http://table.test/gamestate", booth.request("GET", "/").body)


class ClientFolder(ServerTest):
    def setUp(self):
        outside = Path(self.mktemp()).absolute()
        folder = outside / "client"
        (folder / "static").mkdir(parents=True)
        (folder / "index.html").write_text("<base href=/base/>")
        (folder / "static/app.js").write_text("script")
        (folder / ".env").write_text("secret")
        (outside / "secret.txt").write_text("secret")
        (folder / "link.txt").symlink_to(outside / "secret.txt")
        self.secret = outside / "secret.txt"
        self.server = MemoryServer(f"web.client_dir={folder}", featured="go")

    def test_it_takes_the_place_of_our_page_but_not_of_the_socket(self):
        lengths = [
            self.server.request("HEAD", path).headers["Content-Length"]
            for path in ["/", "/static/app.js", "/base/static/app.js"]
        ]
        self.assertEqual(
            (lengths, self.server.socket("/").status), (["18", "6", "6"], 101)
        )

    def test_a_page_route_gets_the_index_but_a_missing_script_does_not(self):
        for accept, status in [
            ("text/html,application/xhtml+xml,*/*;q=0.8", 200),
            ("*/*", 404),
            ("text/html;q=0, */*", 404),
        ]:
            answer = self.server.request("HEAD", "/a/b.js", headers={"Accept": accept})
            self.assertEqual(
                (answer.status, answer.headers["Vary"]), (status, "Accept")
            )

    def test_the_index_hides_none_of_our_routes(self):
        for method, path, status in [
            ("GET", "/ws", 400),
            ("GET", "/api/v1/absent", 404),
            ("GET", "/r/absent", 404),
            ("POST", "/login", 404),
        ]:
            answer = self.server.request(method, path, headers={"Accept": "text/html"})
            self.assertEqual(answer.status, status, path)

    def test_nothing_outside_it_can_be_reached(self):
        absolute = "/" + str(self.secret).replace("/", "%2F")
        for path in [
            "/../secret.txt",
            "/%2e%2e%2fsecret.txt",
            absolute,
            "/link.txt",
            "/.env",
            "/base/.env",
            "/base/../secret.txt",
            "/static",
            "/%00",
        ]:
            self.assertEqual(self.server.request("GET", path).status, 404, path)
