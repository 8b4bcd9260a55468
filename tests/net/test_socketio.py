import json

from hypothesis import given
from hypothesis import strategies as st
from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from gameserv.classic import ClassicWire
from gameserv.engine.catalog import Rulebook
from gameserv.net import http
from gameserv.net.socketio import framing, sessions
from gameserv.net.socketio.session import MOST_QUEUED, Event, Wait
from tests.support.highcard import HighCard
from tests.support.memory import MemoryServer
from tests.support.seeded import seeded
from tests.support.socketio import TextSocket, address

PAGE = {"Origin": "http://page.test"}


class Parrot:
    def __init__(self, query, session):
        self.session = session

    def received(self, event, too_fast):
        if too_fast:
            self.session.send([Event("slowly", None)])
        elif event.name == "count":
            self.session.send(Event("n", n) for n in range(event.argument))
        elif event.name == "later":
            self.session.send([Wait(event.argument), event])
        elif event.name == "fail":
            raise ZeroDivisionError
        else:
            self.session.send([event])

    def ended(self):
        pass


class ParrotWire(ClassicWire):
    root_segments = ("socket.io",)
    app = http.routes()

    def set_up(self):
        origins = {PAGE["Origin"]}
        self.endpoint = self.socket_io(Parrot, origins)

    @app.route("/socket.io/")
    def render(self, request):
        return self.endpoint.render(request)


class Parroting(HighCard):
    classic = f"{__name__}:ParrotWire"


def serve(*settings):
    return MemoryServer(*settings, games={"parrot": Rulebook("parrot", Parroting)})


class Poller:
    def __init__(self, server, version):
        self.server, self.version = server, version
        self.handshake = server.request("GET", address(version, "polling"))
        self.opening = framing.read_body(version, self.handshake.body)
        self.id = json.loads(self.opening[0][1:])["sid"]
        self.path = address(version, "polling", sid=self.id, t="x", b64=1)

    @property
    def alive(self):
        return self.server.gateway.sessions.get(self.id) is not None

    def join(self):
        if self.version == 4:
            self.post("40")
            self.get()
        return self

    def post(self, *packets):
        body = framing.write_body(self.version, packets)
        return self.server.request("POST", self.path, body)

    def wait(self):
        return self.server.begin("GET", self.path)

    def read(self, poll):
        answer = poll.answer()
        return answer and framing.read_body(self.version, answer.body)

    def get(self):
        return self.read(self.wait())

    def probe(self):
        return TextSocket(self.server, address(self.version, "websocket", sid=self.id))


