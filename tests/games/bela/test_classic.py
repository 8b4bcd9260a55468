"""The classic dialect, message by message. The pack is stacked; P is 2 s."""

import json

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.games.bela.tables import A_SUIT_EACH, FOUR_HANDS, cards, stacked_server
from tests.support.memory import one_server
from tests.support.seeded import seeded
from tests.support.socketio import Client

NAMES = ["Ana", "Bo", "Cy", "Đo"]
USERS = {"usernames": NAMES, "teams": {"A": ["Ana", "Cy"], "B": ["Bo", "Đo"]}}
NOTHING = {"A": 0, "B": 0}


def hand(name, text, is_open=True):
    held = None if text is None else text.split()
    return "hand", {"username": name, "hand": held, "display8": is_open}


def call_trump(name, last=False):
    return "callTrump", {"username": name, "lastCall": last}


def announce(name, points, bela=False):
    return "announceScale", {"username": name, "points": points, "bela": bela}


def accept(name, card):
    return "acceptCard", {"username": name, "card": card}


def kinds(client):
    return [name for name, _ in client.heard()]


class ClassicTest(SynchronousTestCase):
    def serve(self, hands=FOUR_HANDS, *settings):
        self.server = stacked_server(self, hands, *settings)

    def arrive(self, name, version=4, **query):
        client = Client(self.server, version, **query)
        client.emit("newUser", name)
        return client

    def sit(self, hands=FOUR_HANDS, *settings):
        """Four players, Bo on Engine.IO 3, with Ana asked for trumps."""
        self.serve(hands, *settings)
        self.all = [self.arrive(name, 3 if name == "Bo" else 4) for name in NAMES]
        self.ana, self.bo, self.cy, self.do = self.all
        self.server.advance(2)
        self.hush()

    def begin_play(self, hands=FOUR_HANDS, trump="H"):
        self.sit(hands)
        self.ana.emit("calledTrump", trump)
        for client in self.all:
            client.emit("calledScale", [])
        self.hush()

    def finish_by_belot(self):
        self.sit(A_SUIT_EACH)
        self.ana.emit("calledTrump", "H")
        self.ana.emit("calledScale", cards(A_SUIT_EACH[0]))
        self.server.advance(5)
        for name, client in zip(NAMES, self.all, strict=True):
            client.emit("userLeaves", name)
        self.hush()

    def hush(self):
        for client in self.all:
            client.heard()

    def tables(self):
        return self.server.request("GET", "/api/v1/rooms?game=bela").json["rooms"]

    def assertHeardAfter(self, seconds, client, events):
        self.server.advance(seconds - 0.1)
        self.assertEqual(client.heard(), [])
        self.server.advance(0.1)
        self.assertEqual(client.heard(), events)


