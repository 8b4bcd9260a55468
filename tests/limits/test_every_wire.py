"""Each limit on size, rate and number, on each wire of a real server."""

import json
import select
import struct
from socket import SO_LINGER, SOL_SOCKET

from websockets.exceptions import InvalidStatus

from tests.limits.visitors import (
    CLASSIC_SOCKETS,
    POLLING,
    SOCKET_IO,
    SharedServerTest,
    answer_on,
    close_of,
    head,
)
from tests.support.process import PATIENCE, until

ROOMS = "/api/v1/rooms"
LOBBY = {"name": "Porch", "decks": ["1"], "pickLimit": 1, "maxPlayers": 5}
LOBBY |= {"password": "", "maxRounds": 5, "maxPoints": 25}
PAGE = {"Origin": "https://page.test"}
FLOOD = 400


def nested(levels):
    return json.loads("[" * levels + "]" * levels)


class Strict(SharedServerTest):
    settings = (
        "limits.body_bytes=20000",
        "limits.frame_bytes=1000",
        "limits.json_depth=8",
        "limits.messages_per_second=20",
        "limits.rooms_per_minute=1",
        "limits.connections_per_address=8",
        "limits.password_attempts_per_minute=1",
        "limits.unknown_rooms_per_minute=1",
        "booth.key=booth-secret",
        "admin.key=long-admin-secret",
        "log.access=true",
    )

    def assertBoothRefuses(self, answer, status):
        self.assertEqual((answer.status, answer.json["status"]), (status, "error"))
        self.assertTrue(answer.json["reason"])

    def assertPageCanRead(self, answer):
        self.assertEqual(answer.headers["Access-Control-Allow-Origin"], PAGE["Origin"])
        self.assertEqual(answer.headers["Access-Control-Allow-Credentials"], "true")


class Sizes(Strict):
    def test_a_frame(self):
        for path in f"{ROOMS}/go/ws", *CLASSIC_SOCKETS:
            client = self.visitor.socket(path)
            client.connection.send(" " * 1001)
            self.assertEqual(close_of(client)[0], 1009, path)

    def test_a_body(self):
        visitor, body = self.visitor, b" " * 20001
        self.assertRefused(visitor.request("POST", ROOMS, body), 413, "too_large")
        self.assertBoothRefuses(visitor.request("POST", "/booth/reset", body), 413)
        session = visitor.session()
        refused = visitor.request("POST", session, body, headers=PAGE)
        self.assertRefused(refused, 413, "too_large")
        self.assertPageCanRead(refused)
        self.assertEqual(visitor.request("GET", session).status, 400)

    def test_headers(self):
        for headers in {"Cookie": "x" * 17000}, {f"A{n}": "x" * 900 for n in range(20)}:
            answer = self.visitor.request("GET", "/healthz", headers=headers)
            self.assertRefused(answer, 431, "headers_too_large")

    def test_few_large_uploads_are_held_at_once(self):
        def upload(visitor):
            path = "/cardsity/rooms/x/decks"
            return visitor.dial(
                head("POST", path, Content_Length=2**20, Expect="100-continue")
            )

        held = [upload(self.visitor) for _ in range(4)]
        self.assertEqual({link.recv(12) for link in held}, {b"HTTP/1.1 100"})
        self.assertRefused(answer_on(upload(self.visitor)), 429, "too_fast")
        self.assertEqual(upload(self.another()).recv(12), b"HTTP/1.1 100")
        held[0].close()
        until(lambda: upload(self.visitor).recv(12) == b"HTTP/1.1 100", "a place")


