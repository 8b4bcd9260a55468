import json
from pathlib import Path

from gameserv.games.memory.colours import PALETTE
from tests.games.memory.cards import pairs_of
from tests.support.memory import MemoryServer, ServerTest, one_server


def opened(card, face, scored_by=-1):
    return {"msg": "cardOpen", "id": card, "type": face, "scoredBy": scored_by}


def closed(*ids):
    return {"msg": "cardsClose", "ids": list(ids)}


def moved(card, x, y, phi):
    return {"msg": "cardMove", "id": card, "x": x, "y": y, "phi": phi}


def handed(giver, taker):
    return [
        {"msg": "canplay", "pid": pid, "canplay": may, "canPlay": may}
        for pid, may in [(giver, False), (taker, True)]
    ]


def turns(pid, misses, flips):
    return {"msg": "turns", "pid": pid, "turns": misses, "flips": flips}


def points(pid, total):
    return {"msg": "points", "pid": pid, "points": total}


def leaver(pid):
    return {"msg": "leaver", "pid": str(pid)}


def flips(*cards):
    return [{"wantFlip": str(card)} for card in cards]


def drag(card, x, y, phi=0):
    return {"moveCard": {"id": card, "x": x, "y": y, "phi": phi}}


def only(messages, kind, *keys):
    return [tuple(m[key] for key in keys) for m in messages if m["msg"] == kind]


class WireTest(ServerTest):
    featured = "memory"

    def make(self, query=""):
        answer = self.server.request("GET", f"/game?{query}")
        self.assertEqual(answer.status, 303)
        self.assertRegex(answer.headers["Location"], r"\A/game\?g=[a-z0-9]{6}\Z")
        return answer.headers["Location"][-6:]

    def look_under(self, game):
        room = self.server.run(self.server.rooms.get(game))
        return pairs_of(room.committed.state)


class TableTest(WireTest):
    query = "n=3"

    def setUp(self):
        super().setUp()
        self.game = self.make(self.query)
        self.pairs = self.look_under(self.game)
        self.ana, self.bo = self.connect(), self.connect()
        self.ana.take(), self.bo.take()

    def connect(self):
        return self.server.socket(f"/ws?g={self.game}")

    def heard(self):
        """What both were told, which must be the same."""
        messages = self.ana.take()
        self.assertEqual(self.bo.take(), messages)
        return messages


class Creation(WireTest):
    def options(self, query):
        return self.server.state(self.make(query))["options"]

    def test_every_option(self):
        self.assertEqual(
            self.options("n=33&t=1&m=4&ct=3&cl=2&cr=1"),
            {
                "pairs": 33,
                "mode": "rush",
                "max_players": 4,
                "card_set": "palette",
                "layout": "stack",
                "rotation": "slight",
                "turn_seconds": 0,
                "wait_for_host": False,
            },
        )
        for key, name, values in [
            ("ct", "card_set", "armour colours upright palette"),
            ("cl", "layout", "tight loose stack chaotic"),
            ("cr", "rotation", "none slight quarters any"),
        ]:
            found = [self.options(f"{key}={n}")[name] for n in range(4)]
            self.assertEqual(found, values.split())

    def test_what_is_unreadable_or_unlisted_takes_the_default(self):
        default = self.options("")
        self.assertEqual((default["pairs"], default["max_players"]), (10, 0))
        for query in [
            "n=&t=&m=&ct=&cl=&cr=",
            "n=x&t=2&m=%E2%88%9E&ct=4&cl=-1&cr=1.0",
            "n=%FF&t=%D9%A1&m=-3&g=short",
            f"m={'9' * 5000}&ct={'9' * 5000}&g=toolong",
        ]:
            self.assertEqual(self.options(query), default)

    def test_pairs_are_forced_into_the_sets_range(self):
        queries = ["n=0", "n=-4", *(f"n={'9' * 5000}&ct={ct}" for ct in range(4))]
        found = [self.options(query)["pairs"] for query in queries]
        self.assertEqual(found, [1, 1, 12, 20, 20, 40])

    def test_a_games_page_leads_to_ours(self):
        game = self.make()
        answer = self.server.request("GET", f"/game?g={game.upper()}")
        self.assertEqual(answer.status, 200)
        self.assertIn(f"url=/r/{game}".encode(), answer.body)

    def test_an_unknown_game_leads_to_the_start_without_its_id(self):
        answer = self.server.request("GET", "/game?g=%3Cb%3Eabc")
        self.assertEqual(
            (answer.status, answer.headers["Location"]),
            (303, "/?errmsg=There%20is%20no%20such%20game."),
        )

    @one_server
    def test_under_its_prefix_it_stays_there(self):
        server = MemoryServer()
        page = server.request("GET", "/memory/game").headers["Location"]
        self.assertEqual(page[:-6], "/memory/game?g=")
        self.assertEqual(server.request("GET", page).status, 200)
        greeting = server.socket(f"/memory/ws?g={page[-6:]}").take()
        self.assertEqual(greeting[0]["msg"], "initBoard")
        lost = server.request("GET", "/memory/game?g=aaaaaa").headers["Location"]
        lobby = server.request("GET", lost).headers["Location"]
        self.assertTrue(lobby.startswith("../?errmsg="), lobby)

    @one_server
    def test_making_games_is_limited(self):
        self.server.restart("limits.rooms_per_minute=1")
        self.make()
        self.assertProblem(self.server.request("GET", "/game"), 429, "too_fast")


