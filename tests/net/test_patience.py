"""How long the server waits, to the second."""

from tests.support.memory import Connection, ServerTest
from tests.support.socketio import TextSocket, address

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: t\r\n\r\n"


class Patience(ServerTest):
    def assertLasts(self, connection, seconds):
        self.server.advance(seconds - 0.1)
        self.assertTrue(connection.connected)
        self.server.advance(0.1)
        self.assertFalse(connection.connected)

    def test_a_drip_gains_no_time_even_on_a_used_connection(self):
        connection = Connection(self.server)
        connection.write(HEALTH)
        self.server.advance(39)
        connection.transport.clear()
        for byte in HEALTH[:30]:
            self.assertIsNone(connection.answer())
            connection.write(bytes([byte]))
            self.server.advance(1)
        self.assertProblem(connection.answer(), 408, "too_slow")
        self.server.advance(2)
        self.assertFalse(connection.connected)

    def test_zero_lifts_it(self):
        self.server.restart("limits.request_seconds=0", "limits.hello_seconds=0")
        connection = Connection(self.server)
        connection.write(HEALTH[:9])
        socket = TextSocket(self.server, address(4, "websocket"))
        self.server.advance(44)
        connection.write(HEALTH[9:])
        self.assertEqual((connection.answer().status, socket.connected), (200, True))

    def test_silence_and_idleness(self):
        self.assertLasts(Connection(self.server), 30)
        self.assertLasts(self.server.begin("GET", "/healthz"), 75)

    def test_the_idle_timeout_is_a_setting(self):
        self.server.restart("limits.idle_seconds=620")
        self.assertLasts(self.server.begin("GET", "/healthz"), 620)
        self.server.restart("limits.idle_seconds=0")
        connection = self.server.begin("GET", "/healthz")
        self.server.advance(700)
        self.assertTrue(connection.connected)

    def test_a_long_poll_is_not_hurried(self):
        self.server.restart("limits.request_seconds=1")
        poll = self.server.begin("GET", "/api/v1/rooms/go?after=99")
        self.server.advance(25)
        self.assertEqual(poll.answer().status, 200)

    def test_an_answer_that_is_not_read(self):
        self.server.disk.held = True
        connection = self.server.begin("GET", "/api/v1/rooms")
        connection.transport.producer.pauseProducing()
        self.server.advance(39)
        connection.transport.producer.resumeProducing()
        self.server.advance(60)
        connection.transport.producer.pauseProducing()
        self.assertLasts(connection, 40)
        self.server.disk.release()

    def test_what_is_sent_without_reading_is_not_kept(self):
        connection = self.server.begin("GET", "/api/v1/rooms/go?after=99")
        connection.transport.producer.pauseProducing()
        connection.write(b"x" * 2**17)
        self.assertTrue(connection.connected)
        connection.write(b"x")
        self.assertFalse(connection.connected)

    def test_pipelining(self):
        connection = Connection(self.server)
        for count in 32, 32, 40:
            connection.write(HEALTH * count)
        answers = connection.transport.value()
        self.assertEqual((answers.count(b" 200 OK"), answers.count(b" 429 ")), (96, 1))

    def test_socket_io_4_says_hello_by_connecting(self):
        self.assertLasts(TextSocket(self.server, address(4, "websocket")), 10)
        socket = TextSocket(self.server, address(4, "websocket"))
        socket.say("40")
        self.assertLasts(socket, 45)

    def test_socket_io_3_says_hello_by_listening(self):
        self.assertLasts(TextSocket(self.server, address(3, "websocket")), 45)
        opening = self.server.request("GET", address(3, "polling")).body.decode()
        sid = opening.split('"')[3]
        self.server.advance(9.9)
        self.assertIsNotNone(self.server.gateway.sessions.get(sid))
        self.server.advance(0.1)
        self.assertIsNone(self.server.gateway.sessions.get(sid))