class EngineIo3(SynchronousTestCase):
    version = 3

    def setUp(self):
        self.server = serve("limits.messages_per_second=5")
        self.client = Poller(self.server, self.version).join()

    def assertError(self, answer, code, message, status=400):
        self.assertEqual(
            (answer.status, answer.json), (status, {"code": code, "message": message})
        )

    def direct(self):
        socket = TextSocket(self.server, address(self.version, "websocket"))
        socket.say("40")
        return socket

    def test_the_handshake(self):
        terms = json.loads(self.client.opening[0][1:])
        self.assertEqual(
            (terms["upgrades"], terms["pingInterval"], terms["pingTimeout"]),
            (["websocket"], 25000, 20000),
        )
        headers = self.client.handshake.headers
        self.assertEqual(headers["Content-Type"], "text/plain; charset=UTF-8")
        self.assertEqual(headers["Cache-Control"], "no-store")

    def test_a_poll_waits_for_something_to_say(self):
        poll = self.client.wait()
        self.assertIsNone(poll.answer())
        answer = self.client.post('42["a","Đ😀"]', '427["b"]')
        self.assertEqual((answer.status, answer.body), (200, b"ok"))
        self.assertEqual(self.client.read(poll), ['42["a","Đ😀"]'])
        self.assertEqual(self.client.get(), ["437[]", '42["b",null]'])

    def test_a_body_has_at_most_16_packets(self):
        self.client.post('42["count",20]')
        self.assertEqual([len(self.client.get()) for _ in range(2)], [16, 4])

    def test_a_second_poll_ends_the_session(self):
        first = self.client.wait()
        self.assertError(self.client.wait().answer(), 3, "Bad request")
        self.assertEqual(self.client.read(first), ["1"])
        self.assertError(self.client.post("2"), 1, "Session ID unknown")

    def test_a_close_packet_answers_the_poll_with_a_noop(self):
        poll = self.client.wait()
        self.client.post("1")
        self.assertEqual((self.client.read(poll), self.client.alive), (["6"], False))

    def test_hanging_up_on_a_poll_ends_the_session(self):
        self.client.wait().drop()
        self.assertFalse(self.client.alive)

    def test_41_leaves_only_the_namespace(self):
        ended = []
        self.patch(Parrot, "ended", lambda parrot: ended.append(parrot))
        poll = self.client.wait()
        self.client.post('42["later",3]', "41", "41", '42["ignored"]')
        self.server.advance(4)
        self.assertEqual((poll.answer(), len(ended)), (None, 1))
        self.client.post("40", '42["a",1]')
        self.assertEqual(self.client.read(poll)[0][:2], "40")
        self.assertEqual(self.client.get(), ['42["a",1]'])
        self.client.post("1")
        self.assertEqual((len(ended), len(set(ended))), (2, 2))

    def test_41_waits_for_the_work_that_an_earlier_event_began(self):
        ended, work = [], Deferred()
        self.patch(Parrot, "ended", lambda parrot: ended.append(parrot))

        async def sit_down():
            await work

        self.server.gateway.sessions.get(self.client.id).finish_first(sit_down())
        self.client.post("41")
        self.assertEqual(ended, [])
        work.callback(None)
        self.assertEqual((len(ended), self.client.alive), (1, True))

    def test_a_second_websocket_is_closed_and_the_first_goes_on(self):
        first = self.client.probe()
        first.say("2probe", "5")
        second = self.client.probe()
        self.assertEqual((second.status, second.close_code), (101, 1008))
        first.say('42["a",1]')
        self.assertEqual(first.take(), ["3probe", '42["a",1]'])

    def test_an_unreadable_or_binary_body_ends_the_session(self):
        readable = framing.write_body(self.version, ["6"])
        for body, headers in [
            (b"\xff", {}),
            (framing.write_body(self.version, ["42["]), {}),
            (readable, {"Content-Type": "application/octet-stream"}),
        ]:
            client = Poller(self.server, self.version)
            answer = self.server.request("POST", client.path, body, headers=headers)
            self.assertError(answer, 3, "Bad request")
            self.assertFalse(client.alive)

    def test_errors_and_answers_name_the_origin(self):
        v = self.version
        for method, path, code in [
            ("GET", address(v, "pigeon"), 0),
            ("GET", "/socket.io/", 0),
            ("GET", address(v, "polling", sid="x"), 1),
            ("POST", address(v, "polling"), 2),
            ("GET", address(v, "polling", j=0), 3),
            ("GET", address(v, "websocket"), 3),
            ("PUT", self.client.path, 3),
            ("GET", address(5, "polling"), 5),
            ("GET", address(v, "polling"), None),
        ]:
            answer = self.server.request(method, path, headers=PAGE)
            if code is not None:
                self.assertEqual((answer.status, answer.json["code"]), (400, code))
            self.assertEqual(
                [
                    answer.headers.get_all("Access-Control-Allow-Origin"),
                    answer.headers["Access-Control-Allow-Credentials"],
                    answer.headers["Vary"],
                ],
                [["http://page.test"], "true", "Origin"],
            )

    def test_another_origin_is_forbidden(self):
        headers = {"Origin": "http://other.test"}
        answer = self.server.request("GET", self.client.path, headers=headers)
        self.assertError(answer, 4, "Forbidden", 403)

    def test_a_preflight(self):
        headers = PAGE | {"Access-Control-Request-Headers": "x-one, x-two"}
        answer = self.server.request("OPTIONS", self.client.path, headers=headers)
        allowed = "Origin", "Methods", "Headers", "Credentials"
        self.assertEqual(
            [
                answer.status,
                *(answer.headers[f"Access-Control-Allow-{a}"] for a in allowed),
            ],
            [204, "http://page.test", "GET, POST", "x-one, x-two", "true"],
        )

    def test_the_upgrade_loses_and_reorders_nothing(self):
        poll, socket = self.client.wait(), self.client.probe()
        socket.say("2probe")
        self.assertEqual((socket.take(), self.client.read(poll)), (["3probe"], ["6"]))
        self.assertEqual(self.client.get(), ["6"])
        self.client.post('42["a",1]', '42["a",2]')
        self.assertEqual(socket.take(), [])
        socket.say("5", '42["a",3]')
        self.assertEqual(socket.take(), [f'42["a",{n}]' for n in (1, 2, 3)])
        self.assertError(self.client.wait().answer(), 3, "Bad request")
        socket.drop()
        self.assertFalse(self.client.alive)

    def test_a_failed_probe_leaves_the_session_on_polling(self):
        for fail in [
            lambda socket: socket.drop(),
            lambda socket: socket.say('42["a"]'),
            lambda socket: socket.say("nonsense"),
            lambda socket: self.server.advance(10),
        ]:
            socket = self.client.probe()
            socket.say("2probe")
            self.assertFalse(self.client.probe().connected)
            fail(socket)
            poll = self.client.wait()
            self.client.post('42["a",1]')
            self.assertEqual(self.client.read(poll), ['42["a",1]'])
            self.assertFalse(socket.connected)

    def test_a_websocket_may_begin_a_session(self):
        socket = self.direct()
        opening, joined = socket.take()
        self.assertEqual((json.loads(opening[1:])["upgrades"], joined[:2]), ([], "40"))
        socket.say('42["a",1]')
        self.assertEqual(socket.take(), ['42["a",1]'])
        socket.say_binary(b"6")
        self.assertFalse(socket.connected)

    def test_a_wait_holds_back_events_but_not_the_protocol(self):
        self.client.post('42["later",3]', '421["a",1]')
        self.assertEqual(self.client.get(), ["431[]"])
        poll = self.client.wait()
        self.server.advance(2.9)
        self.assertIsNone(poll.answer())
        self.server.advance(0.1)
        self.assertEqual(self.client.read(poll), ['42["later",3]', '42["a",1]'])

    def test_a_queue_is_bounded_in_packets_and_in_size(self):
        self.client.post(f'42["count",{MOST_QUEUED}]')
        self.assertTrue(self.client.alive)
        self.client.post('42["count",1]')
        self.assertFalse(self.client.alive)
        client = Poller(serve(), self.version).join()
        for _ in range(18):
            client.post(f'42["a","{"x" * 60000}"]')
        self.assertFalse(client.alive)

    def test_the_pace_is_the_same_on_either_transport(self):
        socket, burst = self.direct(), ['42["a",1]'] * 6
        socket.take()
        socket.say(*burst)
        self.client.post(*burst)
        for heard in socket.take(), self.client.get():
            self.assertEqual(heard, [*burst[:5], '42["slowly",null]'])

    def test_a_fault_ends_that_session_alone(self):
        other = Poller(self.server, self.version)
        self.client.post('42["fail"]')
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assertEqual((self.client.alive, other.alive), (False, True))

    def test_shutting_down_answers_polls_and_leaves_no_timer(self):
        poll, socket = self.client.wait(), self.direct()
        socket.say('42["later",3]')
        self.server.run(self.server.server.close())
        self.assertEqual((self.client.read(poll), socket.close_code), (["1"], 1012))
        for connection in list(self.server.connections):
            connection.drop()
        self.assertEqual(self.server.clock.getDelayedCalls(), [])

    def test_who_asks_for_the_namespace(self):
        self.assertEqual(self.client.opening[1:], ["40"])
        self.client.post("40/x,")
        self.assertEqual(self.client.get(), ['44/x,"Invalid namespace"'])

    def test_who_pings(self):
        poll = self.client.wait()
        self.server.advance(44)
        self.client.post("2")
        self.assertEqual(self.client.read(poll), ["3"])
        self.server.advance(44)
        self.assertTrue(self.client.alive)
        self.server.advance(1)
        self.assertFalse(self.client.alive)


