"""Hypothesis at each wire: no 500, no traceback, and no change by what is refused."""

import contextlib
import json
import re
from collections import Counter
from itertools import count
from urllib.parse import quote

from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from tests.faults.fuzzing import FuzzTest
from tests.support.effort import sized, tell
from tests.support.nearly import nearly, values
from tests.support.process import PATIENCE, until

EXAMPLES = sized(60, 2000)
ROOM_COMMANDS = [
    {"type": "rename", "name": "Bo"},
    {"type": "configure", "options": {"turn_seconds": 600}},
    {"type": "arrange", "seats": [1, 0]},
]
GAME_COMMANDS = {
    "bela": [{"type": "discard", "cards": ["7H", "8H"]}],
    "booth": [
        {"type": "place", "side": 1, "slot": 0, "part": "Walrus"},
        {"type": "set_volume", "volume": 5},
    ],
    "cardsity": [{"type": "joker", "text": "Mine"}, {"type": "pick", "player": 1}],
    "go": [],
    "memory": [
        {"type": "drag", "card": 0, "x": 5.5, "y": 5, "angle": 0},
        {"type": "recolour", "colour": "#123"},
    ],
}
OPTIONS = {"memory": {"turn_seconds": 9999}, "cardsity": {"pick_seconds": 300}}
BOOTH_PATHS = ["join/1", "place/1/0/head1", "remove/1/0", "settings/volume/50"]
LOBBY = {
    "decks": ["1"],
    "password": None,
    "pickLimit": 5,
    "maxPlayers": 3,
    "maxRounds": 5,
    "maxPoints": 5,
    "maxJokerRequests": 1,
}
JOIN = {
    "action": "JOIN_ROOM",
    "username": "Guest",
    "roomId": "Porch",
    "roomCapacity": 3,
}
_numbers = count()


def parsed(message):
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(message)


class Talk:
    """One fresh room, and a WebSocket to it."""

    def __init__(self, server):
        self.server = server
        self.begin()

    def table(self, game, players):
        self.room, tokens = self.server.table(game, players, **OPTIONS.get(game, {}))
        # Or they would count as gone after a while, which some games store.
        self.natives = [self.server.hello(self.room, token) for token in tokens]
        for native in self.natives:
            native.receive()
        return tokens

    def say(self, message):
        """Whether the wire took it, or says nothing and might have."""
        try:
            text = message.decode()
        except UnicodeDecodeError:
            text = message
        self.socket.connection.send(text)
        return self.took(message)

    def replies(self, probe, is_last):
        """What comes before the answer to `probe`."""
        self.socket.send(probe)
        heard = []
        while not is_last(message := self.socket.receive()):
            heard.append(message)
        return heard


class Native(Talk):
    game = "go"

    def begin(self):
        server = self.server
        tokens = self.table(self.game, 2 if self.game == "booth" else 3)
        server.try_command(self.room, tokens[0], "start")
        awaited = until(
            lambda: [t for t in tokens if server.state(self.room, t)["legal"]], "a turn"
        )
        self.legal = server.state(self.room, awaited[0])["legal"][-1]
        self.socket = self.natives[tokens.index(awaited[0])]

    def examples(self):
        commands = [self.legal, *GAME_COMMANDS[self.game], *ROOM_COMMANDS]
        return [
            *({"type": "command", "id": 1, "command": each} for each in commands),
            {"type": "chat", "text": "Hi"},
            {"type": "hello", "token": "0.secret", "legal": True},
        ]

    def took(self, message):
        probe = {"type": "command", "id": 987654, "command": None}
        heard = self.replies(probe, lambda reply: reply.get("id") == 987654)
        codes = {reply["code"] for reply in heard if reply["type"] == "error"}
        assert not codes & {"game_error", "internal_error"}, heard
        return not codes


class Stranger(Native):
    """Has yet to say hello."""

    def begin(self):
        self.room, (self.token,) = self.server.table("go", 1)
        self.socket = self.server.socket(f"/api/v1/rooms/{self.room}/ws")

    def examples(self):
        return [{"type": "hello", "token": self.token, "password": "", "legal": True}]


class Go(Talk):
    def begin(self):
        self.table("go", 1)
        self.socket = self.server.socket(f"/go/ws?room={self.room}")

    def examples(self):
        return [{"type": "submit move", "move": move} for move in (40, -1)]

    def took(self, message):
        probe = {"type": "request initial state"}
        heard = self.replies(probe, lambda reply: reply["type"] == "initial state")
        return any(reply.get("accepted") for reply in heard)