class Depth(Strict):
    def test_the_native_api(self):
        for levels, code in (7, "invalid"), (8, "too_deep"):
            body = {"game": "go", "options": nested(levels)}
            self.assertEqual(
                self.visitor.request("POST", ROOMS, body).json["code"], code
            )
            client = self.visitor.socket(f"{ROOMS}/go/ws")
            client.send({"type": "hello", "token": nested(levels)})
            self.assertEqual(client.receive()["code"], code)

    def test_go_drops_it(self):
        client = self.visitor.socket("/go/ws")
        client.send({"type": "submit move", "move": nested(8)})
        client.send({"type": "request initial state"})
        first = client.receive(lambda message: message["type"] != "round ended")
        self.assertEqual(first["type"], "initial state")

    def test_memory_drops_it(self):
        client = self.visitor.socket("/memory/ws")
        client.send({"chat": "nested 8", "and": nested(8)})
        client.send({"chat": "nested 7", "and": nested(7)})
        self.assertIn("nested 7", str(client.receive(lambda m: "nested" in str(m))))

    def test_cardsity_refuses_it(self):
        client = self.visitor.socket("/cardsity/")
        client.send({"requestId": "1", "name": nested(8)})
        self.assertIn("8 levels", client.receive()["message"])

    def test_socket_io_ends_the_session(self):
        packet = "42" + json.dumps(["newUser", nested(8)])
        session = self.visitor.session()
        refused = self.visitor.request("POST", session, packet.encode())
        self.assertRefused(refused, 400, "too_deep")
        self.assertEqual(self.visitor.request("GET", session).status, 400)
        client = self.visitor.socket(SOCKET_IO)
        client.connection.send(packet)
        self.assertEqual(
            close_of(client), (1008, "JSON may nest 8 levels deep at most.")
        )


class Rates(Strict):
    def flood(self, path, message, first=None):
        client = self.visitor.socket(path)
        # In one write, so that a slow machine cannot spread them out.
        texts = [first or message] + [message] * FLOOD
        frames = (b"\x81%c\0\0\0\0%b" % (128 + len(t), t.encode()) for t in texts)
        client.connection.socket.sendall(b"".join(frames))
        return client

    def first_refusal(self, method, path, **headers):
        """Of requests that arrive together, more than a second's worth."""
        link = self.visitor.dial()
        for _ in range(10):
            link.sendall(head(method, path, **headers) * 30)
            heard = b""
            while heard.count(b"HTTP/1.1 ") < 30:
                heard += (data := link.recv(2**16))
                self.assertTrue(data)
            if b"HTTP/1.1 429" in heard:
                return heard.partition(b"HTTP/1.1 429")[2]
        raise AssertionError(f"{path} is not paced")

    def test_sockets(self):
        native = self.flood(f"{ROOMS}/go/ws", '{"type":"ping"}')
        native.receive(lambda message: message.get("code") == "too_fast")
        go = self.flood("/go/ws", '{"type":"request initial state"}')
        self.assertEqual(close_of(go)[0], 1008)
        cardsity = self.flood("/cardsity/", '{"requestId":"1"}')
        cardsity.receive(lambda packet: "Too many messages" in packet["message"])

    def test_memory_makes_a_flood_wait_and_then_closes(self):
        room = self.visitor.create("memory")
        client = self.visitor.socket(f"/memory/ws?g={room}")
        frame = b'\x81\x8c\0\0\0\0{"chat":"x"}'
        client.connection.socket.sendall(frame * 2000)
        self.assertEqual(close_of(client), (1008, "Too many messages are waiting."))

    def test_socket_io_refuses_an_event_past_the_rate(self):
        wish = {"action": "JOIN_ROOM", "roomCapacity": 4}
        wish |= {"username": "Bo", "roomId": "attic"}
        join = b"42" + json.dumps(["clientMessage", wish]).encode()
        for before, refused in (150, True), (5, False):
            session = self.visitor.session()
            body = b"\x1e".join([*[b'42["unknown"]'] * before, join])
            self.visitor.request("POST", session, body)
            heard = self.visitor.request("GET", session).body
            self.assertEqual(b"NO_ROOM" in heard, refused, heard)
            self.assertIn(b"42[", heard)

    def test_socket_io_ends_a_flood_of_what_it_cannot_refuse(self):
        session = self.visitor.session()
        self.visitor.request("POST", session, b"\x1e".join([b"3"] * 5000))
        self.assertEqual(self.visitor.request("GET", session).status, 400)
        self.assertEqual(close_of(self.flood(SOCKET_IO, "3", first="40"))[0], 1008)

    def test_a_flood_waits_for_others_and_not_they_for_it(self):
        flooder, neighbour = self.visitor.deaf_socket("/go/ws"), self.another().dial()
        flooder.setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", 1, 0))
        junk, goodbye = b"\x81\x81\0\0\0\0x", b"\x88\x80\0\0\0\0"
        flooder.sendall(junk * 100_000 + goodbye)
        # Taking turns, a read for each, the flood would be through after eleven.
        for _ in range(20):
            neighbour.sendall(head("GET", "/healthz"))
            self.assertEqual(answer_on(neighbour).status, 200)
        self.assertEqual(select.select([flooder], [], [], 0)[0], [])

    def test_requests_by_token(self):
        room, (token,) = self.visitor.table("go", 1)
        bearer = f"Bearer {token}"
        refusal = self.first_refusal("GET", f"{ROOMS}/{room}", Authorization=bearer)
        self.assertIn(b"Retry-After: 1", refusal)

    def test_requests_that_reach_the_store(self):
        for method, path in [
            ("GET", ROOMS),
            ("GET", f"{ROOMS}/go/history/0"),
            ("GET", "/cardsity/deck/list/json"),
            ("POST", "/booth/settings/volume/1"),
        ]:
            self.visitor = self.another()
            self.assertIn(b"Retry-After: 1", self.first_refusal(method, path))

    def test_rooms(self):
        visitor, ask = self.visitor, self.visitor.cardsity()
        bela, wish = visitor.session(), {"action": "JOIN_ROOM", "roomCapacity": 4}
        wish |= {"username": "Ana", "roomId": "porch"}
        visitor.create("go")
        made = visitor.request("POST", ROOMS, {"game": "go"})
        self.assertRefused(made, 429, "too_fast")
        quick = {"game": "bela", "name": "Ana"}
        made = visitor.request("POST", "/api/v1/quick-play", quick)
        self.assertRefused(made, 429, "too_fast")
        self.assertRefused(visitor.request("GET", "/memory/game"), 429, "too_fast")
        self.assertIn("Too many new rooms", ask(**LOBBY)["message"])
        visitor.request(
            "POST", bela, b"42" + json.dumps(["clientMessage", wish]).encode()
        )
        self.assertIn(b"NO_ROOM", visitor.request("GET", bela).body)
        self.another().create("go")

    def test_new_qr_codes(self):
        def invite(port):
            path = f"{ROOMS}/go/invitation?base=http://table.test:{port}"
            return self.visitor.request("GET", path).status

        self.assertEqual([invite(1), invite(2), invite(1)], [200, 429, 200])


