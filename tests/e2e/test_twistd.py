import os
import shutil
import signal
import socket
import sqlite3
import sys
from contextlib import closing

from websockets.exceptions import ConnectionClosed

from gameserv.net.descriptors import raise_file_limit
from tests.support.children import adopt
from tests.support.effort import sized
from tests.support.paths import BIN
from tests.support.process import (
    Process,
    ProcessTest,
    Remote,
    environment,
    install_game,
    until,
)

RUNNERS = [(BIN / "twistd", "-n"), (BIN / "twistd",), (BIN / "twist",)]
# Linux has no kqueue, so poll stands in for it.
AS_ON_MACOS = """
import runpy, sys
from twisted import internet
from twisted.internet import pollreactor
from twisted.python.runtime import platform
platform.isMacOSX = lambda: True
sys.modules["twisted.internet.kqreactor"] = internet.kqreactor = pollreactor
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Running(ProcessTest):
    def test_macos_gets_a_reactor_that_holds_many_sockets(self):
        twistd = sys.executable, "-c", AS_ON_MACOS, BIN / "twistd", "-n"
        server = self.start(*twistd, "gameserv-go", "--listen=0")
        self.assertIn("pollreactor.PollReactor", server.log)

    def test_select_refuses_the_connections_that_it_could_not_watch(self):
        twistd = BIN / "twistd", "-n", "--reactor=select"
        server = self.start(*twistd, "gameserv-go", "--listen=0")
        raise_file_limit()
        for _ in range(768):
            link = socket.create_connection(("127.0.0.1", server.port))
            self.addCleanup(link.close)
        self.assertEqual(server.request("GET", "/healthz").json["code"], "server_full")

    def test_ctrl_c_closes_the_sockets_and_the_store(self):
        server = self.serve()
        watcher = server.hello("go")
        watcher.receive()
        server.stop(signal.SIGINT)
        self.assertEqual(
            self.assertRaises(ConnectionClosed, watcher.receive).rcvd.code, 1012
        )
        self.assertIn("Server Shut Down", server.log)
        self.assertEqual(
            [p.name for p in self.folder.glob("gameserv*")], ["gameserv.db"]
        )

    def test_as_a_daemon(self):
        (self.folder / "run").mkdir()
        started = self.run_to_end(
            *(BIN / "twistd", "--rundir=run", "--pidfile=my.pid", "--logfile=my.log"),
            *("gameserv-booth", "--port=0", "--store=my.db"),
        )
        self.assertEqual((started.returncode, started.stdout), (0, ""))
        pid_file = self.folder / "my.pid"
        adopt(pid := int(pid_file.read_text()))
        try:
            daemon = Remote(self.folder / "my.log")
            daemon.await_address()
            self.assertEqual(daemon.request("POST", "/start").status, 200)
            second = self.run_to_end(
                *RUNNERS[0], "gameserv", "--port=0", "--store=my.db"
            )
            self.assertIn("in use by another server", second.stdout)
        finally:
            os.kill(pid, signal.SIGTERM)
        until(lambda: not pid_file.exists(), "the daemon to stop")
        self.assertNotIn("Traceback", daemon.log)
        self.assertTrue((self.folder / "my.db").exists())

    def test_a_large_log_is_rotated_and_ten_old_ones_are_kept(self):
        for number in range(1, 11):
            (self.folder / f"my.log.{number}").write_text(str(number))
        (self.folder / "my.log").touch()
        os.truncate(self.folder / "my.log", 10**7)
        command = *RUNNERS[0], "--logfile=my.log", "gameserv-go", "--listen=0"
        server = Process(command, self.folder)
        self.addCleanup(server.stop)
        server.log_file = self.folder / "my.log"
        until((self.folder / "gameserv-go.db").exists, "the start")
        server.await_address()
        self.assertEqual((self.folder / "my.log.1").stat().st_size, 10**7)
        self.assertEqual((self.folder / "my.log.10").read_text(), "9")
        self.assertFalse((self.folder / "my.log.11").exists())

        server.log_file.rename(self.folder / "moved-by-logrotate")
        server.process.send_signal(signal.SIGUSR1)
        until(server.log_file.exists, "a new log")

    def test_under_twist_and_in_memory(self):
        server = self.start(
            BIN / "twist",
            "--log-format=text",
            "gameserv-go",
            "--listen=0",
            "--store=:memory:",
        )
        self.assertEqual(server.state(server.create("go"))["status"], "playing")
        server.stop(signal.SIGTERM)
        self.assertEqual(list(self.folder.glob("*.db")), [])

    def test_two_in_one_folder(self):
        go, booth = self.serve("gameserv-go"), self.serve("gameserv-booth")
        games = [s.request("GET", "/api/v1/games").json["games"] for s in (go, booth)]
        self.assertEqual(
            [[game["name"] for game in each] for each in games], [["go"], ["booth"]]
        )

    def test_a_party_prints_a_qr_code_of_its_public_address(self):
        server = self.start(
            *(*RUNNERS[0], "gameserv", "--qr", "--listen=0"),
            "--set=web.public_url=http://party.example",
        )
        until(
            lambda: "Scan this, or open http://party.example" in server.log, "the code"
        )
        self.assertGreater(server.log.count("\x1b[7m"), 100)

    def test_on_a_unix_socket(self):
        self.serve(listen="unix:game.sock")
        with socket.socket(socket.AF_UNIX) as client:
            client.connect(str(self.folder / "game.sock"))
            client.sendall(b"GET /booth/gamestate HTTP/1.0\r\n\r\n")
            self.assertIn(b"GameWaiting", client.makefile("rb").read())

    def test_what_is_too_large_hears_why(self):
        server = self.serve()
        self.assertEqual(
            server.request("POST", "/api/v1/rooms", b" " * 5_000_000).status, 413
        )
        voter = server.socket("/go/ws")
        voter.send("x" * 100_000)
        self.assertEqual(
            self.assertRaises(ConnectionClosed, voter.receive).rcvd.code, 1009
        )


class FailingToStart(ProcessTest):
    def fails(self, reason, *arguments, runners=RUNNERS[:1], env=None):
        for runner in runners:
            result = self.run_to_end(
                *runner, "gameserv", "--port=0", *arguments, env=env
            )
            self.assertRegex(result.stdout, rf"\Agameserv: .*{reason}.*\n\Z")
            self.assertEqual(result.returncode, 1)

    def test_a_busy_port(self):
        with socket.create_server(("127.0.0.1", 0)) as busy:
            port = busy.getsockname()[1]
            self.fails(
                f"{port}: Address already in use", f"--listen={port}", runners=RUNNERS
            )
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_unix_socket_that_cannot_be_had(self):
        self.serve(listen="unix:game.sock")
        for path, reason in (
            ("game.sock", "already in use"),
            ("no/game.sock", "cannot write"),
        ):
            self.fails(
                reason,
                f"--listen=unix:{path}",
                "--store=:memory:",
                runners=RUNNERS[1:2],
            )

    def test_a_daemon_that_fails_after_its_fork_still_says_so(self):
        too_long = f"--listen=unix:{'x' * 200}"
        result = self.run_to_end(*RUNNERS[1], "gameserv", too_long)
        self.assertEqual(
            (result.returncode, "cannot listen" in result.stdout), (1, True)
        )
        until(lambda: not (self.folder / "twistd.pid").exists(), "the pid file to go")

    def test_a_store_in_use(self):
        server = self.serve()
        self.fails("in use by another server", runners=RUNNERS[: sized(1, 3)])
        self.assertEqual(server.state(server.create("go"))["seq"], 0)

    def test_a_damaged_or_newer_store_is_left_untouched(self):
        store = self.folder / "gameserv.db"
        with closing(sqlite3.connect(store)) as db:
            db.execute("PRAGMA user_version = 99")
        for data, reason in (store.read_bytes(), "newer"), (b"ruin" * 1024, "damaged"):
            store.write_bytes(data)
            self.fails(reason, runners=RUNNERS[: sized(1, 2)])
            self.assertEqual(
                (list(self.folder.iterdir()), store.read_bytes()), ([store], data)
            )

    def test_a_store_in_no_folder(self):
        self.fails("No such file or directory", "--store=absent/games.db")

    def test_a_bad_setting(self):
        self.fails("nearest is booth.speed", "--set", "booth.sped=2")
        self.fails("store.sync must be", env=environment(GAMESERV_STORE_SYNC="never"))


class OtherPeoplesGames(ProcessTest):
    def commands(self, env):
        shown = self.run_to_end(BIN / "twistd", "--help", env=env).stdout
        self.assertNotIn("Traceback", shown)
        return shown.split()

    def test_help_is_right_after_installing_and_after_removing(self):
        before = self.commands(environment())
        env = install_game(self.folder, "highcard", "tests.support.highcard:HighCard")
        self.assertEqual(
            ("gameserv-highcard" in before, "gameserv-highcard" in self.commands(env)),
            (False, True),
        )
        shutil.rmtree(self.folder / "highcard-1.dist-info")
        self.assertEqual(self.commands(env), before)

    def test_one_that_does_not_load_is_reported_and_the_rest_start(self):
        server = self.serve(env=install_game(self.folder, "broken", "absent:Game"))
        self.assertIn("the game broken does not load", server.log)
        self.assertEqual(server.state("go")["status"], "playing")