class Cardsity(Talk):
    stage = "playing"

    def begin(self):
        self.socket = self.server.socket("/cardsity/")
        if self.stage != "stranger":
            self.ask(name=f"Guest {next(_numbers)}", color="#000000")
        if self.stage in ("host", "playing"):
            self.ask(name="Porch", **LOBBY)
        if self.stage == "playing":
            newest = self.server.request("GET", "/api/v1/rooms?order=newest&limit=1")
            for name in "Ana", "Bo":
                self.server.join(newest.json["rooms"][0]["id"], name)
            self.ask(startGame=True)

    def ask(self, **request):
        self.socket.send({"requestId": "ours", **request})
        reply = self.socket.receive(lambda reply: reply.get("requestId") == "ours")
        assert reply["success"], reply

    def examples(self):
        requests = {
            "stranger": [{"name": "Guest", "color": "#000000"}],
            "guest": [
                {"name": "Porch", **LOBBY},
                {"pageNumber": 1, "pageSize": 5},
                {"lobbyId": 1, "password": "pw"},
                {"confirmLogout": True},
            ],
            "host": [LOBBY, {"startGame": True}, {"confirmLeave": True}],
            "playing": [
                *({"cards": ["A card"]}, {"text": "Mine"}, {"winnerId": 1}),
                *({"playerId": 2, "message": "Bye"}, {"message": "Hi"}),
            ],
        }
        return [{"requestId": "1", **each} for each in requests[self.stage]]

    def took(self, message):
        probe = {"requestId": "probe"}
        heard = self.replies(probe, lambda reply: reply.get("requestId") == "probe")
        return any(reply.get("success") and "requestId" in reply for reply in heard)


class Memory(Talk):
    """It answers nothing, so what looks valid is given the benefit of the doubt."""

    def begin(self):
        self.room = self.server.create("memory", options=OPTIONS["memory"])
        self.socket = self.server.socket(f"/memory/ws?g={self.room}")
        self.took(b"")

    def examples(self):
        drag = {"id": 0, "x": 0.5, "y": 0.5, "phi": 0}
        return [
            *({"wantFlip": 0}, {"moveCard": drag}, {"moveCard": json.dumps(drag)}),
            *({"chat": "Hi"}, {"wantChangeName": "Bo"}, {"wantChangeColor": "#123"}),
        ]

    def took(self, message):
        self.replies({"chat": "probe"}, lambda reply: "probe" in str(reply))
        message = parsed(message)
        return isinstance(message, dict) and any(map(self.valid, message.items()))

    def valid(self, wish):
        match wish:
            case "wantFlip", int(card) | str(card) if card is not True:
                return bool(re.fullmatch("0*1?[0-9]", str(card)))
            case "moveCard", str(text):
                return self.valid(("moveCard", parsed(text.replace("'", '"'))))
            case "moveCard", {"id": int(card), "x": x, "y": y, "phi": phi}:
                kinds = {type(card), type(x), type(y), type(phi)}
                return 0 <= card < 20 and kinds <= {int, float}
            case "wantChangeName", str(name):
                return bool(name.strip())
            case "wantChangeColor", str(colour):
                return bool(re.fullmatch("#([0-9a-fA-F]{3}){1,2}", colour))
        return False


class Bela(Talk):
    """Seated and on turn to bid, so that only a bid or leaving may do anything."""

    prefix = b"42"
    players = 4
    sit = ("newUser", "Guest")

    def begin(self):
        server = self.server
        self.room = server.create("bela", options={"players": self.players})
        self.connect(f"&room={self.room}")
        tokens = [server.join(self.room, f"P{n}") for n in range(self.players - 1)]
        # A name that is known would lead back to its old seat.
        sit = json.dumps(self.sit).replace("Guest", f"Guest {next(_numbers)}")
        self.socket.connection.send("42" + sit.replace("Porch", self.room))
        until(
            lambda: server.state(self.room)["player_count"] > len(tokens), "the guest"
        )
        server.command(self.room, tokens[0], "start")

        def pass_to_the_guest():
            turn = server.state(self.room)["view"].get("turn")
            if turn is not None and turn < len(tokens):
                # The dealer bids last, so nobody who must not pass is asked to.
                server.command(self.room, tokens[turn], "pass")
                return False
            return turn is not None

        until(pass_to_the_guest, "the guest's turn")

    def connect(self, query=""):
        self.socket = self.server.socket(
            f"/socket.io/?EIO=4&transport=websocket{query}"
        )
        self.socket.connection.recv(PATIENCE)
        self.socket.connection.send("40")
        self.socket.connection.recv(PATIENCE)

    def examples(self):
        return [
            *(["calledTrump", "H"], ["calledScale", ["7H", "8H", "9H"]]),
            *(["cardPlayed", "7H"], ["calledBela", {"card": "KH", "called": True}]),
            ["newUser", "Guest"],
        ]

    def took(self, message):
        # A pong comes after the message is read, and a state after it is stored.
        connection = self.socket.connection
        connection.ping(ack_on_close=True).wait(PATIENCE)
        with contextlib.suppress(TimeoutError):
            while True:
                connection.recv(0)
        self.server.state(self.room)
        packet = re.match(rb"42(/,)?\d*", message)
        return not packet or self.valid(parsed(message[packet.end() :]))

    def valid(self, event):
        match event:
            case ["calledTrump", str(suit), *_]:
                return len(suit) < 2
        return False


