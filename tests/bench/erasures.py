"""Fair shares: an honest table beside erasures, on a store that is full of reports."""

import asyncio
import sqlite3
import time
from contextlib import closing

import orjson

from gameserv.community.moderation.tables.reports import MOST_REPORTS
from gameserv.store.sqlite import SqliteStore
from tests.bench import load
from tests.bench.connections import Http, fetch
from tests.bench.figures import Target, interleaved
from tests.bench.generator import Generator
from tests.bench.seats import Native
from tests.bench.servers import Servers
from tests.bench.shares import HEAVY, RATE, every

KEY = "k" * 32
ERASURES_A_SECOND = 20


class FromOneAddress(Http):
    source = HEAVY


class Erasing:
    async def begin(self, port):
        http = await FromOneAddress().dial(port)

        async def erase(_):
            made = await http.ask("POST", "/api/v1/people", b'{"name":"P"}')
            key = f"Person-Key: {orjson.loads(made)['key']}\r\n"
            await http.ask("DELETE", "/api/v1/me", headers=key)

        self._task = asyncio.create_task(every(1 / ERASURES_A_SECOND, erase))


def add_reports(db, count):
    """Each has a room's whole chat, and names a person who is about to be erased."""
    players = [{"player": n, "name": "P", "person": None} for n in (0, 1)]
    chat = [{"id": n, "player": 1, "name": "P", "text": "x" * 100} for n in range(100)]
    details = {"game": "go", "reporter": 0, "reason": "", "players": players}
    body = orjson.dumps(details | {"chat": chat})
    for n in range(count):
        db.execute(
            "INSERT INTO reports VALUES (?, 'room', 1, '', ?, ?)",
            (f"report{n}", time.time() - n, body),
        )
        db.execute(
            "INSERT INTO report_people VALUES (?, 0, ?)", (f"report{n}", f"person{n}")
        )


async def drain(file, count):
    """Seconds from the first of so many waiting erasures until the last is done."""

    async def fewer_than(most):
        query = "SELECT count(*) FROM people"
        while db.execute(query).fetchone()[0] >= most:
            await asyncio.sleep(0.05)
        return time.monotonic()

    with closing(sqlite3.connect(file)) as db:
        began = await fewer_than(count)
        return await fewer_than(1) - began


async def measure(small, runs):
    seconds, reports, waiting = (0.2, 100, 10) if small else (6, MOST_REPORTS, 1000)

    async def sample():
        with Servers() as servers:
            folder = servers.folder()
            SqliteStore(file := str(folder / "gameserv.db")).close()
            with closing(sqlite3.connect(file)) as db, db:
                add_reports(db, reports)
                rows = ([f"person{n}"] for n in range(waiting))
                db.executemany("INSERT INTO people VALUES (?, '', 0, 0, 0)", rows)
            server = await servers.gameserv(f"admin.key={KEY}", folder=folder)
            page = await fetch(server.port, "/api/v1/admin/moderation", token=KEY)
            drained = await drain(file, waiting)
            tables = await load.tables(Native, server.port, 1)
            with Generator(Erasing) as generator:
                await generator.call("begin", server.port)
                found = load.percentiles(await load.paced(tables, seconds, RATE))
            return found | {"drain": drained, "page": len(orjson.dumps(page)) / 1000}

    return {"samples": await interleaved(min(runs, 3), {"erasures": sample})}


def targets(figures):
    found = figures["samples"]["erasures"]
    return [
        Target(
            "An honest p99 beside erasures and 10,000 reports, ms", found["p99"], 50
        ),
        Target("The operator's page of those reports, in kB", found["page"], 500),
        Target("Finishing 1,000 erasures, in seconds", found["drain"], 60),
    ]
