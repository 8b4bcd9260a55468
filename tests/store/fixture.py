"""Makes the fixture of the newest format: `python -m tests.store.fixture`."""

import gzip
import json
import subprocess
import tempfile
from pathlib import Path

from gameserv.store import schema
from tests.support.paths import BIN
from tests.support.people import Person, beat
from tests.support.players import play_by_rest
from tests.support.process import Process, until
from tests.support.receivers import Subscriber

FOLDER = Path(__file__).with_name("fixtures")

QUICK = (
    "limits.messages_per_second=0",
    "bela.pause_seconds=0",
    "booth.speed=40",
    "go.round_seconds=0.002",
    "cardsity.pause_seconds=0.01",
)

# Players, options and moves made. The booth's clock runs by itself, so it comes last.
_TABLES = {
    "bela": (4, {"target": 501}, 60),
    "cardsity": (3, {"max_rounds": 5}, 7),
    "go": (2, {"teams": True}, 40),
    "memory": (2, {"pairs": 5, "turn_seconds": 0}, 7),
    "booth": (2, {}, 3),
}


def files_of(version):
    """The store, and what its players were told."""
    return FOLDER / f"{version}.db.gz", FOLDER / f"{version}.json"


def _trim_standing_room(server):
    token = server.join("go")

    def trimmed():
        server.try_command("go", token, "pass")
        return server.request("GET", "/api/v1/rooms/go/history/0").status == 410

    until(trimmed, "the trim")


def _play_a_rated_match(server):
    ana, bo = Person(server), Person(server, "Bo")
    ana.call("POST", "me/push", Subscriber("https://push.invalid/").json)
    ana.on_another_device()
    beat(ana, bo)
    assert ana.rating() > bo.rating()


def _begin_games(server):
    for game, (players, options, moves) in _TABLES.items():
        room, tokens = server.table(game, players, **options)
        if game == "cardsity":
            deck = "".join(f"Card {n}\n" for n in range(20)).encode()
            answer = server.request(
                "POST", f"/cardsity/rooms/{room}/decks", deck, tokens[0]
            )
            assert answer.status == 201, answer.body
        state = play_by_rest(server, room, tokens, moves)
        assert state["status"] == "playing", f"{game} is over already; try again"
        yield game, {"room": room, "tokens": tokens, "seq": state["seq"]}


def main():
    store, notes = files_of(len(schema.migrations()))
    if store.exists():
        raise SystemExit(f"{store} exists, and stands for stores that people have")
    settings = *QUICK, "expiry.standing_matches=1", "expiry.abandoned_hours=0.01"
    command = [BIN / "twistd", "-n", "gameserv", "--listen", "0"]
    with tempfile.TemporaryDirectory() as folder:
        server = Process([*command, *(f"--set={each}" for each in settings)], folder)
        try:
            server.await_address()
            _trim_standing_room(server)
            _play_a_rated_match(server)
            games = dict(_begin_games(server))
        finally:
            server.stop()
        subprocess.run([BIN / "gameserv", "backup", "copy"], cwd=folder, check=True)
        store.write_bytes(gzip.compress(Path(folder, "copy").read_bytes(), mtime=0))
    notes.write_text(json.dumps(games, indent=2) + "\n")


if __name__ == "__main__":
    main()
