"""Waves of visitors who vanish must each leave the server as the last one did."""

import json
import socket
import sqlite3
import struct
import time
from collections import Counter
from contextlib import closing
from itertools import cycle

import psutil
from websockets.frames import Frame, Opcode

from gameserv.rooms.live.presence import LINGER_SECONDS
from tests.faults.test_stopping import UNLIMITED, UPGRADE
from tests.support.effort import SOAK, sized, tell
from tests.support.process import PATIENCE, ProcessTest, install_game, until

WAVES, ROOMS = sized((3, 150), (10, 1000))
"""Each room has two WebSockets: one is closed properly, and the other reset."""

WARM = sized(0, 4)
"""The wave after which nothing more may pile up."""

CLASSIC = {
    "bela": (
        "/socket.io/?EIO=4&transport=websocket&room={room}",
        ["40", '42["newUser","{room}"]'],
    ),
    "booth": ("/api/v1/rooms/{room}/ws", ['{"type":"hello"}']),
    "cardsity": ("/cardsity/", ['{"requestId":1,"name":"{room}","color":"#000000"}']),
    "go": ("/go/ws?room={room}", ['{"type":"submit move","move":40}']),
    "memory": ("/memory/ws?g={room}", ['{"wantFlip":0}']),
}
SETTINGS = "expiry.abandoned_hours=0.0005", "expiry.finished_hours=0.0005"


def frame(opcode, data):
    return Frame(opcode, data).serialize(mask=True)


class Waves(ProcessTest):
    def test_memory_levels_off(self):
        env = install_game(self.folder, "census", "tests.support.census:Census")
        self.server = server = self.serve(
            "gameserv", "store.sync=normal", *UNLIMITED, *SETTINGS, env=env
        )
        self.store = sqlite3.connect(self.folder / "gameserv.db", PATIENCE)
        self.addCleanup(self.store.close)
        process, megabytes, files = psutil.Process(server.process.pid), [], []
        for wave in range(WAVES):
            self.send_a_wave()
            until(self.all_expired, "the rooms to expire", 10 * PATIENCE)
            megabytes.append(round(process.memory_info().rss / 2**20, 1))
            files.append(process.num_fds())
            if wave == WARM:
                warm = self.census()
        tell(f"MiB after each wave: {megabytes}; files: {files}")

        # A fifth of the rooms are of each game, so this is any leak on any one wire.
        most = (WAVES - WARM - 1) * ROOMS / len(CLASSIC)
        for _ in range(2 * LINGER_SECONDS):  # a timer may hold a room for so long
            last = self.census()
            grown = Counter(last["kinds"]) - Counter(warm["kinds"])
            if max(grown.values(), default=0) < most:
                break
            time.sleep(1)
        else:
            self.fail(f"These pile up: {grown}")
        tell(f"Since warm: {last['blocks'] - warm['blocks']} blocks, {grown}")
        self.assertLessEqual(files[-1], files[0] + 2)
        if SOAK:
            self.assertLess(megabytes[-1], 1.03 * megabytes[WARM])

    def send_a_wave(self):
        for number, game in zip(range(ROOMS), cycle(CLASSIC), strict=False):
            room, (token,) = self.server.table(game, 1)
            hello = json.dumps({"type": "hello", "token": token})
            path, messages = CLASSIC[game]
            pair = [
                self.connect(room, "/api/v1/rooms/{room}/ws", [hello]),
                self.connect(room, path, messages),
            ]
            polite, rude = pair if number % 2 else reversed(pair)
            with polite:
                polite.sendall(frame(Opcode.CLOSE, struct.pack("!H", 1000)))
                while polite.recv(65536):
                    pass
            with rude:
                at_once = struct.pack("ii", 1, 0)
                rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)

    def connect(self, room, path, messages):
        client = socket.create_connection(("127.0.0.1", self.server.port), PATIENCE)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.sendall(UPGRADE.format(path=path.replace("{room}", room)).encode())
        heard = client.recv(65536)
        self.assertIn(b" 101 ", heard)
        for message in messages:
            client.sendall(frame(Opcode.TEXT, message.replace("{room}", room).encode()))
        if heard.endswith(b"\r\n\r\n"):
            self.assertTrue(client.recv(65536))
        return client

    def all_expired(self):
        with closing(self.store.execute("SELECT count(*) FROM rooms")) as rows:
            return rows.fetchone() == (0,)

    def census(self):
        room, (token,) = self.server.table("census", 1)
        with self.server.hello(room, token).connection as connection:
            return json.loads(connection.recv(PATIENCE))["view"]
