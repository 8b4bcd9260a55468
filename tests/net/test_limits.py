import struct

from hypothesis import example, given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from gameserv.net.websocket.protocol import frame
from tests.support.memory import Connection, ServerTest
from tests.support.seeded import seeded

ROOMS = "/api/v1/rooms"
HEAD = b"POST /api/v1/rooms HTTP/1.1\r\nHost: t\r\n"


class Sizes(ServerTest):
    settings = ("limits.body_bytes=100", "limits.frame_bytes=200")

    def raw(self, data):
        connection = Connection(self.server)
        connection.write(data)
        return connection

    def test_a_body_at_the_limit_passes_and_one_past_it_makes_nothing(self):
        body = b'{"game": "go"}'.ljust(100)
        self.assertProblem(
            self.server.request("POST", ROOMS, body + b" "), 413, "too_large"
        )
        self.assertEqual(self.server.store.sql("SELECT * FROM rooms"), [])
        self.assertEqual(self.server.request("POST", ROOMS, body).status, 201)

    def test_a_declared_length_is_refused_before_any_of_the_body(self):
        for length in [b"101", b"9" * 5000]:
            connection = self.raw(
                HEAD + b"Expect: 100-continue\r\nContent-Length: %s\r\n\r\n" % length
            )
            connection.write(b"x" * 500)
            self.assertProblem(connection.answer(), 413, "too_large")
            self.assertEqual(connection.transport.value().count(b"HTTP/1.1"), 1)
            self.server.advance(2)
            self.assertFalse(connection.connected)

    def test_a_chunked_body_is_refused_as_it_passes_the_limit(self):
        connection = self.raw(
            HEAD + b"Transfer-Encoding: chunked\r\n\r\nffff\r\n" + b" " * 100
        )
        self.assertIsNone(connection.answer())
        connection.write(b" ")
        self.assertProblem(connection.answer(), 413, "too_large")

    def test_a_frame_is_refused_by_its_header(self):
        socket = self.server.socket("/go/ws")
        socket.write(struct.pack("!BBQ4x", 0x81, 0xFF, 2**30))
        self.assertEqual(socket.close_code, 1009)

    def test_fragments_count_together(self):
        socket = self.server.socket("/go/ws")
        for opcode in Opcode.TEXT, Opcode.CONT:
            self.assertIsNone(socket.close_code)
            socket.write(Frame(opcode, b" " * 150, fin=False).serialize(mask=True))
        self.assertEqual(socket.close_code, 1009)

    def test_odd_requests_leave_no_traceback(self):
        for start in [b"GET /\xff", b"GET /api/%ff", b"GET *", b"GET x", b"BREW /"]:
            answer = self.raw(start + b" HTTP/1.1\r\nHost: t\r\n\r\n").answer()
            self.assertIn(answer.status, (400, 404, 405), start)
        for host in [
            b"<b>",
            b"\xff",
            b"a..b",
            b"x" * 64,
            b"t:port",
            b"t:99999",
            b"[::",
            b"[1]",
            b"[.]",
            b"[\xff]",
            b"xn--",
        ]:
            answer = self.raw(
                b"GET /healthz HTTP/1.1\r\nHost: %s\r\n\r\n" % host
            ).answer()
            self.assertIn(answer.status, (200, 400), host)

    @seeded(30)
    @given(st.integers(0, 70_000))
    @example(125)
    @example(126)
    @example(65535)
    @example(65536)
    def test_our_frames_are_those_of_the_websockets_library(self, size):
        text = b"x" * size
        self.assertEqual(frame(text), Frame(Opcode.TEXT, text).serialize(mask=False))


class Rates(ServerTest):
    def test_requests_by_token(self):
        room, (ana, bo) = self.server.table("tally")
        self.server.restart("limits.messages_per_second=5")
        for _ in range(5):
            self.server.command(room, ana, "add")
        refused = self.server.try_command(room, ana, "add")
        self.assertProblem(refused, 429, "too_fast")
        self.assertEqual(refused.headers["Retry-After"], "1")
        self.server.command(room, bo, "add")
        self.server.advance(0.2)
        self.assertEqual(
            [self.server.try_command(room, ana, "add").status for _ in "12"], [200, 429]
        )

    def test_messages_on_a_socket(self):
        room, (ana, _) = self.server.table("tally")
        self.server.restart("limits.messages_per_second=3")
        socket = self.server.hello(room, ana)
        socket.send(
            *(
                {"type": "command", "id": n, "command": {"type": "add"}}
                for n in (1, 2, 3)
            )
        )
        last = socket.take()[-1]
        self.assertEqual(
            (last["id"], last["code"], socket.connected), (3, "too_fast", True)
        )

    def test_rooms_by_address(self):
        self.server.restart("limits.rooms_per_minute=2")

        def make(address):
            return self.server.request("POST", ROOMS, {"game": "go"}, address=address)

        self.assertEqual([make("127.0.0.1").status for _ in "123"], [201, 201, 429])
        self.assertEqual(make("127.0.0.1").headers["Retry-After"], "30")
        self.assertEqual(make("127.0.0.2").status, 201)

    def test_connections_by_address_count_websockets_until_they_close(self):
        self.server.restart("limits.connections_per_address=2")
        first, _ = self.server.socket("/go/ws"), self.server.socket("/go/ws")
        self.assertProblem(self.server.request("GET", "/healthz"), 429, "too_fast")
        self.assertEqual(self.server.socket("/go/ws", "127.0.0.2").status, 101)
        first.drop()
        self.assertEqual(self.server.request("GET", "/healthz").status, 200)

    def test_the_defaults_leave_a_party_behind_one_address_alone(self):
        room, tokens = self.server.table("go", players=30)
        sockets = [self.server.hello(room, tokens[n % 30]) for n in range(100)]
        for n in range(90):
            sockets[0].send({"type": "command", "id": n, "command": {"type": "pass"}})
            self.server.advance(1 / 30)
        self.assertEqual(
            {m["type"] for s in sockets for m in s.take()}, {"state", "ack"}
        )


class Fragments(ServerTest):
    def test_empty_ones_take_no_memory(self):
        socket = self.server.hello("go")
        socket.take()
        mask, ping = bytes(4), b'{"type":"ping"}'
        socket.write(b"\x01\x80" + mask + (b"\x00\x80" + mask) * 1000)
        self.assertEqual(len(socket.transport.protocol.message_data), 0)
        socket.write(bytes([0x80, 0x80 + len(ping)]) + mask + ping)
        self.assertEqual(socket.take(), [{"type": "pong"}])