class Joining(WireTest):
    def test_the_greeting(self):
        game = self.make("n=1&m=5&ct=3")
        first = self.server.socket(f"/ws?g={game}")
        first.send(*flips(1))
        first.take()
        board, ana, bo, *cards = self.server.socket(f"/ws?g={game}").take()
        self.assertEqual(
            board,
            {
                "msg": "initBoard",
                "boardWidth": 240,
                "boardHeight": 180,
                "cardCount": 2,
                "maxPlayers": 5,
                "cardType": 3,
                "colors": list(PALETTE),
            },
        )
        for pid, player in enumerate([ana, bo]):
            self.assertEqual(
                player,
                {"msg": "player", "pid": pid, "itsyou": pid == 1, "name": f"Anon{pid}"}
                | {"color": player["color"], "points": 0, "turns": 0, "flips": 0}
                | {"canplay": pid == 0, "canPlay": pid == 0},
            )
        self.assertNotEqual(ana["color"], bo["color"])
        self.assertEqual(
            cards,
            [
                moved(0, 0.3541666667, 0.4722222222, 0),
                moved(1, 0.6041666667, 0.4722222222, 0),
                opened(1, 0),
            ],
        )
        self.assertEqual(first.take(), [bo | {"itsyou": False}])

    def test_a_game_that_is_not_there_for_this_wire(self):
        locked = self.server.create("memory", password="sesame")
        for asked, gid in [
            ("%22%3Cb%3E%C3%A9" + "x" * 40, "b" + "x" * 31),
            ("AbCdEf", "AbCdEf"),
            ("go", "go"),
            (locked, locked),
        ]:
            socket = self.server.socket(f"/ws?g={asked}")
            self.assertEqual(socket.take(), [{"msg": "err_gameid", "gid": gid}])
            self.assertEqual((socket.status, socket.connected), (101, False))

    def test_a_full_game_until_somebody_leaves(self):
        path = f"/ws?g={(game := self.make('m=1'))}"
        first, second = self.server.socket(path), self.server.socket(path)
        self.assertEqual(
            second.take(), [{"msg": "err_gamefull", "gid": game, "max": 1}]
        )
        self.assertEqual((second.status, second.connected), (101, False))
        first.drop()
        self.server.advance(200)
        greeting = self.server.socket(path).take()
        self.assertEqual(only(greeting, "player", "name", "canplay"), [("Anon1", True)])

    def test_the_standing_table_is_dealt_afresh_for_the_next_arrival(self):
        first = self.server.socket("/")
        for pair in self.look_under("memory"):
            first.send(*flips(*pair))
        self.assertEqual(
            first.take()[-2:], [{"msg": "end", "winner": "0"}, turns(0, 0, 10)]
        )
        for messages in self.server.socket("/ws").take(), first.take():
            self.assertEqual(
                [message["msg"] for message in messages],
                ["initBoard", "player", "player", *["cardMove"] * 20],
            )
            self.assertEqual(only(messages, "player", "points"), [(0,), (0,)])
        self.assertIsNone(self.server.state("memory")["seconds_left"])

    @one_server
    def test_nothing_is_said_before_the_join_is_stored(self):
        game = self.make()
        self.server.disk.held = True
        early, gone = (self.server.socket(f"/ws?g={game}") for _ in "12")
        early.send({"chat": "first"}, *flips(0))
        gone.drop()
        self.assertEqual(early.take(), [])
        self.server.disk.release()
        self.server.settle()
        self.assertEqual(
            [message["msg"] for message in early.take()][22:],
            ["player", "chat", "cardOpen", "leaver"],
        )

    def test_a_join_that_the_store_loses_closes_and_takes_no_seat(self):
        game = self.make()
        self.server.store.failing = True
        lost = self.server.socket(f"/ws?g={game}")
        self.assertEqual((lost.take(), lost.close_code), ([], 1011))
        self.server.store.failing = False
        found = self.server.socket(f"/ws?g={game}")
        self.server.advance(2)
        self.assertEqual(only(found.take(), "player", "pid"), [(0,)])
        self.assertEqual(self.server.state(game)["player_count"], 1)


