"""libfaketime sets the server's wall clock, and leaves the monotonic one alone."""

import subprocess
import time
from email.utils import parsedate_to_datetime

from tests.support.process import ProcessTest, environment
from tests.support.programs import require

DAY = 86400


class Jumps(ProcessTest):
    def serve_with_a_clock_to_set(self, *settings):
        require("faketime", "faketime")
        ask = "faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"
        self.offset = self.folder / "offset"
        self.offset.write_text("+0")
        env = environment(
            LD_PRELOAD=subprocess.check_output(ask, text=True).strip(),
            FAKETIME_TIMESTAMP_FILE=self.offset,
            FAKETIME_NO_CACHE=1,
            FAKETIME_DONT_FAKE_MONOTONIC=1,
            FAKETIME_FORCE_MONOTONIC_FIX=0,
        )
        return self.serve("gameserv", *settings, env=env)

    def set_clock(self, server, days):
        new = self.folder / "new offset"
        new.write_text(f"{days:+}d")
        new.replace(self.offset)
        told = parsedate_to_datetime(server.request("GET", "/healthz").headers["Date"])
        self.assertEqual(round((told.timestamp() - time.time()) / DAY), days)

    def test_no_turn_is_lost_and_no_timer_stalls(self):
        server = self.serve_with_a_clock_to_set("go.round_seconds=1")
        memory, tokens = server.table("memory", turn_seconds=600)
        before = server.state(memory, tokens[0])
        go, (voter,) = server.table("go", players=1)
        watcher = server.hello(go)

        for moves, days in enumerate((400, -400), 1):
            yet_to_greet = server.socket(f"/api/v1/rooms/{go}/ws")
            server.command(go, voter, {"type": "vote", "point": moves})
            self.set_clock(server, days)
            # Only the server's own timer can end the round: nobody asks for the room.
            watcher.receive(lambda state, moves=moves: state["view"]["moves"] == moves)
            yet_to_greet.send({"type": "hello"})
            self.assertEqual(yet_to_greet.receive()["type"], "state")
            after = server.state(memory, tokens[0])
            self.assertEqual(after["seq"], before["seq"])
            self.assertTrue(500 < after["seconds_left"] < before["seconds_left"])