class Joining(ClassicTest):
    def setUp(self):
        self.serve()

    def test_the_order_of_events_up_to_the_first_call(self):
        ana = self.arrive("Ana")
        alone = {"usernames": ["Ana"], "teams": {"A": ["Ana"], "B": []}}
        self.assertEqual(
            ana.heard(), [hand("Ana", "", False), ("updateUsernames", alone)]
        )
        *_, last = map(self.arrive, NAMES[1:])
        self.assertEqual(kinds(ana), ["updateUsernames"] * 3 + ["hand", "updateUsers"])
        self.assertEqual(
            last.heard(),
            [
                hand("Đo", "", False),
                ("updateUsernames", USERS),
                hand("Đo", "H8 HX CK SX SJ D8 ?? ??", False),
                ("updateUsers", USERS),
            ],
        )
        self.assertHeardAfter(2, last, [call_trump("Ana")])

    def test_a_name_must_be_fit_and_free(self):
        self.arrive("Ana")
        for name in "Ana", "", "x" * 41, "<b>", "a>":
            self.assertEqual(self.arrive(name).heard(), [hand(name, None, False)])
        for name in None, 7, ["Ana"], "\ud83d":
            self.assertIsNone(self.arrive(name).heard()[0][1]["hand"])
        for name in "😀" * 40, " ", "a\0":
            self.assertEqual(self.arrive(name).heard()[0], hand(name, "", False))

    def test_those_who_arrive_at_once_fill_tables_in_turn(self):
        self.server.disk.held = True
        clients = [self.arrive(f"P{n}") for n in range(9)]
        self.assertEqual([client.heard() for client in clients], [[]] * 9)
        self.server.disk.release()
        self.server.advance(0)
        teams = [dict(client.heard())["updateUsernames"]["teams"] for client in clients]
        self.assertEqual(
            teams[::4],
            [
                {"A": ["P0", "P2"], "B": ["P1", "P3"]},
                {"A": ["P4", "P6"], "B": ["P5", "P7"]},
                {"A": ["P8"], "B": []},
            ],
        )

    def test_of_two_who_ask_for_one_name_at_once_the_first_gets_it(self):
        self.server.disk.held = True
        twins = self.arrive("Ana"), self.arrive("Ana")
        self.server.disk.release()
        self.server.advance(0)
        self.assertEqual([twin.heard()[0][1]["hand"] for twin in twins], [[], None])

    def test_a_seat_at_a_filling_table_is_freed_at_once(self):
        ana = self.arrive("Ana")
        for leave in (
            lambda bo: bo.drop(),
            lambda bo: bo.say("41"),
            lambda bo: bo.emit("userLeaves", "Ana"),
        ):
            leave(self.arrive("Bo"))
            seated = [users["usernames"] for _, users in ana.heard()[-2:]]
            self.assertEqual(seated, [["Ana", "Bo"], ["Ana"]])

    def test_one_who_drops_before_he_is_seated_leaves_no_ghost(self):
        self.server.disk.held = True
        self.arrive("Ana").drop()
        self.server.disk.release()
        self.assertEqual(self.arrive("Bo").heard()[1][1]["usernames"], ["Bo"])

    def test_a_connection_has_one_seat_and_one_dialect(self):
        ana = self.arrive("Ana")
        ana.heard()
        ana.emit("newUser", "Another")
        ana.emit("clientMessage", {"action": "PLAYED_CARD"})
        self.assertEqual(ana.heard(), [])
        ana.emit_together(["userLeaves", "Ana"], ["newUser", "Ani"])
        self.assertEqual(ana.heard()[-1][1]["usernames"], ["Ani"])

    @one_server
    def test_a_restart_empties_the_filling_table(self):
        self.arrive("Ana")
        self.server.restart()
        self.assertEqual(self.arrive("Bo").heard()[1][1]["usernames"], ["Bo"])

    def test_the_limit_on_new_rooms_holds(self):
        self.serve(FOUR_HANDS, "limits.rooms_per_minute=1")
        *_, fifth = map(self.arrive, [*NAMES, "Eva"])
        self.assertEqual(fifth.heard(), [hand("Eva", None, False)])

    def test_a_failing_store_turns_away_and_recovers(self):
        ana = self.arrive("Ana")
        self.server.store.failing = True
        bo = self.arrive("Bo")
        self.assertEqual(bo.heard(), [hand("Bo", None, False)])
        self.server.store.failing = False
        bo.emit("newUser", "Bo")
        self.assertEqual(ana.heard()[-1][1]["usernames"], ["Ana", "Bo"])

    def test_an_oversized_body_ends_its_session_and_names_the_origin(self):
        path, page = "/socket.io/?EIO=4&transport=polling", {"Origin": "http://a.test"}
        path += "&sid=" + json.loads(self.server.request("GET", path).body[1:])["sid"]
        poll = self.server.begin("GET", path)
        answer = self.server.request("POST", path, b"6" * 65537, headers=page)
        self.assertEqual((answer.status, poll.answer().body), (413, b"1"))
        self.assertEqual(
            answer.headers.get_all("Access-Control-Allow-Origin"), ["http://a.test"]
        )

    def test_only_listed_origins_may_call(self):
        self.serve(FOUR_HANDS, "bela.origins=http://a.test, http://b.test/")
        path = "/socket.io/?EIO=4&transport=polling"
        statuses = [
            self.server.request(
                "GET", path, headers={"Origin": f"http://{host}"}
            ).status
            for host in ("a.test", "b.test", "c.test")
        ]
        self.assertEqual(statuses, [200, 200, 403])