class EngineIo4(EngineIo3):
    """All the same, but for the last two."""

    version = 4

    def test_who_asks_for_the_namespace(self):
        client = Poller(self.server, 4)
        client.post('42["early"]', "40/x,", '40{"token":"t"}')
        refusal, joined = client.get()
        self.assertEqual(refusal, '44/x,{"message":"Invalid namespace"}')
        self.assertEqual(list(json.loads(joined[2:])), ["sid"])
        self.assertNotIn(client.id, joined)

    def test_who_pings(self):
        for answer_after in 19, 0:
            poll = self.client.wait()
            self.server.advance(25)
            self.assertEqual(self.client.read(poll), ["2"])
            self.server.advance(answer_after)
            self.client.post("3")
        self.server.advance(44)
        self.client.post('42["a"]')
        self.assertTrue(self.client.alive)
        self.server.advance(1)
        self.assertFalse(self.client.alive)


class Limits(SynchronousTestCase):
    def test_the_oldest_unfinished_session_makes_room(self):
        self.patch(sessions, "MOST_UNFINISHED", 2)
        server = serve()
        clients = [Poller(server, 4).join(), *(Poller(server, 4) for _ in range(3))]
        self.assertEqual([each.alive for each in clients], [True, False, True, True])

    def test_sessions_count_against_their_address(self):
        server = serve("limits.connections_per_address=2")
        first, _ = Poller(server, 4), Poller(server, 3)
        refused = server.request("GET", address(4, "polling"), headers=PAGE)
        self.assertEqual(
            (refused.status, refused.headers["Access-Control-Allow-Origin"]),
            (429, "http://page.test"),
        )
        self.assertEqual(TextSocket(server, address(4, "websocket")).close_code, 1008)
        first.post("1")
        self.assertTrue(Poller(server, 4).alive)

    def test_an_oversized_frame_ends_the_session(self):
        socket = TextSocket(serve("limits.frame_bytes=50"), address(3, "websocket"))
        socket.say(f'42["{"a" * 50}"]')
        self.assertEqual((socket.close_code, socket.connected), (1009, False))


