from gameserv.games.memory.model import Mode
from tests.support.players import play_by_rest
from tests.support.process import ProcessTest


class Remembers:
    """Plays from the faces that it has been shown."""

    def __init__(self, count):
        self.left, self.faces = set(range(count)), {}

    def attempt(self, flip):
        """Two flips by `flip`, which gives the face. Says whether they matched."""
        known = [card for card in self.faces if card in self.left]
        unknown = sorted(self.left - set(known))
        first = next((card for card in known if self._partner(card) is not None), None)
        first = unknown.pop() if first is None else first
        self.faces[first] = flip(first)
        second = self._partner(first)
        second = unknown.pop() if second is None else second
        self.faces[second] = flip(second)
        if matched := self.faces[first] == self.faces[second]:
            self.left -= {first, second}
        return matched

    def _partner(self, card):
        same = (c for c, face in self.faces.items() if face == self.faces[card])
        return next((other for other in same if other != card), None)


def expect(socket, kind, **fields):
    return socket.receive(lambda m: {"msg": kind, **fields}.items() <= m.items())


def classic_flip(socket):
    def flip(card):
        socket.send({"wantFlip": str(card)})
        return expect(socket, "cardOpen", id=card, scoredBy=-1)["type"]

    return flip


def catch_up(socket):
    socket.send({"chat": (mark := f"{id(socket)}")})
    expect(socket, "chat", content=mark)


def new_game(server, query, root=""):
    page = server.request("GET", f"{root}/game?{query}").headers["Location"]
    assert server.request("GET", page).status == 200
    return page.rpartition("=")[2]


class Memory(ProcessTest):
    def test_by_rest_alone_with_a_restart_in_the_middle(self):
        settings = "gameserv", "limits.messages_per_second=0"
        server = self.serve(*settings)
        tables = [server.table("memory", pairs=5, mode=mode.value) for mode in Mode]
        halfway = [play_by_rest(server, *table, moves=7) for table in tables]
        server.stop()
        server = self.serve(*settings)
        for (room, tokens), before in zip(tables, halfway, strict=True):
            self.assertEqual(server.state(room, tokens[0])["view"], before["view"])
            state = play_by_rest(server, room, tokens)
            points = [seat["points"] for seat in state["view"]["seats"]]
            winner = min(state["result"]["winners"])
            self.assertEqual(state["view"]["pairs_left"], 0)
            self.assertEqual(points[winner], max(points))

    def test_as_its_description_says_under_default_settings(self):
        server = self.serve("gameserv-memory")
        sockets = [server.socket("/")]
        memory = Remembers(expect(sockets[0], "initBoard")["cardCount"])
        sockets.append(server.socket("/ws", origin="http://elsewhere.test"))
        ana, bo = sockets
        pid = expect(bo, "player", itsyou=True)["pid"]
        move = {"id": 13, "x": 0.25, "y": 0.043, "phi": 120}
        bo.send({"wantChangeName": "Bob"})
        bo.send({"wantChangeColor": "#F00"})
        bo.send({"moveCard": move})
        bo.send({"chat": "gl, hf"})
        expect(ana, "player", pid=pid, name="Bob", color="#F00")
        expect(ana, "cardMove", **move)
        self.assertEqual(expect(ana, "chat")["from"], "Bob")
        while memory.left:
            catch_up(sockets[0])
            if not memory.attempt(classic_flip(sockets[0])):
                sockets.reverse()
                expect(sockets[0], "canplay", canPlay=True)
        expect(ana, "end"), expect(bo, "end")
        bo.connection.close()
        self.assertEqual(expect(ana, "leaver")["pid"], str(pid))

    def test_the_original_dialect_beside_a_native_player(self):
        (client := self.folder / "client").mkdir()
        (client / "game.html").write_text("their table")
        server = self.serve(
            "gameserv-memory",
            "memory.dialect=original",
            f"web.client_dir={client}",
        )
        game = new_game(server, "n=8&t=0&m=2&ct=2&cl=1&cr=0")
        self.assertEqual(server.request("GET", f"/game?g={game}").body, b"their table")
        page = server.socket(f"/ws?g={game}")
        self.assertEqual(expect(page, "cardMove", id=0)["x"], 95)
        token = server.join(game)
        expect(server.socket(f"/ws?g={game}"), "err_gamefull", gid=game, max=2)
        page.send({"moveCard": "{'id': 0, 'x': 200, 'y': 100, 'phi': 15}"})
        expect(page, "cardMove", id=0, x=200)
        self.assertEqual(server.state(game)["view"]["cards"][0]["x"], 200)

        def native_flip(card):
            server.command(game, token, {"type": "flip", "card": card})
            return expect(page, "cardOpen", id=card, scoredBy=-1)["type"]

        memory, flippers = Remembers(16), [classic_flip(page), native_flip]
        while memory.left:
            if not memory.attempt(flippers[0]):
                flippers.reverse()
        winner = int(expect(page, "end")["winner"])
        # The shuffle may give a tie, of which this wire names the lowest number.
        self.assertEqual(min(server.state(game)["result"]["winners"]), winner)

    def test_a_rush_under_the_prefix(self):
        server = self.serve("gameserv")
        path = f"/memory/ws?g={new_game(server, 'n=40&t=1&ct=3&cl=3&cr=3', '/memory')}"
        idler = server.socket(path)
        expect(idler, "initBoard", cardCount=80)
        memory, flip = Remembers(80), classic_flip(server.socket(path))
        while memory.left:
            memory.attempt(flip)
        told = []
        while (message := idler.receive())["msg"] != "end":
            told.append(message)
        self.assertEqual(message["winner"], "1")
        self.assertEqual([m["scoredBy"] for m in told if "scoredBy" in m], [1] * 80)
        combos = told.count({"msg": "combo"})
        self.assertEqual(told[-1], {"msg": "points", "pid": 1, "points": 40 + combos})
