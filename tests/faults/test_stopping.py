import json
import signal
import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import psutil
from websockets.exceptions import ConnectionClosed

from tests.support.process import PATIENCE, ProcessTest, install_game

UPGRADE = (
    "GET {path} HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\n"
    "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
UNLIMITED = (
    "limits.messages_per_second=0",
    "limits.rooms_per_minute=0",
    "limits.connections_per_address=0",
    "limits.password_attempts_per_minute=0",
)


def seconds_without_a_processor(process):
    """What a busy machine has cost a process so far, where the system tells."""
    figures = Path(f"/proc/{process.pid}/schedstat")
    return int(figures.read_text().split()[1]) / 1e9 if figures.exists() else 0


class Sigterm(ProcessTest):
    def send(self, server, text):
        client = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
        self.addCleanup(client.close)
        client.sendall(text.encode())
        return client

    def terminate(self, server):
        process = server.process
        began = time.monotonic() - seconds_without_a_processor(process)
        process.send_signal(signal.SIGTERM)
        while psutil.Process(process.pid).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
            took = time.monotonic() - seconds_without_a_processor(process) - began
            self.assertLess(took, 5)
        self.assertEqual(process.wait(), -signal.SIGTERM)

    def read_to_1012(self, client):
        heard = []
        with self.assertRaises(ConnectionClosed) as closed:
            client.receive(heard.append)
        self.assertEqual(closed.exception.rcvd.code, 1012)
        return heard

    def test_with_moves_on_their_way_stuck_clients_and_a_queue_of_hashes(self):
        env = install_game(self.folder, "tally", "tests.support.toys:Tally")
        server = self.serve("gameserv", *UNLIMITED, env=env)
        room, (token,) = server.table("tally", players=1, goal=10**6)
        player, classic = server.hello(room, token), server.socket("/go/ws")
        deaf = self.send(server, UPGRADE.format(path=f"/api/v1/rooms/{room}/ws"))
        self.assertIn(b" 101 ", deaf.recv(100))
        self.send(server, "POST /api/v1/rooms HTTP/1.1\r\nContent-Length: 9\r\n\r\n{")
        self.send(server, f"GET /api/v1/rooms/{room}?after=99999 HTTP/1.1\r\n\r\n")
        body = json.dumps({"game": "go", "password": "slow to hash"})
        head = f"POST /api/v1/rooms HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n"
        hashes = [self.send(server, head + body) for _ in range(300)]
        server.state(room)
        for id in range(1, 500):
            player.send({"type": "command", "id": id, "command": {"type": "add"}})
        player.receive(lambda message: "ack" in message or "id" in message)

        self.terminate(server)
        heard = self.read_to_1012(player)
        self.read_to_1012(classic)
        self.assertIn(b"HTTP/1.1 503", {client.recv(12) for client in hashes})
        acks = [m.get("ack", m.get("id", 0)) for m in heard if m["type"] != "error"]
        left = [file.name for file in self.folder.glob("gameserv*")]
        self.assertEqual(left, ["gameserv.db"])
        stored = self.serve(env=env).state(room)["view"]["total"]
        self.assertEqual(stored, max(acks, default=1))

    def test_with_a_store_that_does_not_answer(self):
        server = self.serve("gameserv", *UNLIMITED)
        player = server.hello("go")
        player.receive()
        with closing(sqlite3.connect(self.folder / "gameserv.db", PATIENCE)) as db:
            db.execute("BEGIN IMMEDIATE")
            # Each login waits its two seconds for the lock, one after another.
            for number in range(5):
                login = {
                    "requestId": "1",
                    "name": f"Guest {number}",
                    "color": "#000000",
                }
                server.socket("/cardsity/").send(login)
            self.terminate(server)
        self.read_to_1012(player)
        self.assertIn("without waiting any longer for the store", server.log)
