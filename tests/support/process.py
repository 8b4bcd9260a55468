"""A real server process on loopback, and clients that are not ours."""

import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase
from websockets.sync.client import connect

from tests.support.children import spawn
from tests.support.clients import Answer, NativeCalls
from tests.support.paths import BIN, ROOT

PATIENCE = 30
FROM_SYSTEMD = "systemd:domain=INET:index=0"
_ACTIVATED = "LISTEN_PID=$$ LISTEN_FDS=1 LISTEN_FDNAMES=gameserv.socket"


def until(find, what, patience=PATIENCE):
    """Another process has no clock that we could fake, so look until it is so."""
    give_up = time.monotonic() + patience
    while not (found := find()):
        if time.monotonic() > give_up:
            raise AssertionError(f"Gave up waiting for {what}")
        time.sleep(0.01)
    return found


def reserve_port(owner):
    """A port that no other process is given, even while no server listens."""
    holder = socket.socket()
    owner.addCleanup(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return str(holder.getsockname()[1])


def environment(**more):
    ignored = ("GAMESERV_", "PYTHONPATH")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(ignored)}
    return kept | {"no_proxy": "*"} | {name: str(value) for name, value in more.items()}


def install_game(folder, name, target):
    """Register a game as pip would; the environment that finds it is returned."""
    info = folder / f"{name}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[gameserv.games]\n{name} = {target}\n")
    return environment(PYTHONPATH=f"{folder}{os.pathsep}{ROOT}")


class JsonSocket:
    def __init__(self, url, **options):
        self.connection = connect(
            url, proxy=None, max_queue=None, **options
        ).__enter__()

    def send(self, message):
        self.connection.send(json.dumps(message))

    def receive(self, wanted=lambda message: True):
        """The next message that is `wanted`."""
        while not wanted(message := json.loads(self.connection.recv(PATIENCE))):
            pass
        return message


class Remote(NativeCalls):
    """A server that names its address in a log."""

    tls = None

    def __init__(self, log_file):
        self.log_file = log_file
        self.sockets = []

    @property
    def log(self):
        return self.log_file.read_text() if self.log_file.exists() else ""

    def await_address(self):
        def address():
            self.check_alive()
            return re.search(r"Serving .*? at (\S+) \(store", self.log)

        self.url = until(address, "the server")[1].rstrip("/")

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def check_alive(self):
        pass

    def request(self, method, path, body=None, token=None, headers=()):
        headers = dict(headers) | (
            {"Authorization": f"Bearer {token}"} if token else {}
        )
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body)
        host = self.url.partition("//")[2]
        if self.tls:
            connection = HTTPSConnection(host, timeout=PATIENCE, context=self.tls)
        else:
            connection = HTTPConnection(host, timeout=PATIENCE)
        with closing(connection):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def socket(self, path, **options):
        url = "ws" + self.url.removeprefix("http") + path
        self.sockets.append(JsonSocket(url, ssl=self.tls, **options))
        return self.sockets[-1]

    def hello(self, room, token=None, **fields):
        greeted = self.socket(f"/api/v1/rooms/{room}/ws")
        greeted.send({"type": "hello", "token": token, **fields})
        return greeted


class Process(Remote):
    def __init__(self, arguments, folder, env=None, socket=None):
        """A listening `socket` is passed as systemd would: sd_listen_fds(3)."""
        if socket:
            script = f'{_ACTIVATED} exec "$@" 3<&0 </dev/null'
            arguments = ["sh", "-c", script, "sh", *arguments]
        super().__init__(Path(tempfile.mkstemp(".log", dir=folder)[1]))
        with self.log_file.open("w") as log:
            self.process = spawn(
                arguments,
                cwd=folder,
                env=env or environment(),
                stdin=socket or subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # A shell ignores Ctrl-C for what it runs in the background.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    def check_alive(self):
        assert self.process.poll() is None, self.log

    def stop(self, how=signal.SIGKILL):
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE)
        for each in self.sockets:
            each.connection.close()
        return status


class ProcessTest(SynchronousTestCase):
    """Starts servers in a folder of its own, and fails on a traceback in their logs."""

    expects_tracebacks = False

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def start(self, *arguments, env=None, socket=None):
        server = Process(arguments, self.folder, env, socket)
        if not self.expects_tracebacks:
            self.addCleanup(lambda: self.assertNotIn("Traceback", server.log))
        self.addCleanup(server.stop)
        server.await_address()
        return server

    def serve(self, command="gameserv", *settings, listen="0", env=None):
        sets = [part for setting in settings for part in ("--set", setting)]
        return self.start(
            BIN / "twistd", "-n", command, "--listen", listen, *sets, env=env
        )

    def reserve_port(self):
        return reserve_port(self)

    def run_to_end(self, *arguments, env=None, cwd=None):
        with spawn(
            arguments,
            cwd=cwd or self.folder,
            env=env or environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                said, _ = process.communicate(timeout=10 * PATIENCE)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, said)
