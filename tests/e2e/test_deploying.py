"""The very files under deploy/, and the Dockerfile's command."""

import json
import re
import shlex
import signal
from urllib.parse import urljoin

from websockets.exceptions import InvalidStatus

from tests.limits.visitors import SOCKET_IO, Visitor, close_of
from tests.support.nginx import Nginx
from tests.support.paths import BIN, ROOT
from tests.support.process import ProcessTest, environment, until
from tests.support.programs import require
from tests.support.tls import tls_on_loopback


def adapted(name, changes):
    """A shipped file, with what its operator would change."""
    text = (ROOT / name).read_text()
    for old, new in changes.items():
        assert old in text, f"{name} no longer has {old}"
        text = text.replace(old, str(new))
    return text


class BehindNginx(ProcessTest):
    def visitor(self):
        visitor = Visitor(self, self.nginx)
        visitor.root = "/play"
        return visitor

    def test_the_unit_behind_the_nginx_file(self):
        unit = adapted(
            "deploy/gameserv.service",
            {"/opt/gameserv/bin": BIN, "/var/lib/gameserv": self.folder, ":8080": ":0"},
        )
        command = re.search(r"(?m)^ExecStart=(.*)", unit.replace("\\\n", " "))[1]
        settings = environment(
            GAMESERV_LIMITS_CONNECTIONS_PER_ADDRESS=3,
            GAMESERV_LIMITS_ROOMS_PER_MINUTE=2,
            GAMESERV_LOG_ACCESS="true",
        )
        self.server = self.start(*shlex.split(command), env=settings)
        _, tls = tls_on_loopback(self.folder)

        def body(port):
            changes = {
                "127.0.0.1:8080": f"127.0.0.1:{self.server.port}",
                "listen 8443": f"listen 127.0.0.1:{port}",
                "/etc/ssl/gameserv/fullchain.pem": self.folder / "server.pem",
                "/etc/ssl/gameserv/privkey.pem": self.folder / "server.pem",
                "/var/log/nginx": self.folder,
            }
            return adapted("deploy/nginx.conf", changes)

        self.nginx = Nginx(self, body, tls)
        self.outer = f"{self.nginx.url}/play"
        self.check_pages_and_invitations(self.visitor())
        self.check_redirects(self.visitor())
        self.check_sockets()
        self.check_that_limits_count_the_client(self.visitor())
        self.check_what_stays_private(self.visitor())

    def check_pages_and_invitations(self, visitor):
        made = visitor.request("POST", "/api/v1/rooms", {"game": "go"}).json
        self.assertEqual(made["url"], f"{self.outer}/r/{made['id']}")
        invitation = visitor.request("GET", f"/api/v1/rooms/{made['id']}/invitation")
        self.assertEqual(invitation.json["url"], made["url"])
        for page in f"{self.outer}/", made["url"]:
            html = self.follow(visitor, page)[1].body.decode()
            links = re.findall(r'(?:href|src)="(.*?)"', html)
            self.assertGreater(len(links), 5)
            for link in links:
                self.follow(visitor, urljoin(page, link))
        front = visitor.request("GET", "/").body.decode()
        for address in (
            f"{self.outer.replace('http', 'ws')}/go/ws",
            f"{self.nginx.url}/",
        ):
            self.assertIn(f"<code>{address}</code>", front)

    def check_redirects(self, visitor):
        for start in "", "/go", "/booth/", "/memory/game?g=bbbbbb":
            url, _ = self.follow(visitor, self.outer + start)
            self.assertEqual(url.partition("?")[0], f"{self.outer}/")
        url, signpost = self.follow(visitor, f"{self.outer}/memory/game")
        table = f"{self.outer}/r/{url[-6:]}"
        links = re.findall(r'(?:url=|href=")(.*?)"', signpost.body.decode())
        self.assertEqual([urljoin(url, link) for link in links], [table, table])
        self.assertEqual(self.follow(visitor, f"{table}/")[0], table)

    def check_sockets(self):
        visitor = self.visitor()
        room, (token,) = visitor.table("go", 1)
        self.assertEqual(visitor.hello(room, token).receive()["type"], "state")
        go = self.visitor().socket("/go/ws")
        go.send({"type": "request initial state"})
        self.assertEqual(go.receive()["type"], "initial state")
        self.assertIn("msg", self.visitor().socket("/memory/ws").receive())
        self.assertTrue(self.visitor().cardsity()(pageNumber=1, pageSize=1)["success"])
        self.assertIn("winner", visitor.request("GET", "/booth/gamestate").json)
        at_root = Visitor(self, self.nginx)
        self.assertEqual(at_root.request("POST", at_root.session(), b"3").body, b"ok")
        self.assertIn("sid", at_root.socket(SOCKET_IO).connection.recv())

    def check_that_limits_count_the_client(self, visitor):
        def make(lie):
            headers = {"X-Forwarded-For": lie}
            body = {"game": "go"}
            return visitor.request(
                "POST", "/api/v1/rooms", body, headers=headers
            ).status

        self.assertEqual([make(f"127.9.9.{n}") for n in "123"], [201, 201, 429])
        held = [visitor.socket("/go/ws") for _ in range(3)]
        refused = self.assertRaises(InvalidStatus, visitor.socket, "/go/ws")
        self.assertEqual(refused.response.status_code, 429)
        self.visitor().create("go")
        held[0].connection.close()
        until(lambda: visitor.request("GET", "/healthz").status == 200, "a place")
        line = f"{visitor.host} GET /go/ws 429"
        until(lambda: line in self.server.log, "the client's address in the log")

    def check_what_stays_private(self, visitor):
        self.assertEqual(self.server.request("GET", "/metrics").status, 200)
        for path in "/metrics", "//metrics", "/%6detrics", "/x/../metrics":
            self.assertEqual(visitor.request("GET", path).status, 404, path)
        visitor.request("POST", "/booth/reset?key=booth-secret")
        log = self.folder / "gameserv.log"
        until(lambda: "/play/booth/reset" in log.read_text(), "nginx's log")
        self.assertNotIn("booth-secret", log.read_text())

    def follow(self, visitor, url):
        """Where a browser ends up, and the 200 that it gets there."""
        visitor = Visitor(self, self.nginx, visitor.host)
        for _ in range(5):
            self.assertTrue(url.startswith(self.outer), url)
            answer = visitor.request("GET", url.removeprefix(self.nginx.url))
            if "Location" not in answer.headers:
                break
            url = urljoin(url, answer.headers["Location"])
        self.assertEqual(answer.status, 200, url)
        return url, answer


class Packaged(ProcessTest):
    def test_systemd_finds_no_fault_in_the_unit(self):
        require("systemd-analyze", "systemd")
        unit = self.folder / "gameserv.service"
        unit.write_text(adapted("deploy/gameserv.service", {"/opt/gameserv/bin": BIN}))
        done = self.run_to_end("systemd-analyze", "verify", unit)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertNotIn("gameserv.service", done.stdout)

    def test_the_commands_of_the_dockerfile(self):
        text = adapted("Dockerfile", {"/data": self.folder, "0.0.0.0:": "127.0.0.1:"})
        check, serve = map(json.loads, re.findall(r"CMD (\[.*\])", text))
        env = environment(PORT=self.reserve_port())
        env["PATH"] = f"{BIN}:{env['PATH']}"
        self.assertEqual(self.run_to_end(*check, env=env).returncode, 1)
        server = self.start(*serve, env=env)
        self.assertEqual(str(server.port), env["PORT"])
        self.assertEqual(self.run_to_end(*check, env=env).returncode, 0)
        socket = server.socket("/go/ws")
        server.process.send_signal(signal.SIGTERM)
        self.assertEqual(close_of(socket)[0], 1012)
        self.assertTrue((self.folder / "gameserv.db").exists())