class Connections(Strict):
    def test_an_address_has_so_many_whatever_they_speak(self):
        visitor, paths = self.visitor, [f"{ROOMS}/go/ws", *CLASSIC_SOCKETS]
        held = [visitor.socket("/go/ws") for _ in range(4)]
        held += [visitor.socket("/cardsity/") for _ in range(4)]
        self.assertRefused(visitor.request("GET", "/healthz"), 429, "too_fast")
        self.assertRefused(answer_on(visitor.dial()), 429, "too_fast")
        self.assertBoothRefuses(visitor.request("GET", "/booth/gamestate"), 429)
        polled = visitor.request("GET", POLLING, headers=PAGE)
        self.assertRefused(polled, 429, "too_fast")
        self.assertPageCanRead(polled)
        for path in paths:
            refused = self.assertRaises(InvalidStatus, visitor.socket, path)
            self.assertEqual(refused.response.status_code, 429)
        self.assertEqual(self.another().request("GET", "/healthz").status, 200)
        held[0].connection.close()
        until(lambda: visitor.request("GET", "/healthz").status == 200, "a place")

    def test_polling_sessions_count_though_they_hold_no_connection(self):
        for _ in range(8):
            self.visitor.session()
        self.assertIn("sessions", self.visitor.request("GET", POLLING).json["detail"])

    def test_a_stranger_cannot_name_another_address(self):
        self.visitor.create("go")
        lie = {"X-Forwarded-For": "127.9.9.9", "X-Forwarded-Prefix": "/lie"}
        made = self.visitor.request("POST", ROOMS, {"game": "go"}, headers=lie)
        self.assertRefused(made, 429, "too_fast")
        lie["X-Forwarded-Proto"] = "https"
        made = self.another().request("POST", ROOMS, {"game": "go"}, headers=lie).json
        self.assertEqual(made["url"], f"{self.server.url}/r/{made['id']}")


