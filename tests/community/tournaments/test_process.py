"""The Python client, on a real server that is killed, backed up and moved."""

import signal
import time
from random import Random

from gameserv.client import Client
from tests.support.effort import sized
from tests.support.paths import BIN
from tests.support.postgres import new_database
from tests.support.process import ProcessTest


class RealServer(ProcessTest):
    def command(self, *arguments):
        done = self.run_to_end(BIN / "gameserv", *arguments)
        self.assertEqual(done.returncode, 0, done.stdout)

    def test_a_cup_outlasts_kills_a_backup_and_a_move_to_postgresql(self):
        port, random = self.reserve_port(), Random(1)
        server = self.serve(listen=port)
        client = Client(server.url)
        people = [client.new_person(f"P{n}") for n in range(sized(2, 64))]
        cup = client.new_tournament(
            people[0], "Cup", "knockout", game="go", listed=True
        )
        own = [client.tournament(cup.id, each) for each in people]
        for number, each in enumerate(own):
            self.assertEqual(each.enter(f"P{number}"), number)
        self.assertEqual([each["id"] for each in client.tournaments()], [cup.id])
        while (state := cup.state())["status"] != "over":
            if "pair" not in state["may"]:
                cup.state(after=state["version"])
                continue
            for table in cup.begin_round()["tables"]:
                winner, loser = table["entrants"]
                room = own[winner].next_room()
                with (
                    client.join(room, "Winner", person=people[winner]),
                    client.join(room, "Loser", person=people[loser]) as seat,
                ):
                    seat.send({"type": "resign"})
                time.sleep(random.uniform(0, sized(0, 0.6)))
                server.stop(signal.SIGKILL)
                server = self.serve(listen=port)
        points = [each["points"] for each in state["standings"]]
        self.assertEqual(
            (state["standings"][0]["entrant"], sum(points)), (winner, len(people) - 1)
        )
        standings = cup.standings_csv()
        self.assertEqual(
            standings.splitlines()[1].split(",")[:2], ["1", f'"P{winner}"']
        )

        copy, url = str(self.folder / "copy.db"), new_database()
        self.command("backup", copy, "--store", str(self.folder / "gameserv.db"))
        server.stop(signal.SIGTERM)
        self.command("migrate-store", copy, url)
        self.start(
            BIN / "twistd", "-n", "gameserv", "--listen", str(port), "--store", url
        )
        self.assertEqual(cup.standings_csv(), standings)
        cup.set_result(table["table"], {winner: 2, loser: 1})
        self.assertEqual(cup.state()["standings"][0]["entrant"], loser)
