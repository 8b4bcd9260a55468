"""Records what a release stores and offers: `python -m tests.compatibility.record`.

Run it once on each released commit, and never edit what it wrote.
"""

import gzip
import json
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from gameserv.store import schema
from tests.compatibility.surface import documented_surface
from tests.support.paths import BIN
from tests.support.people import Person, beat, duel
from tests.support.players import play_by_rest
from tests.support.postgres import new_database
from tests.support.process import Process, until
from tests.support.receivers import Subscriber

RELEASES = Path(__file__).with_name("releases")

FAST = (
    "limits.messages_per_second=0",
    "limits.rooms_per_minute=0",
    "store.sync=normal",
    "bots.think_seconds=0",
    "bela.pause_seconds=0",
    "booth.speed=40",
    "go.round_seconds=0.002",
    "cardsity.pause_seconds=0.01",
)
PASSWORD = "šest"
CHAT = ["Dobra večer", 'A "quote", a \\ and a \0', "🂡"]
WEBHOOK_SECRET = "whsec_" + "c2VjcmV0" * 4

# Players, options, and moves that leave the match unfinished.
_GAMES = {
    "bela": (4, {"target": 501}, 50),
    "cardsity": (3, {"max_rounds": 5}, 5),
    "go": (2, {"teams": True}, 30),
    "memory": (2, {"pairs": 5, "turn_seconds": 0}, 5),
    "booth": (2, {}, 1),
}
_ENOUGH_FOR_A_SNAPSHOT = 200
_TRIM_SOON = "expiry.standing_matches=1", "expiry.finished_hours=0.001"


@contextmanager
def _serving(folder, *settings):
    flags = [f"--set={each}" for each in (*FAST, *settings)]
    server = Process([BIN / "twistd", "-n", "gameserv", "--listen=0", *flags], folder)
    try:
        server.await_address()
        yield server
    finally:
        server.stop()


def _rooms_of(server, game):
    """Yields a description, the id and the tokens of each room that it makes."""
    players, options, moves = _GAMES[game]

    def seat():
        room, tokens = server.table(game, players, **options)
        if game == "cardsity":
            deck = "".join(f"Card {n}\n" for n in range(20)).encode()
            path = f"/cardsity/rooms/{room}/decks"
            assert server.request("POST", path, deck, tokens[0]).status == 201
        return room, tokens

    room = server.create(game, options=options, listed=True, password=PASSWORD)
    yield "locked", room, [server.join(room, "Željka", password=PASSWORD)]

    room, tokens = seat()
    play_by_rest(server, room, tokens)
    for number in range(_ENOUGH_FOR_A_SNAPSHOT):
        server.command(room, tokens[0], {"type": "rename", "name": f"Ana {number}"})
    yield "over, with a snapshot", room, tokens

    room, tokens = seat()
    play_by_rest(server, room, tokens, moves)
    assert server.remove(room, tokens[0], players - 1).status == 200
    yield "a player removed", room, tokens[:-1]

    room = server.create(game, options=options)
    tokens = [server.join(room)]
    for _ in range(players - 1):
        server.bot(room, tokens[0])
    play_by_rest(server, room, tokens, moves)
    yield "with bots", room, tokens

    room, tokens = seat()
    play_by_rest(server, room, tokens, moves)
    yield "playing", room, tokens


def _trim_standing_room(server):
    token = server.join("go")

    def trimmed():
        server.try_command("go", token, "pass")
        return server.request("GET", "/api/v1/rooms/go/history/0").status == 410

    until(trimmed, "the trim")


def _record_rooms(server):
    for game in _GAMES:
        for about, room, tokens in _rooms_of(server, game):
            state = server.state(room, tokens[0])
            yield {"about": about, "id": room, "tokens": tokens, "state": state}


def _record_people(server, run):
    """Nothing listens for the pushes and webhooks, so they stay in the outbox."""
    ana, bo, cy = (Person(server, name) for name in ("Ana", "Bo", "Cy"))
    ana.call("POST", "me/push", Subscriber("https://127.0.0.1:1/").json)
    ana.on_another_device()
    beat(ana, bo)
    room, black, white = duel(server, ana, bo)
    path = f"/api/v1/rooms/{room}"
    for text in CHAT:
        assert (
            server.request("POST", f"{path}/chat", {"text": text}, black).status == 200
        )
    report = {"player": 0, "reason": "noise"}
    assert server.request("POST", f"{path}/reports", report, white).status == 201
    for target in cy.id, "192.0.2.0/24":
        run(BIN / "gameserv", "moderate", "ban", target)
    return {
        "keys": [{"id": each.id, "key": each.key} for each in (ana, bo, cy)],
        "answers": {path: ana.get(path) for path in ("me", "me/matches", "me/devices")},
        "room": room,
        "tokens": [black, white],
    }


def main():
    target = RELEASES / f"format-{len(schema.migrations())}"
    target.mkdir(parents=True)

    def save(name, data):
        (target / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))

    with tempfile.TemporaryDirectory() as folder:

        def run(*arguments):
            return subprocess.check_output(arguments, cwd=folder)

        with _serving(folder, *_TRIM_SOON) as server:
            _trim_standing_room(server)
        with _serving(folder) as server:
            rooms = list(_record_rooms(server))
        hooks = "webhooks.url=http://127.0.0.1:1/", f"webhooks.secret={WEBHOOK_SECRET}"
        with _serving(folder, *hooks, "webpush.networks=127.0.0.1") as server:
            save("people.json", json.dumps(_record_people(server, run)).encode())
        for room in rooms:
            if room["state"]["status"] == "over":
                room["export"] = run(BIN / "gameserv", "export", room["id"]).decode()
        run(BIN / "gameserv", "backup", "copy")
        save("sqlite.db", Path(folder, "copy").read_bytes())
        database = new_database()
        run(BIN / "gameserv", "migrate-store", "gameserv.db", database)
        save("postgres.sql", run("pg_dump", "--no-owner", database))
    save("rooms.json", json.dumps(rooms).encode())
    save("names.json", json.dumps(documented_surface(), indent=1).encode())


if __name__ == "__main__":
    main()