class Classic(TableTest):
    def test_a_miss(self):
        (a, _), (b, _), _ = self.pairs
        self.ana.send({"wantFlip": b}, {"wantFlip": str(a)})
        self.assertEqual(
            self.heard(),
            [opened(b, 1), opened(a, 0), closed(b, a), *handed(0, 1), turns(0, 1, 1)],
        )

    def test_a_miss_alone_hands_the_turn_to_oneself(self):
        self.bo.drop()
        self.assertEqual(self.ana.take(), [leaver(1)])
        self.ana.send(*flips(self.pairs[0][0], self.pairs[1][0]))
        self.assertEqual(self.ana.take()[3:5], handed(0, 0))

    def test_matches_to_the_end_and_beyond(self):
        for face, (a, b) in enumerate(self.pairs):
            self.ana.send(*flips(b, a))
            self.assertEqual(
                self.heard(),
                [
                    *(opened(card, face, by) for by in (-1, 0) for card in (b, a)),
                    points(0, face + 1),
                    *[{"msg": "end", "winner": "0"}] * (face == 2),
                    turns(0, 0, face + 1),
                ],
            )
        self.ana.send(*flips(0), {"chat": "gg"}, drag(0, 0, 0))
        self.assertEqual([m["msg"] for m in self.heard()], ["chat", "cardMove"])
        self.assertEqual(
            only(self.connect().take(), "cardOpen", "scoredBy"), [(0,)] * 6
        )

    def test_flips_that_get_no_answer(self):
        self.ana.send(*flips(*self.pairs[0], held := self.pairs[1][0]))
        self.heard()
        self.ana.send(*flips(held, self.pairs[0][0]))
        self.bo.send(*flips(self.pairs[2][0]))
        self.assertEqual(self.heard(), [])

    def test_leaving_on_turn_with_a_card(self):
        self.ana.send(*flips(4))
        self.bo.take()
        self.ana.drop()
        self.assertEqual(self.bo.take(), [closed(4), *handed(0, 1), leaver(0)])

    @one_server
    def test_a_drag_in_either_form_is_clamped_and_kept(self):
        as_text = {"moveCard": "{'id': 2, 'x': -1, 'y': 1e308, 'phi': -725.5}"}
        self.bo.send(drag(1, 0.13, 0.043, 120), as_text)
        expected = [moved(1, 0.13, 0.043, 120), moved(2, 0, 1, -725.5)]
        self.assertEqual(json.dumps(self.heard()), json.dumps(expected))
        self.server.restart()
        self.assertEqual(self.connect().take()[3:5], expected)

    def test_names_and_colours(self):
        self.bo.send(
            {"wantChangeName": "  <b>\n" + "é" * 40}, {"wantChangeColor": "#F0a"}
        )
        name = "‹b› " + "é" * 28
        for socket, itsyou in (self.ana, False), (self.bo, True):
            named, coloured = only(socket.take(), "player", "name", "itsyou", "color")
            self.assertEqual(
                (named[:2], coloured), ((name, itsyou), (name, itsyou, "#F0a"))
            )

    def test_chat_is_as_typed_and_cut(self):
        self.bo.send({"chat": " <i>&" + "x" * 600})
        said = {"from": "Anon1", "content": " <i>&" + "x" * 495, "pid": 1}
        self.assertEqual(self.heard(), [{"msg": "chat", **said}])

    def test_bad_frames_are_ignored_however_often(self):
        wrong = [None, True, 1.5, [0], {}, "", " "]
        bad = [
            *[b"{", b"", b'{"chat": "\\ud800"}', b"[" * 2000, [], 7, {"dance": 1}],
            *({key: v} for key in ("wantFlip", "moveCard", "chat") for v in wrong),
            *({key: v} for key in ("wantChangeName", "wantChangeColor") for v in wrong),
            *flips(6, -1, "x", "1.0", "٣", "9" * 30),
            *({"wantChangeColor": v} for v in ["red", "#12", '#123" x="', "#123\n"]),
            *[drag(True, 0, 0), drag(6, 0, 0), drag(0, "0", 0), drag(0, 0, 0, False)],
            *[drag(0, float("nan"), 0), drag(0, 0, float("inf")), drag(0, 10**400, 0)],
            {"moveCard": {"id": 0, "x": 0, "y": 0}},
            {"moveCard": "{'id': 0, 'x': 1e999, 'y': 0, 'phi': 0}"},
            {"chat": " " * 500 + "x"},
        ]
        seq = self.server.state(self.game)["seq"]
        self.ana.send(*bad * 20, {"chat": "still here"})
        self.assertEqual([m.get("content") for m in self.heard()], ["still here"])
        self.assertEqual(self.server.state(self.game)["seq"], seq)

    def test_too_fast_a_drag_is_thinned_and_its_end_and_a_flip_still_arrive(self):
        self.ana.send(*(drag(0, n / 1000, 0) for n in range(1001)), *flips(3))
        self.server.advance(0.011)
        *moves, flipped = self.heard()
        self.assertEqual((len(moves), moves[-1]), (201, moved(0, 1, 0, 0)))
        self.assertEqual((flipped["msg"], flipped["id"]), ("cardOpen", 3))

    def test_a_flood_is_cut_off(self):
        self.ana.send(*[{"chat": "spam"}] * 1300)
        self.server.advance(5)
        self.assertEqual(self.ana.close_code, 1008)
        self.assertEqual(len(only(self.bo.take(), "chat")), 30)

    @one_server
    def test_one_who_stops_reading_stalls_nobody(self):
        self.server.restart("limits.messages_per_second=0")
        ana, bo = self.connect(), self.connect()
        bo.transport.producer.pauseProducing()
        ana.send(*[{"chat": "🦉" * 500}] * 600)
        messages = ana.take()
        self.assertEqual((len(only(messages, "chat")), messages[-1]), (600, leaver(3)))

    @one_server
    def test_a_restart_frees_the_seats_and_leaves_the_game_as_it_stood(self):
        self.ana.send(*flips(*self.pairs[0], self.pairs[1][0]))
        self.server.restart()
        greeting = self.connect().take()
        self.assertEqual(only(greeting, "player", "pid", "canplay"), [(2, True)])
        self.assertEqual(
            only(greeting, "cardOpen", "id", "scoredBy"),
            [(c, 0) for c in self.pairs[0]],
        )