class Playing(ClassicTest):
    def test_bidding(self):
        self.sit()
        self.ana.emit("calledTrump", "")
        self.assertEqual(
            self.ana.heard(), [call_trump("Bo"), hand("Ana", "HJ HQ HK C7 SQ SK SA D7")]
        )
        self.bo.emit("calledTrump", "")
        self.cy.emit("calledTrump", "")
        self.assertEqual(
            self.do.heard(),
            [call_trump("Bo"), call_trump("Cy"), call_trump("Đo", True)],
        )
        self.hush()
        for bad in "", None, "X", ["H"]:
            self.do.emit("calledTrump", bad)
            self.assertEqual(
                self.do.heard(), [("moveNotAllowed", "Đo"), call_trump("Đo", True)]
            )
        self.do.emit("calledTrump", "S")
        self.assertEqual(
            self.cy.heard(),
            [
                ("setTrump", {"trump": "S", "username": "Đo"}),
                hand("Cy", "H9 HA CQ CA S8 DX DJ DK"),
                ("callScale", "Ana"),
            ],
        )

    def test_declaring_one_at_a_time_or_all_at_once(self):
        self.sit()
        self.ana.emit("calledTrump", "H")
        self.hush()
        self.ana.emit("calledScale", ["HK", "HJ", "HQ"])
        self.assertEqual(
            (self.ana.heard(), self.bo.heard()), ([("callScale", "Ana")], [])
        )
        self.ana.emit("calledScale", ["C7", "C8", "C9"])
        self.assertEqual(
            self.ana.heard(), [("moveNotAllowed", "Ana"), ("callScale", "Ana")]
        )
        self.ana.emit("calledScale", ["SQ", "SK", "SA"])
        self.bo.emit("calledScale", ["C8", "C9", "CX", "CJ"])
        self.cy.emit("calledScale", [])
        self.do.emit("calledScale", [])
        self.assertEqual(
            self.cy.heard(),
            [
                *(announce("Ana", 20), ("callScale", "Bo")),
                *(announce("Bo", 50), ("callScale", "Cy")),
                *(announce("Cy", 0), ("callScale", "Đo")),
                announce("Đo", 0),
                ("showScales", [{"hand": ["C8", "C9", "CX", "CJ"], "username": "Bo"}]),
                ("gamePoints", {"A": 0, "B": 50}),
            ],
        )
        self.assertHeardAfter(4, self.cy, [("playCard", "Ana")])

    def test_with_nothing_declared_nothing_is_shown_and_nobody_waits(self):
        self.sit()
        self.ana.emit("calledTrump", "H")
        for client in self.all:
            client.emit("calledScale", [])
        self.assertEqual(
            self.bo.heard()[-3:],
            [announce("Đo", 0), ("gamePoints", NOTHING), ("playCard", "Ana")],
        )

    def test_a_trick(self):
        self.begin_play()
        self.ana.emit("cardPlayed", "D7")
        self.assertEqual(
            self.ana.heard(),
            [
                accept("Ana", "D7"),
                hand("Ana", "HJ HQ HK C7 SQ SK SA"),
                ("playCard", "Bo"),
            ],
        )
        for client, card in zip(self.all[1:], cards("DA DX D8"), strict=True):
            client.emit("cardPlayed", card)
        self.assertEqual(self.ana.heard()[-1], accept("Đo", "D8"))
        self.bo.emit("cardPlayed", "C8")
        self.assertEqual(kinds(self.bo)[-2:], ["moveNotAllowed", "cardNotAllowed"])
        self.assertHeardAfter(
            2, self.ana, [("gamePoints", {"A": 0, "B": 21}), ("playCard", "Bo")]
        )

    def test_a_refusal_goes_to_its_sender_alone_and_changes_nothing(self):
        self.begin_play()
        self.ana.emit("cardPlayed", "D7")
        self.hush()
        stored = self.server.store.commits
        for card in "C8", "D9", "ZZ", None, {"card": "DA"}:
            self.bo.emit("cardPlayed", card)
            self.assertEqual(
                self.bo.heard(), [("moveNotAllowed", "Bo"), ("cardNotAllowed", "Bo")]
            )
        for event in [
            ("calledTrump", "S"),
            ("calledScale", ["C8", "C9", "CX"]),
            ("calledBela", {"card": "DA", "called": True}),
            ("calledBela",),
        ]:
            self.bo.emit(*event)
            self.assertEqual(self.bo.heard(), [("moveNotAllowed", "Bo")])
        self.assertEqual((self.ana.heard(), self.server.store.commits), ([], stored))

    def test_a_stranger_hears_nothing_and_can_do_nothing(self):
        self.sit()
        stranger, elsewhere = Client(self.server), self.arrive("Eva")
        elsewhere.heard()
        for name in "killedMatch", "userLeaves", "cardPlayed", "calledTrump":
            stranger.emit(name, "Ana")
        self.ana.emit("calledTrump", "H")
        self.assertEqual((stranger.heard(), elsewhere.heard()), ([], []))
        self.assertEqual(kinds(self.bo), ["setTrump", "hand", "callScale"])

    def test_bela(self):
        self.begin_play()
        self.ana.emit("cardPlayed", "HK")
        offer = "callBela", {"username": "Ana", "card": "HK"}
        self.assertEqual((self.ana.heard(), self.bo.heard()), ([offer], []))
        self.ana.emit("cardPlayed", "D7")
        self.ana.emit("calledBela", {"card": "HQ", "called": True})
        self.ana.emit("calledBela", {"card": "HK", "called": 1})
        self.server.advance(2)
        self.assertEqual(
            kinds(self.ana),
            ["moveNotAllowed", "cardNotAllowed", *["moveNotAllowed"] * 2, "callBela"],
        )
        self.ana.emit("calledBela", {"card": "HK", "called": True})
        self.assertEqual(
            self.bo.heard(),
            [
                announce("Ana", 20, bela=True),
                ("gamePoints", {"A": 20, "B": 0}),
                accept("Ana", "HK"),
                ("playCard", "Bo"),
            ],
        )

    def test_a_declined_bela_looks_like_any_card_even_in_seq(self):
        self.begin_play()
        room = self.tables()[0]["id"]
        seq = self.server.state(room)["seq"]
        self.ana.emit_together(
            ["cardPlayed", "HQ"], ["calledBela", {"card": "HQ", "called": False}]
        )
        self.assertEqual(self.bo.heard(), [accept("Ana", "HQ"), ("playCard", "Bo")])
        self.assertEqual(self.server.state(room)["seq"], seq + 1)

    def test_the_end_of_a_deal_and_the_sheet_of_each_version(self):
        def play_out(leader, announces):
            """Bo holds all the trumps, so takes each trick."""
            for rank in "789XJAQK":
                self.server.advance(2)
                self.hush()
                for seat in range(leader, leader + 4):
                    card = "HCSD"[seat % 4] + rank
                    self.all[seat % 4].emit("cardPlayed", card)
                    if card == "CQ":
                        self.bo.emit("calledBela", {"card": card, "called": announces})
                leader = 1

        self.begin_play(A_SUIT_EACH, trump="C")
        play_out(0, announces=False)
        self.assertEqual(
            self.ana.heard()[-3:], [accept("Ana", "HK"), hand("Ana", ""), ("fail", "A")]
        )
        first = {"A": 0, "B": 252}
        self.assertHeardAfter(
            2,
            self.ana,
            [
                ("matchPoints", {"games": [first], "total": first}),
                hand("Ana", "H7 H8 H9 HX HJ HQ ?? ??", False),
                call_trump("Bo"),
            ],
        )
        self.bo.emit("calledTrump", "C")
        for client in self.bo, self.cy, self.do, self.ana:
            client.emit("calledScale", [])
        play_out(1, announces=True)
        self.server.advance(2)
        second, total = {"A": 0, "B": 272}, {"A": 0, "B": 524}
        self.assertEqual(
            [dict(client.heard())["matchPoints"] for client in (self.ana, self.bo)],
            [
                {"games": [second, first], "total": total},
                {"games": [NOTHING, first, second], "total": total},
            ],
        )

    def test_belot(self):
        self.sit(A_SUIT_EACH)
        self.ana.emit("calledTrump", "S")
        self.hush()
        suit, row = list(cards(A_SUIT_EACH[0])), {"A": 1001, "B": 0}
        self.ana.emit("calledScale", suit)
        self.assertEqual(
            self.cy.heard(),
            [
                announce("Ana", 1001),
                ("showScales", [{"hand": suit, "username": "Ana"}]),
            ],
        )
        self.assertHeardAfter(
            4, self.cy, [("matchPoints", {"games": [row], "total": row})]
        )
        self.assertHeardAfter(1, self.cy, [("endMatch", "A")])

    def test_nothing_is_told_before_it_is_stored(self):
        self.begin_play()
        self.server.store.failing = self.server.disk.held = True
        self.ana.emit("cardPlayed", "D7")
        self.assertEqual(self.ana.heard(), [])
        self.server.disk.release()
        self.assertEqual(kinds(self.ana), ["moveNotAllowed", "cardNotAllowed"])
        self.assertEqual(self.bo.heard(), [])

    def test_a_move_that_comes_too_fast_is_refused(self):
        self.sit(FOUR_HANDS, "limits.messages_per_second=4")
        self.ana.emit_together(*[["noise"]] * 4, ["calledTrump", "H"])
        self.assertEqual(
            self.ana.heard(), [("moveNotAllowed", "Ana"), call_trump("Ana")]
        )

    @seeded(12)
    @given(
        st.lists(
            st.tuples(
                st.integers(0, 3),
                st.sampled_from(
                    ["calledTrump", "calledScale", "cardPlayed", "calledBela"]
                ),
                st.recursive(
                    st.sampled_from([None, True, 1.5, 10**30, "\ud800", "ZZ", "??"]),
                    lambda inner: (
                        st.lists(inner, min_size=1, max_size=3)
                        | st.dictionaries(st.sampled_from(["card", "called"]), inner)
                    ),
                ),
            ),
            max_size=8,
        )
    )
    def test_any_malformed_move_is_refused(self, moves):
        self.sit()
        for seat, name, argument in moves:
            self.all[seat].emit(name, argument)
            self.assertEqual(self.all[seat].heard()[0], ("moveNotAllowed", NAMES[seat]))
        self.assertEqual(self.flushLoggedErrors(), [])