PACKETS = st.sampled_from(
    ["1", "2", "2probe", "3", "40", "41", "5", "6", '42["a"]', '42["later",9]', "40/x"]
) | st.text('012345/,[]"a', max_size=6)


class Fuzz(SynchronousTestCase):
    @seeded(40)
    @given(
        st.sampled_from([3, 4]),
        st.lists(st.tuples(st.sampled_from("PPGWSSSDT"), PACKETS), max_size=12),
    )
    def test_whatever_a_client_does_its_session_ends_cleanly(self, version, actions):
        server = serve()
        idle_timers = len(server.clock.getDelayedCalls())
        client, sockets, polls = Poller(server, version), [], []
        for action, packet in actions:
            if action == "P":
                self.assertIn(client.post(packet).status, (200, 400))
            elif action == "G":
                polls.append(client.wait())
            elif action == "W":
                sockets.append(client.probe())
            elif action == "T":
                server.advance(11)
            elif sockets and sockets[-1].status == 101 and sockets[-1].connected:
                sockets[-1].say(packet) if action == "S" else sockets[-1].drop()
        server.advance(120)
        self.assertFalse(client.alive)
        self.assertTrue(all(poll.answer() for poll in polls))
        self.assertEqual(len(server.clock.getDelayedCalls()), idle_timers)
        self.assertEqual(self.flushLoggedErrors(), [])
