"""The very files under deploy/, and the Dockerfile's command."""

import json
import re
import shlex
import signal
import socket
from urllib.parse import urljoin

from websockets.exceptions import InvalidStatus

from tests.limits.visitors import SOCKET_IO, Visitor, answer_on, close_of, head
from tests.support.nginx import Nginx
from tests.support.paths import BIN, ROOT
from tests.support.people import Person
from tests.support.process import Process, ProcessTest, environment, until
from tests.support.programs import require
from tests.support.tls import tls_on_loopback

METRICS = "/metrics", "//metrics", "/%6detrics", "/x/../metrics"


def adapted(name, changes):
    """A shipped file, with what its operator would change."""
    text = (ROOT / name).read_text()
    for old, new in changes.items():
        assert old in text, f"{name} no longer has {old}"
        text = text.replace(old, str(new))
    return text


class UnitTest(ProcessTest):
    """Plays the part of systemd."""

    def setUp(self):
        super().setUp()
        self.held = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(self.held.close)

    def command_of(self, name):
        changes = {"/opt/gameserv/bin": BIN, "/var/lib": self.folder}
        unit = adapted(f"deploy/{name}", changes).replace("\\\n", " ")
        for folder in re.search(r"(?m)^StateDirectory=(.*)", unit)[1].split():
            (self.folder / folder).mkdir(exist_ok=True)
        return shlex.split(re.search(r"(?m)^ExecStart=(.*)", unit)[1])

    def start_unit(self, env=None):
        command = self.command_of("gameserv.service")
        return self.start(*command, env=env, socket=self.held)


class BehindNginx(UnitTest):
    def visitor(self):
        visitor = Visitor(self, self.nginx)
        visitor.root = "/play"
        return visitor

    def test_the_unit_behind_the_nginx_file(self):
        settings = environment(
            GAMESERV_LIMITS_CONNECTIONS_PER_ADDRESS=3,
            GAMESERV_LIMITS_ROOMS_PER_MINUTE=2,
            GAMESERV_LOG_ACCESS="true",
        )
        self.server = self.start_unit(settings)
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
        for path in METRICS:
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


class NginxForACluster(ProcessTest):
    def test_it_finds_the_room_under_any_prefix(self):
        shipped = adapted("deploy/nginx-cluster.conf", {})
        rule = re.search(r"(?s)map \$request_uri .*?\n}", shipped)[0]
        echo = "server { listen 127.0.0.1:%d; return 200 $gameserv_room; }"
        nginx = Nginx(self, lambda port: rule + echo % port)
        for prefix in "", "/play", "/club/rooms/go":
            for path, room in {
                "/api/v1/rooms/k3tq/ws": "k3tq",
                "/api/v1/rooms/k3tq?base=/r/other": "k3tq",
                "/r/k3tq": "k3tq",
                "/go/rooms/k3tq/game.sgf": "k3tq",
            }.items():
                self.assertEqual(
                    nginx.request("GET", prefix + path).body.decode(), room
                )
        for path, room in (
            ("/memory/ws?g=k3tq", b"k3tq"),
            ("/booth/gamestate", b"booth"),
        ):
            self.assertEqual(nginx.request("GET", f"/play{path}").body, room)
        spread = {nginx.request("GET", "/play/api/v1/rooms").body for _ in range(2)}
        self.assertEqual(len(spread), 2)