class Rematches(ClassicTest):
    def setUp(self):
        self.finish_by_belot()

    def new_match(self, name, suit):
        six = " ".join(cards(A_SUIT_EACH[suit])[:6])
        return [
            ("updateUsernames", USERS),
            hand(name, f"{six} ?? ??", False),
            ("updateUsers", USERS),
        ]

    def test_programs_agree_once(self):
        for name, client in zip(NAMES, self.all, strict=True):
            client.emit("newUser", name)
        self.assertEqual(
            self.ana.heard(), [hand("Ana", "", False), *self.new_match("Ana", 0)]
        )
        self.assertHeardAfter(2, self.ana, [call_trump("Ana")])
        self.assertEqual(self.server.state(self.tables()[0]["id"])["view"]["sheet"], [])

    def test_the_bundle_agrees_twice_and_moves_to_its_new_connection(self):
        new = {}
        for name, old in reversed(list(zip(NAMES, self.all, strict=True))):
            old.emit("newUser", name)
            self.server.advance(1.5)
            old.heard()
            new[name] = self.arrive(name)
        self.assertEqual(
            new["Bo"].heard(), [hand("Bo", "", False), *self.new_match("Bo", 1)]
        )
        self.assertEqual(kinds(new["Ana"]), ["hand", "updateUsernames", "updateUsers"])
        self.assertHeardAfter(2, new["Ana"], [call_trump("Ana")])
        self.assertEqual(self.arrive("Ana").heard(), [hand("Ana", None, False)])
        self.ana.emit("killedMatch", "Ana")
        self.bo.drop()
        self.server.advance(100)
        new["Ana"].emit("calledTrump", "H")
        self.assertEqual(
            kinds(new["Bo"]), ["callTrump", "setTrump", "hand", "callScale"]
        )
        self.assertEqual([old.heard() for old in self.all], [[]] * 4)

    def test_the_new_connection_may_come_first(self):
        new = self.arrive("Ana")
        for name, client in zip(NAMES, self.all, strict=True):
            client.emit("newUser", name)
        self.assertEqual(
            new.heard(), [hand("Ana", "", False), *self.new_match("Ana", 0)]
        )
        self.assertEqual(self.ana.heard(), [])

    def test_a_seat_moves_only_within_ten_seconds(self):
        self.ana.emit("newUser", "Ana")
        self.server.advance(10)
        self.assertEqual(self.arrive("Ana").heard(), [hand("Ana", None, False)])

    @one_server
    def test_declining_closes_the_table_and_frees_the_names(self):
        self.cy.emit("killedMatch", "Ana")
        for client in self.ana, self.bo, self.do:
            client.emit("killedMatch", "Cy")
            self.assertEqual(client.heard(), [("killMatch", "Cy")])
        self.assertEqual(self.cy.heard(), [])
        self.assertEqual(
            self.server.store.sql("SELECT key FROM shelf"), [(b"filling",)]
        )
        self.assertEqual(self.arrive("Ana").heard()[1][1]["usernames"], ["Ana"])