class Rush(TableTest):
    query = "n=6&t=1"

    def test_a_miss_goes_to_the_flipper_and_its_count_to_all(self):
        a, b = self.pairs[0][0], self.pairs[1][0]
        self.bo.send(*flips(a, b))
        self.assertEqual(
            self.bo.take(), [opened(a, 0), opened(b, 1), closed(a, b), turns(1, 1, 1)]
        )
        self.assertEqual(self.ana.take(), [turns(1, 1, 1)])

    def test_a_combo(self):
        self.bo.send(*flips(*self.pairs[0]))
        self.ana.take(), self.bo.take()
        self.bo.send(*flips(*self.pairs[1]))
        told = self.ana.take()
        self.assertEqual(self.bo.take(), [opened(c, 1) for c in self.pairs[1]] + told)
        self.assertEqual(
            told[:3] + told[-2:],
            [
                *(opened(card, 1, 1) for card in self.pairs[1]),
                *[{"msg": "combo"}, points(1, 3), turns(1, 0, 2)],
            ],
        )
        self.assertEqual({message["msg"] for message in told[3:-2]}, {"cardMove"})

    def test_a_held_card_is_kept_from_a_newcomer_and_dropped_in_silence(self):
        self.ana.send(*flips(0))
        greeting = self.connect().take()
        self.assertEqual(only(greeting, "cardOpen"), [])
        self.assertEqual(only(greeting, "player", "canplay"), [(True,)] * 3)
        self.ana.drop()
        self.assertEqual(self.bo.take()[1:], [leaver(0)])


