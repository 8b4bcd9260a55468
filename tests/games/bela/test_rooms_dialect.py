"""The rooms dialect, where it differs from the classic one. P is 2 s."""

from twisted.trial.unittest import SynchronousTestCase

from tests.games.bela.tables import (
    A_SUIT_EACH,
    FOUR_HANDS,
    THREE_HANDS,
    cards,
    stacked_server,
)
from tests.support.memory import one_server
from tests.support.socketio import Client

NAMES = ["Ana", "Bo", "Cy", "Đo"]
REFUSED = "INFO", "REKA SAN NE MOŽE!"
NO_ROOM = [("NO_ROOM",)]


class RoomsClient(Client):
    def do(self, action, **fields):
        self.emit("clientMessage", {"action": action, **fields})

    def told(self):
        """Each message as its action and values, with a hand as text."""
        told = []
        for name, message in self.heard():
            assert name == "serverMessage"
            if message["action"] == "SET_HAND":
                message["hand"] = " ".join(card["sign"] for card in message["hand"])
            told.append(tuple(message.values()))
        return told

    def actions(self):
        return [message[0] for message in self.told()]


class RoomsTest(SynchronousTestCase):
    def arrive(self, name, room="Naša soba", capacity=3):
        client = RoomsClient(self.server)
        client.do(
            "JOIN_ROOM", username=name, roomId=room, roomCapacity=capacity, hand=None
        )
        return client

    def sit(self, hands, players):
        self.server = stacked_server(self, hands)
        self.all = [self.arrive(name, capacity=players) for name in NAMES[:players]]
        self.ana, self.bo, self.cy = self.all[:3]
        self.ana.do("REORDER_PLAYERS", usernames=NAMES[:players])
        self.hush()

    def hush(self):
        for client in self.all:
            client.heard()


class Joining(RoomsTest):
    def setUp(self):
        self.server = stacked_server(self, THREE_HANDS)

    def test_the_first_joiner_arranges_the_full_room(self):
        ana, bo = self.arrive("Ana"), self.arrive("Bo")
        ana.do("REORDER_PLAYERS", usernames=["Bo", "Ana"])
        cy = self.arrive("Cy")
        ask = "ARRANGE_USERS", ["Ana", "Bo", "Cy"]
        full = "INFO_WAITING", "Admin mijenja redoslijed igrača"
        self.assertEqual(
            ana.told(),
            [
                ("INFO_WAITING", "Čekamo još igrača (1/3)"),
                ("INFO_WAITING", "Čekamo još igrača (2/3)"),
                *(REFUSED, full, ask),
            ],
        )
        bo.do("REORDER_PLAYERS", usernames=["Bo", "Ana", "Cy"])
        self.assertEqual(bo.told()[-2:], [full, REFUSED])
        for bad in ["Ana", "Bo"], ["Ana", "Ana", "Bo"], ["Ana", "Bo", ["Cy"]], None:
            ana.do("REORDER_PLAYERS", usernames=bad)
            self.assertEqual(ana.told(), [REFUSED, ask])
        ana.do("REORDER_PLAYERS", usernames=["Cy", "Ana", "Bo"])
        self.assertEqual(
            cy.told(),
            [
                full,
                ("UPDATE_USERS", ["Cy", "Ana", "Bo"]),
                ("SET_HAND", "H9 HJ HQ HK CA SA ?? ?? ?? ??", False),
                ("CALL_TRUMP", "Cy", False),
            ],
        )
        ana.do("REORDER_PLAYERS", usernames=["Ana", "Bo", "Cy"])
        self.assertEqual((ana.told()[-1], cy.told()), (REFUSED, []))

    def test_when_there_is_no_room(self):
        self.arrive("Ana")
        for name, room, capacity in [
            ("Ana", "Naša soba", 3),
            ("<b>", "Naša soba", 3),
            ("Bo", "Naša soba", 4),
            ("Bo", "new", 5),
            ("Bo", "new", "3"),
            ("Bo", None, 3),
        ]:
            self.assertEqual(self.arrive(name, room, capacity).told(), NO_ROOM)
        *_, fourth = map(self.arrive, NAMES[1:])
        self.assertEqual(fourth.told(), NO_ROOM)

    def test_any_text_names_a_room_of_its_own(self):
        for room in "a", "A", "", "go", "bela", "\ud83d", "x" * 5000:
            self.assertEqual(
                self.arrive("Ana", room).told(),
                [("INFO_WAITING", "Čekamo još igrača (1/3)")],
            )

    def test_those_who_arrive_at_once_share_one_room(self):
        self.server.disk.held = True
        clients = [self.arrive(name) for name in NAMES]
        self.server.disk.release()
        self.server.advance(0)
        self.assertEqual(
            [client.actions()[-1] for client in clients],
            ["ARRANGE_USERS", "INFO_WAITING", "INFO_WAITING", "NO_ROOM"],
        )

    def test_he_fixes_the_size_of_a_native_room_and_goes_if_it_is_opened(self):
        room, (host,) = self.server.table("bela", players=1)
        ana = self.arrive("Ana", room)
        self.assertEqual(ana.told(), [("INFO_WAITING", "Čekamo još igrača (2/3)")])
        opening = {"type": "configure", "options": {"players": None}}
        self.server.command(room, host, opening)
        self.assertEqual(ana.told(), NO_ROOM)

    @one_server
    def test_an_empty_room_is_forgotten(self):
        self.arrive("Ana").drop()
        self.assertEqual(self.server.store.sql("SELECT key FROM shelf"), [])
        self.assertEqual(
            self.arrive("Bo", capacity=4).told(),
            [("INFO_WAITING", "Čekamo još igrača (1/4)")],
        )

    def test_the_next_joiner_arranges_once_the_first_has_gone(self):
        ana, bo = self.arrive("Ana"), self.arrive("Bo")
        ana.drop()
        self.arrive("Cy")
        self.arrive("Ana")
        self.assertEqual(bo.told()[-1], ("ARRANGE_USERS", ["Bo", "Cy", "Ana"]))