class Absence(ClassicTest):
    def setUp(self):
        self.begin_play()
        self.ana.emit("cardPlayed", "D7")
        self.hush()

    def assertResumes(self):
        bo = self.arrive("Bo")
        self.assertEqual(
            bo.heard(),
            [
                hand("Bo", "H7 C8 C9 CX CJ S7 S9 DA"),
                ("updateUsers", USERS),
                ("matchPoints", {"games": [], "total": NOTHING}),
                ("setTrump", {"trump": "H", "username": "Ana"}),
                ("gamePoints", NOTHING),
                accept("Ana", "D7"),
            ],
        )
        self.assertHeardAfter(2, bo, [("playCard", "Bo")])
        bo.emit("cardPlayed", "DA")
        self.assertEqual(bo.heard()[0], accept("Bo", "DA"))

    def test_a_reloaded_page_resumes_its_seat(self):
        self.assertEqual(self.arrive("Bo").heard(), [hand("Bo", None, False)])
        self.bo.drop()
        self.server.advance(59)
        self.assertResumes()
        self.server.advance(100)
        self.assertEqual(kinds(self.ana), ["acceptCard", "playCard"])

    @one_server
    def test_and_after_a_restart(self):
        self.server.restart()
        self.server.advance(57)
        self.assertResumes()

    def test_an_open_offer_of_bela_is_repeated(self):
        self.begin_play()
        self.ana.emit("cardPlayed", "HK")
        self.ana.drop()
        ana = self.arrive("Ana")
        self.server.advance(2)
        self.assertEqual(
            ana.heard()[-1], ("callBela", {"username": "Ana", "card": "HK"})
        )

    def test_after_the_grace_period_the_others_hear_one_kill(self):
        self.bo.drop()
        self.cy.drop()
        self.assertHeardAfter(60, self.ana, [("killMatch", "Bo")])
        self.assertEqual(self.arrive("Ana").heard()[0], hand("Ana", "", False))

    @one_server
    def test_grace_runs_from_a_restart_even_if_nobody_comes(self):
        self.server.restart()
        self.server.advance(60)
        self.assertEqual(self.arrive("Bo").heard()[0], hand("Bo", "", False))

    def test_leaving_a_running_match_closes_it(self):
        self.do.emit("userLeaves", "Ana")
        self.assertEqual(self.ana.heard(), [("killMatch", "Đo")])