class BelaRooms(Bela):
    players = 3
    sit = ("clientMessage", JOIN)

    def examples(self):
        messages = [
            JOIN,
            {"action": "REORDER_PLAYERS", "usernames": ["P1", "P0", "Guest"]},
            {"action": "CALLED_TRUMP", "trump": "H"},
            {"action": "DISCARDED", "cards": ["7H", "8H"]},
            {"action": "CALLED_SCALE", "cards": ["7H", "8H", "9H"]},
            {"action": "PLAYED_CARD", "card": "7H"},
            {"action": "CALLED_BELA", "card": "KH", "called": True},
        ]
        return [["clientMessage", each] for each in messages]

    def valid(self, event):
        match event:
            case ["clientMessage", {"action": "CALLED_TRUMP", "trump": str(suit)}, *_]:
                return len(suit) < 2
        return False


class BelaStranger(Bela):
    def begin(self):
        self.room = self.server.create("bela")
        self.connect()

    def examples(self):
        return [list(Bela.sit), list(BelaRooms.sit)]

    def valid(self, event):
        match event:
            case ["newUser", str(name), *_]:
                return bool(name.strip())
            case ["clientMessage", {"action": "JOIN_ROOM", "username": str(name)}, *_]:
                return bool(name.strip())
        return False


class Wires(FuzzTest):
    def test_every_wire(self):
        """One test, since a server takes longer to start than a wire to try."""
        for game in GAME_COMMANDS:
            self.try_talk(Native, game=game)
        for stage in "stranger", "guest", "host", "playing":
            self.try_talk(Cardsity, stage=stage)
        for kind in Stranger, Go, Memory, Bela, BelaRooms, BelaStranger:
            self.try_talk(kind)
        self.try_classic_http()
        self.try_polling()
        self.assertEqual(self.server.request("GET", "/healthz").status, 200)

    def try_talk(self, kind, **variant):
        kind, outcomes = type(kind.__name__, (kind,), variant), Counter()

        def begin():
            while self.server.sockets:
                self.server.sockets.pop().connection.close()
            self.forget_rooms()
            return kind(self.server)

        def check(message):
            nonlocal talk
            before = self.stored()
            try:
                outcome = "taken" if talk.say(message) else "refused"
            except ConnectionClosed as closed:
                # Neither a fault of the server, nor a link cut without a word.
                self.assertNotIn(closed.rcvd and closed.rcvd.code, (1011, None))
                outcome = "closed"
            outcomes[outcome] += 1
            if outcome == "refused":
                self.assertEqual(self.stored(), before)
            else:
                talk = begin()

        talk = begin()
        self.throw(
            nearly(talk.examples(), getattr(kind, "prefix", b"")), EXAMPLES, check
        )
        self.assertGreater(outcomes["refused"], EXAMPLES / 10, (kind, variant))
        tell(f"{kind.__name__} {variant or ''}: {dict(outcomes)}")

    def try_classic_http(self):
        """The booth, and the few addresses of the other games."""
        self.forget_rooms()
        server = self.server
        booth, go = server.create("booth"), server.create("go")
        decks, (host,) = server.table("cardsity", 1)
        server.request("POST", f"/booth/start?room={booth}")
        deck = {"name": "Ours", "black": [{"text": "_?", "pick": 1}], "white": ["A"]}
        requests = [
            *(f"POST /booth/{path}?room={booth}" for path in BOOTH_PATHS),
            f"GET /booth/gamestate?room={booth}",
            f"GET /go/rooms/{go}/game.sgf?back=0",
            "GET /memory/game?n=4&t=0&m=2&ct=1&cl=1&cr=1",
            "GET /cardsity/deck/1/json/",
            f"POST /cardsity/rooms/{decks}/decks?name=Ours",
        ]

        def check(example):
            request, place, slip, body = example
            method, target = request.split()
            parts = re.split("([/?=&])", target)
            # After the game's name, every other part is a word.
            words = range(4, len(parts), 2)
            if place % 4 or "decks" not in target:
                parts[words[place % len(words)]] = quote(
                    slip, "", errors="surrogatepass"
                )
            token = host if "decks" in target else None
            before = self.stored()
            answer = server.request(method, "".join(parts), body, token)
            self.assertLess(answer.status, 500, answer.body)
            if answer.status >= 400:
                self.assertEqual(self.stored(), before)

        slips = st.tuples(
            st.sampled_from(requests),
            st.integers(0, 99),
            values.map(str),
            nearly([deck]),
        )
        self.throw(slips, 3 * EXAMPLES, check)

    def try_polling(self):
        """Socket.IO's other transport has a framing of its own in each version."""
        self.forget_rooms()

        def check(example):
            version, body = example
            address = f"/socket.io/?EIO={version}&transport=polling"
            opened = self.server.request("GET", address).body
            address += "&sid=" + re.search(rb'"sid":"([^"]+)"', opened)[1].decode()
            for each in (b"40", body, b"1") if version == 4 else (body, b"1:1"):
                self.assertLess(self.server.request("POST", address, each).status, 500)
            self.assertEqual(self.stored(), 0)

        event = ["cardPlayed", "7H"]
        length = len(json.dumps(event)) + 2
        bodies = st.tuples(st.just(4), nearly([event], b"42")) | st.tuples(
            st.just(3), nearly([event], b"%d:42" % length)
        )
        self.throw(bodies, EXAMPLES, check)
