"""A crowd is reached a slice a turn, and each connection keeps its order."""

from gameserv.api import room_fields, subscribers
from gameserv.net.websocket import fanout
from tests.support.memory import ServerTest

SLICE, CROWD = 10, 60


class FanoutTest(ServerTest):
    settings = ("limits.messages_per_second=0",)

    def setUp(self):
        super().setUp()
        for module in fanout, subscribers:
            self.patch(module, "SLICE", SLICE)

    def turn(self, seconds=0):
        """One turn of a reactor: a fake clock would also run what that schedules."""
        clock = self.server.clock
        clock.rightNow += seconds
        for call in [c for c in clock.calls if c.getTime() <= clock.rightNow]:
            if call.active():
                clock.calls.remove(call)
                call.called = 1
                call.func(*call.args, **call.kw)

    def reached(self):
        return sum(bool(socket.transport.value()) for socket in self.crowd)

    def turn_until_begun(self, seconds=0):
        self.turn(seconds)
        for _ in range(10):
            if self.reached() > 1:
                break
            self.turn()


class Classic(FanoutTest):
    def setUp(self):
        super().setUp()
        self.crowd = [self.server.socket("/go/ws") for _ in range(CROWD)]
        self.crowd[0].send({"type": "submit move", "move": 3})
        self.crowd[0].take()
        self.server.advance(9.9)
        self.turn_until_begun(0.1)

    def test_the_result_goes_out_a_slice_a_turn_and_reaches_all_once(self):
        for reached in range(SLICE, CROWD + 1, SLICE):
            self.assertEqual(self.reached(), reached)
            self.turn()
        ended = {"type": "round ended", "move": 3, "team": 1}
        self.assertEqual([each.take() for each in self.crowd], [[ended]] * CROWD)

    def test_an_answer_does_not_overtake_it(self):
        self.crowd[-1].send({"type": "request initial state"})
        kinds = [message["type"] for message in self.crowd[-1].take()]
        self.assertEqual(kinds, ["round ended", "initial state"])

    def test_closing_does_not_overtake_it(self):
        last = self.crowd[-1]
        last.transport.protocol.close()
        self.assertEqual((len(last.take()), last.close_code), (1, 1000))

    def test_the_heartbeat_goes_in_slices_too(self):
        self.server.advance(15.5)
        self.turn_until_begun(0.6)
        self.assertIn(self.reached(), range(2, SLICE + 1))


class Native(FanoutTest):
    def setUp(self):
        super().setUp()
        self.room, tokens = self.server.table("tally", CROWD, seats=1000)
        self.crowd = [self.server.hello(self.room, token) for token in tokens]
        self.server.advance(2)
        for socket in self.crowd:
            socket.take()

    def add(self, socket):
        socket.send({"type": "command", "command": {"type": "add"}}, settle=False)

    def test_a_small_room_plays_while_states_go_out(self):
        room, (token,) = self.server.table("tally", players=1)
        alone = self.server.hello(room, token)
        alone.take()
        self.add(self.crowd[0])
        self.turn_until_begun()
        self.add(alone)
        self.turn()
        self.assertIn(b'"total":1', alone.transport.value())
        self.assertEqual(self.reached(), 2 * SLICE)

    def test_a_change_midway_is_seen_by_all_and_no_state_follows_a_newer_one(self):
        self.add(self.crowd[0])
        self.turn_until_begun()
        self.add(self.crowd[-1])
        self.turn()
        self.crowd.pop(-2).drop()
        self.server.advance(2)
        for socket in self.crowd:
            seen = socket.take()
            self.assertEqual(seen[-1]["view"]["total"], 2)
            self.assertEqual([m["seq"] for m in seen], sorted(m["seq"] for m in seen))

    def test_a_burst_of_chat_keeps_its_order_even_past_what_may_be_owed(self):
        self.patch(fanout, "_MAX_PENDING_BYTES", 200)
        lines = [f"line {n}" for n in range(10)]
        self.crowd[0].send(*({"type": "chat", "text": t} for t in lines), settle=False)
        self.turn_until_begun()
        self.assertEqual(self.reached(), CROWD)
        self.server.settle()
        for socket in self.crowd:
            self.assertEqual([message["text"] for message in socket.take()], lines)

    def test_in_a_large_crowd_changes_of_players_come_rarely_and_name_few(self):
        self.patch(subscribers, "ROSTER_STATES", CROWD / 3)
        self.patch(room_fields, "LARGE_CROWD", CROWD)
        self.server.join(self.room)
        self.server.advance(0.1)
        (state,) = self.crowd[0].take()
        self.assertEqual((len(state["players"]), state["player_count"]), (10, 61))
        rename = {"type": "rename", "name": "Bo"}
        self.crowd[1].send({"type": "command", "command": rename})
        self.server.advance(2.9)
        self.assertEqual(self.crowd[0].take(), [])
        self.server.advance(0.1)
        self.assertEqual(self.crowd[0].take()[0]["players"][1]["name"], "Bo")