class WithNativePlayers(ClassicTest):
    def setUp(self):
        self.serve()

    def test_they_find_the_filling_table_and_their_names_give_way(self):
        ana = self.arrive("Ana")
        room = self.tables()[0]["id"]
        token, _ = self.server.join(room, "Ana"), self.server.join(room, "<i>")
        self.assertEqual(self.arrive("<i>").heard(), [hand("<i>", None, False)])
        self.arrive("Đo")
        self.server.advance(2)
        names = dict(ana.heard())["updateUsers"]["usernames"]
        self.assertEqual(names, ["Ana", "Ana (2)", "‹i›", "Đo"])
        self.server.command(room, token, {"type": "rename", "name": "Bo"})
        ana.emit("calledTrump", "")
        self.server.command(room, token, {"type": "call_trump", "suit": "C"})
        self.assertIn(("setTrump", {"trump": "C", "username": "Ana (2)"}), ana.heard())

    def test_a_name_never_takes_the_seat_of_a_token(self):
        room, _ = self.server.table("bela", players=1)
        self.server.advance(100)
        intruder = self.arrive("Player 0", room=room)
        self.assertEqual(intruder.heard(), [hand("Player 0", None, False)])

    def test_a_classic_host_starts_a_native_room_when_it_is_full(self):
        room = self.server.create("bela")
        ana = self.arrive("Ana", room=room)
        for name in NAMES[1:]:
            self.server.join(room, name)
        self.assertEqual(ana.heard()[-1], ("updateUsers", USERS))

    def test_three_cannot_start_with_a_client_that_plays_only_four(self):
        room, (host, _) = self.server.table("bela")
        self.arrive("Ana", room=room)
        refused = self.server.try_command(room, host, "start")
        self.assertEqual(refused.json["code"], "too_few_players")

    def test_rooms_that_are_closed_to_this_client(self):
        for room in (
            self.server.create("bela", password="x"),
            self.server.create("bela", options={"players": 3}),
            self.server.create("highcard"),
            "nowhere",
        ):
            self.assertEqual(
                self.arrive("Ana", room=room).heard(), [hand("Ana", None, False)]
            )

    def test_the_host_may_remove_him_or_choose_another_game(self):
        room, (host,) = self.server.table("bela", players=1)
        ana, bo = self.arrive("Ana", room=room), self.arrive("Bo", room=room)
        self.server.remove(room, host, 1)
        self.server.command(
            room, host, {"type": "configure", "options": {"players": 3}}
        )
        self.assertEqual(ana.heard()[-1], hand("Ana", None, False))
        self.assertEqual(bo.heard()[-1], hand("Bo", None, False))

    def test_the_history_shows_nobody_anothers_cards(self):
        room, tokens = self.server.table("bela", players=4)
        seq = self.server.command(room, tokens[0], "start")
        self.server.remove(room, tokens[3], 3)
        for token, own in (tokens[1], cards(FOUR_HANDS[1])[:6]), (None, ()):
            path = f"/api/v1/rooms/{room}/history/{seq}"
            body = self.server.request("GET", path, token=token).body.decode()
            seen = [card for card in cards(" ".join(FOUR_HANDS)) if f'"{card}"' in body]
            self.assertCountEqual(seen, own)