class Original(TableTest):
    settings = ("memory.dialect=original",)

    def test_places_are_pixels(self):
        self.bo.send({"moveCard": "{'id':0,'x':120.5,'y':999,'phi':30}"}, drag(1, 1, 1))
        self.assertEqual(self.heard(), [moved(0, 120.5, 240, 30), moved(1, 1, 1, 0)])

    def test_chat_is_from_a_number_and_escaped_after_the_cut(self):
        self.bo.send({"chat": "<'\">" + "&" * 600})
        said = {"from": "1", "content": "&lt;'\"&gt;" + "&amp;" * 496, "pid": 1}
        self.assertEqual(self.heard(), [{"msg": "chat", **said}])

    def test_a_native_players_words_are_made_harmless_too(self):
        native = self.server.hello(self.game, self.server.join(self.game, "<Cy>"))
        native.send({"type": "chat", "text": "<hr>"})
        player, chat = self.heard()
        self.assertEqual((player["name"], chat["content"]), ("‹Cy›", "&lt;hr&gt;"))


class OperatorsPage(WireTest):
    def setUp(self):
        folder = Path(self.mktemp()).absolute()
        (folder / "static").mkdir(parents=True)
        for name in "index.html", "game.html", "static/app.js":
            (folder / name).write_text(name)
        (folder.parent / "secret").write_text("secret")
        self.folder = folder
        self.server = MemoryServer(
            f"web.client_dir={folder}", "memory.dialect=original", featured="memory"
        )

    def size(self, path):
        answer = self.server.request("HEAD", path)
        return answer.status, int(answer.headers["Content-Length"])

    def test_it_is_served_and_nothing_outside_it(self):
        paths = ["/", f"/game?g={self.make()}", "/static/app.js"]
        self.assertEqual(
            [self.size(p) for p in paths], [(200, 10), (200, 9), (200, 13)]
        )
        self.assertEqual(self.size("/static/../../secret")[0], 404)

    @one_server
    def test_the_table_is_ours_below_the_root_and_in_the_described_dialect(self):
        game = self.make()
        below = self.server.request("GET", f"/memory/game?g={game}")
        self.server.restart("memory.dialect=described")
        for answer in below, self.server.request("GET", f"/game?g={game}"):
            self.assertIn(f"/r/{game}".encode(), answer.body)

    @one_server
    def test_none_of_it_is_served_in_the_described_dialect(self):
        self.server.restart("memory.dialect=described")
        for path in "/index.html", "/game.html", "/static/app.js":
            self.assertEqual(self.size(path)[0], 404)
        self.assertIn(b"gameserv", self.server.request("GET", "/").body)

    def test_a_file_named_game_does_not_hide_the_route(self):
        (self.folder / "game").write_text("in the way")
        self.assertEqual(self.size(f"/game?g={self.make()}"), (200, 9))
