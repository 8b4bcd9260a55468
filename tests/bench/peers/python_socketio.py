"""python-socketio's asyncio server, on aiohttp and uvloop."""

import gc
import signal
import socket

import socketio
import uvloop
from aiohttp import web

START = {"cells": "." * 9, "turn": 0}
ROWS = [slice(n, n + 3) for n in (0, 3, 6)]
COLUMNS = [slice(n, 9, 3) for n in range(3)]
LINES = [*ROWS, *COLUMNS, slice(0, 9, 4), slice(2, 7, 2)]

server = socketio.AsyncServer(async_mode="aiohttp")
grids, seats = {}, {}


@server.event
async def join(sid, room, seat):
    seats[sid] = room, seat
    await server.enter_room(sid, room)
    await server.emit("grid", grids.setdefault(room, START), to=sid)


@server.event
async def mark(sid, cell):
    room, seat = seats[sid]
    cells, turn = grids[room]["cells"], grids[room]["turn"]
    if seat != turn or cell not in range(9) or cells[cell] != ".":
        await server.emit("error", "illegal", to=sid)
        return
    cells = cells[:cell] + "XO"[turn] + cells[cell + 1 :]
    over = "." not in cells or any(cells[line] == "XO"[turn] * 3 for line in LINES)
    grids[room] = START if over else {"cells": cells, "turn": 1 - turn}
    await server.emit("grid", grids[room], to=room)


@server.event
def disconnect(sid, *reason):
    seats.pop(sid, None)


def collect(*_):
    gc.collect()
    print("Collected", flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGHUP, collect)
    app = web.Application()
    server.attach(app)
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    web.run_app(
        app,
        sock=listener,
        backlog=4096,
        access_log=None,
        loop=uvloop.new_event_loop(),
        print=lambda _: print(f"Serving a peer at {url} (store: none)", flush=True),
    )