class Three(RoomsTest):
    def setUp(self):
        self.sit(THREE_HANDS, 3)

    def begin_play(self):
        self.ana.do("CALLED_TRUMP", trump="H")
        self.ana.do("DISCARDED", cards=["C7", "DX"])
        for client in self.all:
            client.do("CALLED_SCALE", cards=[])

    def test_the_entries_of_a_hand(self):
        self.ana.do("CALLED_TRUMP", trump="H")
        entry = {"sign": "H9", "points": 14, "scalePriority": 2, "trump": True}
        self.assertEqual(self.ana.heard()[1][1]["hand"][0], entry)

    def test_a_bad_call_is_asked_again_once_the_notice_has_gone(self):
        self.ana.do("CALLED_TRUMP", trump=None)
        self.assertEqual(self.ana.told(), [REFUSED])
        self.server.advance(2)
        self.assertEqual(self.ana.told(), [("CALL_TRUMP", "Ana", False)])

    def test_the_discard(self):
        self.ana.do("CALLED_TRUMP", trump="H")
        twelve = "SET_HAND", "H9 HJ HQ HK HA C7 CA S7 S9 SA D7 DX", True
        self.assertEqual(self.ana.told(), [("SET_TRUMP", "Ana", "H"), twelve])
        for bad in ["C7", "C7"], ["C7"], ["C7", "C8"], None:
            self.ana.do("DISCARDED", cards=bad)
            self.assertEqual(self.ana.told(), [REFUSED, twelve])
        self.ana.do("DISCARDED", cards=["DX", "C7"])
        self.assertEqual(
            self.ana.told(),
            [
                ("SET_HAND", "H9 HJ HQ HK HA CA S7 S9 SA D7", True),
                ("CALL_SCALE", "Ana"),
            ],
        )
        self.assertEqual(self.bo.actions(), ["SET_TRUMP", "SET_HAND", "CALL_SCALE"])

    def test_bela_sends_no_points_and_a_stray_card_is_refused(self):
        self.begin_play()
        self.assertEqual(
            self.cy.told()[-3:],
            [
                ("ANNOUNCE_SCALE", "Cy", 0),
                ("GAME_POINTS", [0, 0, 0]),
                ("PLAY_CARD", "Ana"),
            ],
        )
        self.ana.do("PLAYED_CARD", card="HK")
        self.assertEqual(self.ana.told()[-1], ("CALL_BELA", "HK"))
        self.ana.do("CALLED_BELA", card="HK", called=True)
        self.assertEqual(
            self.cy.told(),
            [("INFO", "BELA!"), ("ACCEPT_CARD", "Ana", "HK"), ("PLAY_CARD", "Bo")],
        )
        self.bo.do("PLAYED_CARD", card="H7")
        self.cy.do("PLAYED_CARD", card="HX")
        self.cy.do("PLAYED_CARD", card="H8")
        self.server.advance(2)
        self.assertEqual(
            self.cy.told()[-3:],
            [REFUSED, ("GAME_POINTS", [20, 0, 14]), ("PLAY_CARD", "Cy")],
        )

    @one_server
    def test_a_seat_is_resumed_across_a_restart(self):
        self.begin_play()
        self.ana.do("PLAYED_CARD", card="HJ")
        self.server.restart()
        bo = self.arrive("Bo")
        self.assertEqual(
            " ".join(bo.actions()),
            "INFO_WAITING UPDATE_USERS SET_HAND MATCH_POINTS SET_TRUMP GAME_POINTS "
            "ACCEPT_CARD",
        )
        self.server.advance(2)
        self.assertEqual(bo.told(), [("PLAY_CARD", "Bo")])

    def test_a_seat_that_stays_empty_closes_the_room(self):
        self.bo.drop()
        self.server.advance(62)
        self.assertEqual(self.ana.told(), [("INFO", "Igrač Bo je otišao!"), *NO_ROOM])
        self.assertEqual(self.arrive("Bo").actions(), ["INFO_WAITING"])


