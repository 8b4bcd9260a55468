"""Servers that tests share, and clients with loopback addresses of their own."""

import atexit
import json
import socket
import tempfile
from contextlib import suppress
from functools import cache
from http.client import HTTPResponse
from itertools import count
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase
from websockets.exceptions import ConnectionClosed

from tests.support.clients import Answer
from tests.support.paths import BIN
from tests.support.process import PATIENCE, Process, Remote

POLLING = "/socket.io/?EIO=4&transport=polling"
SOCKET_IO = "/socket.io/?EIO=4&transport=websocket"
CLASSIC_SOCKETS = "/go/ws", "/memory/ws", "/cardsity/", SOCKET_IO

_hosts = count(2)


@cache
def shared_server(*settings):
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    sets = [f"--set={each}" for each in ("store.sync=normal", *settings)]
    command = [BIN / "twistd", "-n", "gameserv", "--listen", "0", *sets]
    server = Process(command, Path(folder.name))
    atexit.register(server.stop)
    server.await_address()
    return server


def head(method, path, **headers):
    fields = {"Host": "table.test"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    lines = [f"{method} {path} HTTP/1.1", *(f"{k}: {v}" for k, v in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def answer_on(link):
    response = HTTPResponse(link)
    response.begin()
    return Answer(response.status, response.headers, response.read())


def read_to_end(link):
    """How many bytes came before the server hung up."""
    size = 0
    with suppress(ConnectionError):
        while data := link.recv(2**20):
            size += len(data)
    return size


def close_of(client):
    """The code and reason with which the server closes a WebSocket."""
    try:
        while True:
            client.connection.recv(PATIENCE)
    except ConnectionClosed as closed:
        return closed.rcvd and (closed.rcvd.code, closed.rcvd.reason)


class Visitor(Remote):
    """A server's client calls, from an address that no other visitor has."""

    def __init__(self, test, server, host=None):
        super().__init__(server.log_file)
        self.url, self.tls = server.url, server.tls
        number = next(_hosts)
        self.host = host or f"127.1.{number // 250}.{number % 250 + 1}"
        self.root = ""
        self._test = test

    def dial(self, data=b"", window=None):
        link = socket.socket()
        self._test.addCleanup(link.close)
        if window:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
        link.settimeout(PATIENCE)
        link.bind((self.host, 0))
        link.connect(("127.0.0.1", self.port))
        if self.tls:
            link = self.tls.wrap_socket(link, server_hostname="127.0.0.1")
            self._test.addCleanup(link.close)
        link.sendall(data)
        return link

    def request(self, method, path, body=None, token=None, headers=()):
        if not isinstance(body, bytes):
            body = b"" if body is None else json.dumps(body).encode()
        fields = {"Host": self.url.partition("//")[2], "Content-Length": len(body)}
        fields |= dict(headers) | (
            {"Authorization": f"Bearer {token}"} if token else {}
        )
        with self.dial(head(method, self.root + path, **fields) + body) as link:
            return answer_on(link)

    def socket(self, path, **options):
        source = self.host, 0
        client = super().socket(self.root + path, source_address=source, **options)
        self._test.addCleanup(client.connection.close)
        return client

    def deaf_socket(self, path):
        """A WebSocket that reads its handshake, and nothing after it."""
        upgrade = head(
            "GET",
            path,
            Upgrade="websocket",
            Connection="Upgrade",
            Sec_WebSocket_Key="A" * 22 + "==",
            Sec_WebSocket_Version=13,
        )
        link, heard = self.dial(upgrade, window=2048), b""
        while not heard.endswith(b"\r\n\r\n"):
            heard += (byte := link.recv(1))
            assert byte, heard
        assert heard.startswith(b"HTTP/1.1 101"), heard
        return link

    def session(self, joined=True):
        """The address of a new Socket.IO session that polls."""
        opening = self.request("GET", POLLING).body
        path = f"{POLLING}&sid={json.loads(opening[1:])['sid']}"
        if joined:
            assert self.request("POST", path, b"40").status == 200
            self.request("GET", path)
        return path

    def cardsity(self):
        """A function that asks on a socket that is logged in, and gives the reply."""
        client = self.socket("/cardsity/")

        def ask(**request):
            client.send({"requestId": "1", **request})
            return client.receive(lambda packet: "requestId" in packet)

        assert ask(name=f"Guest {next(_hosts)}", color="#2196F3")["success"]
        return ask


class SharedServerTest(SynchronousTestCase):
    settings = ()

    def setUp(self):
        self.server = shared_server(*self.settings)
        self.addCleanup(lambda: self.assertNotIn("Traceback", self.server.log))
        self.visitor = self.another()

    def another(self):
        return Visitor(self, self.server)

    def assertRefused(self, answer, status, code):
        self.assertEqual((answer.status, answer.json["code"]), (status, code))
