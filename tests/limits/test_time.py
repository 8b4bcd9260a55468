"""Clients that dawdle, fall silent or stop reading, against a real server."""

import contextlib
import json
import select
import subprocess

from tests.limits.visitors import (
    CLASSIC_SOCKETS,
    SOCKET_IO,
    SharedServerTest,
    Visitor,
    answer_on,
    close_of,
    head,
    read_to_end,
)
from tests.support.process import PATIENCE, ProcessTest, environment, until
from tests.support.programs import require
from tests.support.tls import tls_on_loopback


def frame(message):
    text = json.dumps(message).encode()
    return b"\x81\xfe%b\0\0\0\0%b" % (max(len(text), 126).to_bytes(2), text.ljust(126))


def is_held(link):
    """Whether the server still has its end of a connection; if not, it resets."""
    try:
        link.sendall(b"\x8a\x80\0\0\0\0")  # a pong, which needs no answer
    except ConnectionError:
        return False
    return True


class Dawdlers(SharedServerTest):
    settings = "limits.request_seconds=2", "limits.hello_seconds=2"

    def test_no_wire_waits_for_ever(self):
        visitor = self.visitor
        silent = visitor.dial()
        unhailed = visitor.session(joined=False)
        sockets = [visitor.socket("/api/v1/rooms/go/ws"), visitor.socket(SOCKET_IO)]
        drips = [
            visitor.dial(b"GET /healthz HTTP/1.1\r\nCookie: "),
            visitor.dial(head("POST", "/api/v1/rooms", Content_Length=60000)),
            visitor.dial(head("POST", "/booth/reset", Content_Length=60000)),
        ]
        waiting = set(drips)
        for _ in range(10 * PATIENCE):
            waiting -= set(select.select(waiting, [], [], 0.1 * bool(waiting))[0])
            for link in waiting:
                link.sendall(b"x")
        self.assertEqual(waiting, set())
        *native, booth = map(answer_on, drips)
        for answer in native:
            self.assertRefused(answer, 408, "too_slow")
        self.assertEqual((booth.status, booth.json["status"]), (408, "error"))
        self.assertEqual(read_to_end(silent), 0)
        self.assertEqual([close_of(each)[0] for each in sockets], [1008, 1008])
        self.assertEqual(visitor.request("GET", unhailed).status, 400)


class Deaf(SharedServerTest):
    """The time limits are far off, so only what piles up can cut these clients off."""

    settings = ("limits.messages_per_second=0",)

    def test_sockets_are_cut_off_while_their_neighbour_hears_everything(self):
        room, (token,) = self.visitor.table("memory", 1)
        native = self.visitor.deaf_socket(f"/api/v1/rooms/{room}/ws")
        native.sendall(frame({"type": "hello"}))
        deaf = [native, self.visitor.deaf_socket(f"/memory/ws?g={room}")]
        talker = self.another().hello(room, token)
        for _ in range(100):
            for _ in range(100):
                talker.send({"type": "chat", "text": "😀" * 500})
            for _ in range(100):
                talker.receive(lambda message: message["type"] == "chat")
            if not any(is_held(link) for link in deaf):
                return
        self.fail("20 MB wait for clients that do not read")

    def test_sockets_that_ask_and_never_read_are_cut_off(self):
        long = "x" * 60000
        for path, data in [
            ("/cardsity/", frame({"requestId": long})),
            ("/go/ws", frame({"type": "request initial state"}) * 300),
            (
                SOCKET_IO.replace("4", "3"),
                b"\x81\xfe\xea\x61\0\0\0\x002" + long.encode(),
            ),
        ]:
            link = self.visitor.deaf_socket(path)
            with self.assertRaises(ConnectionError):
                for _ in range(1000):
                    link.sendall(data)

    def test_a_session_that_never_polls_is_ended(self):
        session = self.visitor.session()
        asks = b"\x1e".join([b'421["unknown"]'] * 600)
        statuses = [self.visitor.request("POST", session, asks).status for _ in "123"]
        self.assertEqual(statuses, [200, 200, 400])

    def test_one_who_pipelines_without_reading_is_cut_off(self):
        link = self.visitor.dial(window=2048)
        with contextlib.suppress(ConnectionError):
            link.sendall(head("GET", "/api/v1/openapi.json") * 1000)
        self.assertEqual(self.another().request("GET", "/healthz").status, 200)
        until(lambda: not is_held(link), "the end of the connection")


class DeadLinks(ProcessTest):
    def test_each_is_dropped_over_tls_too(self):
        """Its clock runs fast. tests/net/ holds the server to the very second."""
        require("faketime", "faketime")
        library = subprocess.check_output(
            ["faketime", "-f", "+0", "printenv", "LD_PRELOAD"], text=True
        )
        listen, tls = tls_on_loopback(self.folder)
        server = self.serve(
            "gameserv",
            "limits.hello_seconds=0",
            "limits.request_seconds=0",
            listen=listen,
            env=environment(LD_PRELOAD=library.strip(), FAKETIME="+0 x15"),
        )
        server.tls = tls
        visitor = Visitor(self, server)
        paths = "/api/v1/rooms/go/ws", *CLASSIC_SOCKETS
        links = [visitor.deaf_socket(path) for path in paths]
        links.append(visitor.dial(head("GET", "/booth/gamestate")))
        self.assertEqual(answer_on(links[-1]).status, 200)
        session = visitor.session(joined=False)
        for link in links:
            read_to_end(link)
        until(lambda: visitor.request("POST", session, b"6").status == 400, "its end")