class Four(RoomsTest):
    def test_one_submission_ends_a_turn(self):
        self.sit(FOUR_HANDS, 4)
        self.ana.do("CALLED_TRUMP", trump="H")
        self.ana.do("CALLED_SCALE", cards=["HJ", "HQ", "HK"])
        self.assertEqual(
            self.ana.told()[-2:], [("ANNOUNCE_SCALE", "Ana", 20), ("CALL_SCALE", "Bo")]
        )

    def test_a_fall(self):
        self.sit(A_SUIT_EACH, 4)
        self.ana.do("CALLED_TRUMP", trump="C")
        for client in self.all:
            client.do("CALLED_SCALE", cards=[])
        for rank in "789XJAQK":
            for seat in (0, 1, 2, 3) if rank == "7" else (1, 2, 3, 0):
                self.all[seat].do("PLAYED_CARD", card="HCSD"[seat] + rank)
                if (seat, rank) == (1, "Q"):
                    self.bo.do("CALLED_BELA", card="CQ", called=False)
            self.server.advance(2)
        self.assertEqual(
            self.cy.told()[-4:-2],
            [("INFO", "Tim A je pao!"), ("MATCH_POINTS", [[0, 252]], [0, 252])],
        )

    def win_by_belot(self):
        self.ana.do("CALLED_TRUMP", trump="H")
        self.ana.do("CALLED_SCALE", cards=cards(A_SUIT_EACH[0]))
        self.server.advance(4)
        self.assertEqual(
            self.ana.told()[-2:],
            [("MATCH_POINTS", [[1001, 0]], [1001, 0]), ("INFO", "Tim A je pobijedio!")],
        )

    def test_a_new_match_follows_unasked(self):
        self.sit(A_SUIT_EACH, 4)
        self.win_by_belot()
        self.server.advance(3.9)
        self.assertEqual(self.ana.told(), [])
        self.server.advance(0.1)
        self.assertEqual(
            self.ana.told(),
            [
                ("MATCH_POINTS", [], [0, 0]),
                ("SET_HAND", "H7 H8 H9 HX HJ HQ ?? ??", False),
                ("CALL_TRUMP", "Ana", False),
            ],
        )

    def test_in_a_native_room_he_agrees_to_any_rematch(self):
        self.server = stacked_server(self, A_SUIT_EACH)
        room = self.server.create("bela")
        self.ana = self.arrive("Ana", room.upper(), 4)
        tokens = [self.server.join(room, name) for name in NAMES[1:]]
        self.ana.do("REORDER_PLAYERS", usernames=NAMES)
        self.server.advance(2)
        self.win_by_belot()
        self.server.advance(1)
        for token in tokens:
            self.server.command(room, token, "rematch")
        self.assertEqual(self.ana.actions(), ["MATCH_POINTS", "SET_HAND"])
