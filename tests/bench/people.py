"""How long a person's pages take among many people and match records."""

import sqlite3
import time
from contextlib import closing
from random import Random

from gameserv.store.credentials import hash_secret
from gameserv.store.sqlite import SqliteStore
from tests.bench.connections import fetch
from tests.bench.figures import Target, interleaved
from tests.bench.load import percentiles
from tests.bench.servers import Servers

PATHS = {
    "`/me`": "/api/v1/me",
    "a page of history": "/api/v1/me/matches",
    "a leaderboard": "/api/v1/games/go/leaderboard",
}
REQUESTS = 100
ROOMS_EACH = 20


def fill(file, people, matches):
    """A hundredth of the people play half the matches, and only they ask."""
    SqliteStore(str(file)).close()
    random, keen, now = Random(1), max(people // 100, 2), time.time()
    played = [0] * people

    def standings():
        for match in range(1, matches + 1):
            pair = random.randrange(keen), random.randrange(keen, people)
            for player, person in enumerate(pair):
                played[person] += 1
                changes.append((f"p{person}", played[person], match))
                yield match, player, f"p{person}", player + 1

    changes = []
    rooms = [(f"r{n}", f"p{n // ROOMS_EACH}") for n in range(keen * ROOMS_EACH)]
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("PRAGMA cache_size = -500000")
        for table, values, rows in [
            ("people", "?, 'A name', 0, NULL, 0", ([f"p{n}"] for n in range(people))),
            (
                "devices",
                f"?1, ?1, ?2, '', 0, {now}",
                ((f"p{n}", hash_secret(f"key{n}")) for n in range(people)),
            ),
            (
                "matches",
                "?1, 'gone', -?1, 9, 'go', 'played', 1, 0, 0, 1",
                ([n] for n in range(1, matches + 1)),
            ),
            ("standings", "?, ?, ?, 'A name', ?, 40, NULL, NULL, NULL", standings()),
            ("rating_changes", "?, 'go', ?, ?, 25, 26, 3", changes),
            (
                "ratings",
                "?, 'go', ?, 3, 20",
                ((f"p{n}", random.gauss(25, 5)) for n in range(people)),
            ),
            (
                "rooms (id, game, status, seen)",
                "?, 'go', 'playing', 0",
                ([id] for id, _ in rooms),
            ),
            ("seats", "?, 0, ?, 'A name', 1, 0, NULL", rooms),
        ]:
            db.executemany(f"INSERT INTO {table} VALUES ({values})", rows)
    return keen


async def measure(small, runs):
    people, matches = (200, 300) if small else (100_000, 1_000_000)
    random = Random(2)
    with Servers() as servers:
        folder = servers.folder()
        keen = fill(folder / "gameserv.db", people, matches)
        server = await servers.gameserv("limits.messages_per_second=0", folder=folder)

        def timed(path):
            async def sample():
                taken = []
                for _ in range(REQUESTS):
                    start, key = time.monotonic(), f"key{random.randrange(keen)}"
                    assert (
                        all((await fetch(server.port, path, person=key)).values())
                        or small
                    )
                    taken.append(time.monotonic() - start)
                return percentiles(sorted(taken))

            return sample

        samples = await interleaved(runs, {k: timed(v) for k, v in PATHS.items()})
    return {"people": people, "matches": matches, "samples": samples}


def targets(figures):
    return [
        Target(f"p99 of {what}, in ms", found["p99"], 20)
        for what, found in figures["samples"].items()
    ]