class Guesses(Strict):
    def test_a_wrong_password_on_any_wire_counts_on_all(self):
        go = self.visitor.create("go", password="right")
        self.another().cardsity()(**LOBBY | {"password": "right"})
        lobbies = self.visitor.cardsity()(pageNumber=1, pageSize=10)["lobbies"]

        def by_header(path):
            return lambda visitor, password: visitor.request(
                "GET", path, headers={"Room-Password": password}
            ).json["detail"]

        ways = [
            lambda visitor, word: visitor.try_join(go, password=word).json["detail"],
            lambda visitor, word: visitor.hello(go, password=word).receive()["detail"],
            by_header(f"{ROOMS}/{go}"),
            by_header(f"/go/rooms/{go}/game.sgf"),
            lambda visitor, word: visitor.cardsity()(
                lobbyId=lobbies[-1]["id"], password=word
            )["message"],
        ]
        for one, other in zip(ways, [*ways[1:], ways[0]], strict=True):
            guesser = self.another()
            self.assertIn("not this room's password", one(guesser, "wrong"))
            self.assertIn("Too many wrong passwords", other(guesser, "right"))
        self.visitor.join(go, password="right")

    def test_keys(self):
        for method, path, key in [
            ("POST", "/booth/reset", "booth-secret"),
            ("GET", "/api/v1/admin/rooms", "long-admin-secret"),
        ]:
            tries = None, key, key, "wrong", key
            answers = [
                self.visitor.request(method, path, token=t).status for t in tries
            ]
            self.assertEqual(answers[1:3] + answers[4:], [200, 200, 429])
            self.assertLessEqual({answers[0], answers[3]}, {401, 403})
            self.assertEqual(
                self.another().request(method, path, token=key).status, 200
            )

    def test_room_ids(self):
        known, secret = (self.another().create("memory") for _ in "12")
        for path in [
            f"{ROOMS}/{{}}",
            f"{ROOMS}/{{}}/invitation",
            "/r/{}",
            "/memory/game?g={}",
            "/memory/ws?g={}",
        ]:
            guesser = self.another()

            def status(id, guesser=guesser, path=path):
                return guesser.request("GET", path.format(id)).status

            guesser.state(known)
            self.assertNotIn(429, [status("bbbbbb"), status("bbbbbb")], path)
            self.assertEqual([status("cccccc"), status(secret)], [429, 429], path)
            guesser.state(known)


class AccessLog(Strict):
    def test_it_has_each_request_but_no_secret_and_no_forged_line(self):
        visitor = self.visitor
        room = visitor.create("go", password="room-secret")
        token = visitor.join(room, password="room-secret")
        visitor.state(room, token, "?password=query-secret")
        visitor.request("POST", "/booth/reset?key=booth-secret")
        session = visitor.session()
        visitor.socket("/go/ws?token=query-secret").connection.ping().wait(PATIENCE)
        answer_on(visitor.dial(head("GET", "http://ana:url-secret@table.test/")))
        visitor.request("POST", ROOMS, b" " * 20001)
        visitor.request("GET", '/r/a%0AFORGED"{client}')
        until(lambda: "FORGED" in self.server.log, "the last line")

        log = self.server.log
        lines = [line.partition(f" {visitor.host} ")[2] for line in log.splitlines()]
        self.assertEqual(
            [line.rpartition(" ")[0] for line in lines if line],
            [
                f"POST {ROOMS} 201",
                f"POST {ROOMS}/{room}/players 201",
                f"GET {ROOMS}/{room} 200",
                "POST /booth/reset 200",
                *(f"{method} /socket.io/ 200" for method in ("GET", "POST", "GET")),
                "GET /go/ws 101",
                "GET / 400",
                f"POST {ROOMS} 413",
                "GET /r/a%0AFORGED%22%7Bclient%7D 404",
            ],
        )
        for secret in "-secret", token, session.rpartition("=")[2], "\nFORGED":
            self.assertNotIn(secret, log)