class BehindCaddy(UnitTest):
    def caddy_for(self, server):
        require("caddy", "caddy")
        _, tls = tls_on_loopback(self.folder)
        url, pem = (
            f"https://127.0.0.1:{self.reserve_port()}",
            self.folder / "server.pem",
        )
        # With our certificate, Caddy dials nobody, and listens only on loopback.
        options = "{\nadmin off\nauto_https off\nocsp_stapling off\n}\n"
        changes = {
            "games.example.org {": f"{url} {{\nbind 127.0.0.1\ntls {pem} {pem}",
            "127.0.0.1:8080": f"127.0.0.1:{server.port}",
        }
        site = adapted("deploy/Caddyfile", changes)
        (self.folder / "Caddyfile").write_text(options + site)
        home = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME"], self.folder)
        caddy = Process(["caddy", "run"], self.folder, environment(**home))
        self.addCleanup(caddy.stop)
        until(lambda: caddy.check_alive() or "serving initial" in caddy.log, "Caddy")
        caddy.url, caddy.tls = url, tls
        return caddy

    def club_settings(self):
        """What the page's own commands write, as systemd would read it."""
        page = adapted("docs/operators/club.md", {"/etc/gameserv.env": "club.env"})
        commands = re.search(r"(?s)sudo install -m 600.*?\nEND\n", page)[0]
        self.run_to_end("sh", "-ec", commands.replace("sudo ", ""))
        lines = shlex.split((self.folder / "club.env").read_text())
        return dict(each.split("=", 1) for each in lines)

    def test_the_page_for_a_club(self):
        settings = self.club_settings()
        env = environment(GAMESERV_LOG_ACCESS="true", **settings)
        server = self.start_unit(env)
        visitor = Visitor(self, caddy := self.caddy_for(server))
        self.assertIn(b"<title>Thursday Games<", visitor.request("GET", "/").body)
        self.assertEqual(visitor.request("GET", "/api/v1/games").status, 403)
        key = settings["GAMESERV_ADMIN_KEY"]
        link = visitor.request("GET", "/api/v1/admin/invitation", token=key).json["url"]
        code = link.removeprefix("https://games.example.org/#invitation=")
        body = {"name": "Ana", "invitation": code}
        ana = Person(visitor, made=visitor.request("POST", "/api/v1/people", body).json)
        games = [each["name"] for each in ana.get("games")["games"]]
        self.assertEqual(games, ["bela", "go", "cardsity"])
        room = ana.call("POST", "rooms", {"game": "go"}).json["id"]
        self.assertEqual(visitor.hello(room, ana.join(room)).receive()["type"], "state")

        self.run_to_end(*self.command_of("gameserv-backup.service"))
        server.stop(signal.SIGTERM)
        for secret in code, key, ana.key:
            self.assertNotIn(secret, server.log + caddy.log)
        (store := self.folder / "gameserv").rename(self.folder / "gameserv-before")
        store.mkdir()
        (backup,) = (self.folder / "gameserv-backups").iterdir()
        backup.rename(store / "gameserv.db")
        self.start_unit(env)
        self.assertEqual(ana.get("me")["rooms"][0]["id"], room)

    def test_the_unit_behind_the_caddyfile(self):
        server = self.start_unit(environment(GAMESERV_LOG_ACCESS="true"))
        visitor = Visitor(self, caddy := self.caddy_for(server))
        url = caddy.url
        lies = {"X-Forwarded-For": "127.9.9.9", "X-Forwarded-Prefix": "/elsewhere"}
        made = visitor.request("POST", "/api/v1/rooms", {"game": "go"}, headers=lies)
        self.assertEqual(made.json["url"], f"{url}/r/{made.json['id']}")
        line = f"{visitor.host} POST /api/v1/rooms 201"
        until(lambda: line in server.log, "the client's address in the log")
        self.assertEqual(visitor.hello(made.json["id"]).receive()["type"], "state")
        for path in METRICS:
            self.assertEqual(visitor.request("GET", path).status, 404, path)


class Packaged(UnitTest):
    def test_systemd_finds_no_fault_in_the_units(self):
        require("systemd-analyze", "systemd")
        units = []
        for shipped in ROOT.glob("deploy/gameserv*"):
            units.append(unit := self.folder / shipped.name)
            unit.write_text(shipped.read_text().replace("/opt/gameserv/bin", str(BIN)))
        done = self.run_to_end("systemd-analyze", "verify", *units)
        self.assertEqual((len(units), done.returncode), (4, 0), done.stdout)
        self.assertNotIn("gameserv", done.stdout)

    def test_a_request_waits_through_a_restart_and_the_backup_unit_copies_it(self):
        old = self.start_unit()
        room = old.create("go")
        old.stop(signal.SIGTERM)
        waiting = Visitor(self, old).dial(head("GET", f"/api/v1/rooms/{room}"))
        self.start_unit()
        self.assertEqual(answer_on(waiting).status, 200)

        done = self.run_to_end(*self.command_of("gameserv-backup.service"))
        (backup,) = (self.folder / "gameserv-backups").iterdir()
        self.assertIn(f"to {backup} (rooms: ", done.stdout)

    def test_the_unit_says_so_if_it_has_no_socket(self):
        done = self.run_to_end(*self.command_of("gameserv.service"))
        self.assertIn("systemd passed no such socket", done.stdout)

    def test_each_alert_fires_for_a_sick_node_alone(self):
        require("promtool", "prometheus")
        cases = ROOT / "tests/alerts.yml"
        done = self.run_to_end("promtool", "test", "rules", cases)
        self.assertEqual(done.returncode, 0, done.stdout)
        rules = adapted("deploy/prometheus-alerts.yml", {})
        for alert in re.findall(r"alert: (\w+)", rules):
            self.assertIn(f'"{alert}"', cases.read_text())

    def test_the_commands_of_the_dockerfile(self):
        text = adapted("Dockerfile", {"/data": self.folder, "0.0.0.0:": "127.0.0.1:"})
        check, serve = map(json.loads, re.findall(r"CMD (\[.*\])", text))
        env = environment(PORT=self.reserve_port())
        env["PATH"] = f"{BIN}:{env['PATH']}"
        self.assertEqual(self.run_to_end(*check, env=env).returncode, 1)
        server = self.start(*serve, env=env)
        self.assertEqual(str(server.port), env["PORT"])
        self.assertEqual(self.run_to_end(*check, env=env).returncode, 0)
        client = server.socket("/go/ws")
        server.process.send_signal(signal.SIGTERM)
        self.assertEqual(close_of(client)[0], 1012)
        self.assertTrue((self.folder / "gameserv.db").exists())
