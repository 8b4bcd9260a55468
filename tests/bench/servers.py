"""The servers under test: starting them, and reading their CPU time and memory."""

import asyncio
import re
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from tests.bench import seats
from tests.bench.connections import hang_up
from tests.bench.earlier import EARLIER, OURS, versions
from tests.support.children import remove_at_end
from tests.support.paths import BIN, ROOT
from tests.support.process import (
    FROM_SYSTEMD,
    Process,
    environment,
    install_game,
    until,
)
from tests.support.programs import require_packages

PEERS = Path(__file__).with_name("peers")

SCHEMA, PLAIN = "Colyseus, schema state", "Colyseus, plain messages"
BOARDGAME, WS, SOCKETIO = "boardgame.io", "Node ws", "python-socketio"
SEATS = {
    OURS: seats.Native,
    SCHEMA: seats.ColyseusSchema,
    PLAIN: seats.ColyseusPlain,
    BOARDGAME: seats.BoardgameIo,
    WS: seats.Ws,
    SOCKETIO: seats.PythonSocketIo,
}
WORKERD = "workerd"
"""It stores each move too, and takes part only where moves are measured."""
ALL_SEATS = SEATS | {EARLIER: seats.Native, WORKERD: seats.Ws}
_PEER_COMMANDS = {
    SCHEMA: ["node", PEERS / "colyseus.js"],
    PLAIN: ["node", PEERS / "colyseus.js"],
    BOARDGAME: ["node", PEERS / "boardgame.js"],
    WS: ["node", PEERS / "ws.js"],
    SOCKETIO: [sys.executable, PEERS / "python_socketio.py"],
}


def cpu_seconds(pid):
    """Of all of a process's threads, to the nanosecond: /proc counts in 10 ms."""
    return time.clock_gettime(~pid << 3 | 2)  # as clock_getcpuclockid(3) makes it


class Server(Process):
    @property
    def cpu(self):
        return cpu_seconds(self.process.pid)

    @property
    def memory(self):
        return psutil.Process(self.process.pid).memory_info().rss

    async def cost(self, work):
        """Microseconds of CPU for each of the things that `work` counts."""
        before = self.cpu
        done = await work
        return (self.cpu - before) / done * 1e6

    async def collect_garbage(self):
        """For peers alone."""
        before = self.log.count("Collected")
        self.process.send_signal(signal.SIGHUP)
        while self.log.count("Collected") == before:
            await asyncio.sleep(0.02)

    def stop(self, how=signal.SIGKILL):
        if hasattr(self, "url"):
            hang_up(self.port)
        return super().stop(how)


class Workerd(Server):
    def await_address(self):
        found = until(
            lambda: self.check_alive() or re.search(r'"port":(\d+)', self.log),
            "workerd",
        )
        self.url = f"http://127.0.0.1:{found[1]}"


class Servers(ExitStack):
    """Starts servers in a scratch folder, and stops them at the end."""

    def folder(self):
        # Not in /tmp, which may be memory and would make a sync free.
        scratch = tempfile.TemporaryDirectory(prefix="_trial_temp-bench", dir=ROOT)
        remove_at_end(scratch.name)
        return Path(self.enter_context(scratch))

    async def start(self, name, earlier=None):
        if source := versions(earlier).get(name):
            return await self.gameserv(source=source)
        require_packages(PEERS)
        if name == WORKERD:
            (program,) = PEERS.glob("node_modules/@cloudflare/workerd-*/bin/workerd")
            command = [program, "serve", PEERS / "workerd.capnp", "--control-fd=1"]
            return await self._run(command, self.folder(), None, Workerd)
        env = environment(NODE_ENV="production")
        return await self._run(_PEER_COMMANDS[name], self.folder(), env)

    async def start_all(self, names=SEATS, earlier=None):
        started = await asyncio.gather(*(self.start(name, earlier) for name in names))
        return dict(zip(names, started, strict=True))

    async def gameserv(
        self, *settings, folder=None, options=(), source=ROOT, socket=None
    ):
        """With its defaults but for `settings`. The store is in `folder`.

        It gets a listening `socket` as it would from systemd.
        """
        games = self.folder()
        install_game(games, "solitaire", "tests.bench.tictactoe:Solitaire")
        install_game(games, "tictactoe", "tests.bench.tictactoe:TicTacToe")
        env = environment(PYTHONPATH=f"{games}:{source}")
        command = [BIN / "twistd", "-n", "--pidfile=", "gameserv"]
        command += [f"--listen={FROM_SYSTEMD if socket else 0}"]
        command += [*options, *(f"--set={setting}" for setting in settings)]
        return await self._run(command, folder or games, env, socket=socket)

    async def _run(self, command, folder, env, kind=Server, socket=None):
        server = kind(command, folder, env, socket)
        self.callback(self._finish, server)
        await asyncio.to_thread(server.await_address)
        return server

    @staticmethod
    def _finish(server):
        server.stop()
        assert "Traceback" not in server.log, server.log
