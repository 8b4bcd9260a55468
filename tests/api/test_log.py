from attrs import frozen

from gameserv import Game, Rematch, Setup
from gameserv.api import subscribers
from gameserv.engine.catalog import Rulebook
from gameserv.rooms.live import log
from tests.support import memory
from tests.support.memory import GAMES, ServerTest, one_server


@frozen
class Whisper:
    number: int


@frozen
class Count:
    whispers: int = 0


class Whispers(Game[Count]):
    setup = Setup(rematch=Rematch.AUTOMATIC)
    commands = (Whisper,)

    def start(self, options, seats, random):
        return Count()

    def legal(self, state, player):
        return map(Whisper, range(14))

    def evolve(self, state, move):
        return Count(state.whispers + 1)

    def view(self, state, player):
        return {}

    def result(self, state):
        return [] if state.whispers == 5 else None

    def log(self, before, move, after, player):
        if move.command.number == 13:
            raise ZeroDivisionError
        yield (
            move if player == move.player else {"type": "heard", "nth": after.whispers}
        )


def told(lines):
    return [line["entry"].get("number", -line["entry"].get("nth", 0)) for line in lines]


def lines_in(messages):
    return [
        line for each in messages if each["type"] == "log" for line in each["lines"]
    ]


class Log(ServerTest):
    """A viewer is told their own numbers. Another's nth whisper is shown here as -n."""

    def setUp(self):
        games = {**GAMES, "whispers": Rulebook("whispers", Whispers)}
        self.server = memory.MemoryServer(games=games)
        self.room, (self.ana, self.bo) = self.server.table("whispers")

    def whisper(self, token, *numbers):
        for number in numbers:
            command = {"type": "whisper", "number": number}
            seq = self.server.command(self.room, token, command)
        return seq

    def read(self, token=None, after=0):
        path = f"/api/v1/rooms/{self.room}/log?after={after}"
        return self.server.request("GET", path, token=token).json

    @one_server
    def test_each_viewer_reads_their_own_even_after_a_restart(self):
        first = self.whisper(self.ana, 7)
        self.whisper(self.bo, 8)
        self.server.restart()
        for token, expected in (
            (self.ana, [7, -2]),
            (self.bo, [-1, 8]),
            (None, [-1, -2]),
        ):
            self.assertEqual(told(self.read(token)["lines"]), expected)
        last = self.whisper(self.ana, 9)
        later = self.read(self.ana, first)
        self.assertEqual((later["after"], later["seq"]), (first, last))
        self.assertEqual(told(later["lines"]), [-2, 9])

    def test_a_socket_gets_what_it_missed_and_then_each_line_before_its_state(self):
        seen = self.whisper(self.ana, 1)
        self.whisper(self.ana, 2)
        socket = self.server.hello(self.room, self.ana, log=seen)
        self.whisper(self.bo, 3)
        messages = socket.take()
        kinds = [each["type"] for each in messages]
        self.assertEqual(kinds[:1] + kinds[-2:], ["log", "log", "state"])
        self.assertEqual(told(lines_in(messages)), [2, -3])

    def test_merged_states_lose_no_line_not_even_of_a_match_that_has_ended(self):
        self.patch(subscribers, "CROWD", 0)
        socket = self.server.hello(self.room, self.ana, log=0)
        self.whisper(self.ana, *range(1, 8))
        self.server.advance(2)
        messages = socket.take()
        self.assertLess(len(messages), 7)
        self.assertEqual(told(lines_in(messages)), [*range(1, 8)])
        self.assertEqual([e["match"] for e in lines_in(messages)], [1] * 5 + [2] * 2)
        self.assertEqual(told(self.read(self.ana)["lines"]), [5, 6, 7])

    def test_a_move_during_the_replay_of_the_past_comes_once(self):
        self.whisper(self.ana, 1)
        self.server.disk.held = True
        socket = self.server.hello(self.room, self.ana, log=0)
        body = {"command": {"type": "whisper", "number": 2}}
        self.server.begin("POST", f"/api/v1/rooms/{self.room}/commands", body, self.ana)
        self.server.disk.release()
        self.server.advance(1)
        self.assertEqual(told(lines_in(socket.take())), [1, 2])

    def test_nobody_who_did_not_ask_gets_it_and_a_game_without_one_has_none(self):
        socket = self.server.hello(self.room, self.ana)
        self.whisper(self.ana, 1)
        self.assertEqual(lines_in(socket.take()), [])
        self.room, (ana, _) = self.server.table("highcard")
        self.assertEqual(self.read(ana)["lines"], [])

    def test_lines_that_are_dropped_show_in_after(self):
        self.patch(log, "MOST_BYTES", 800)
        self.read()
        seq = self.whisper(self.ana, 1, 2, 3, 4)
        answer = self.read(self.ana)
        self.assertEqual((answer["after"], told(answer["lines"])), (seq - 2, [3, 4]))

    @one_server
    def test_a_fault_in_the_log_costs_one_line_and_no_move(self):
        self.read()
        self.whisper(self.ana, 13, 2)
        self.assertEqual(told(self.read()["lines"]), [-2])
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
