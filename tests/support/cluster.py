"""Real nodes on PostgreSQL and Redis, behind the nginx configuration that we ship."""

import re
from contextlib import ExitStack

from tests.support.clients import NativeCalls
from tests.support.nginx import Nginx
from tests.support.paths import BIN, ROOT
from tests.support.postgres import sql
from tests.support.process import Process, reserve_port, until
from tests.support.redis import Redis


class Cluster(ExitStack):
    """Whatever it starts, it stops on leaving `with`."""

    def __init__(self, folder, store, *settings, env=None, certificate=None):
        super().__init__()
        self.folder, self.store = folder, store
        self._settings, self._env = settings, env
        self.addCleanup = self.callback
        self.redis = Redis(folder, certificate)
        self.callback(self.redis.stop)
        self.nodes, self.all_ever, self._ports = [], [], []

    def start(self, count, store=None, relay=None):
        """They start together, each on a port that stays its own."""
        ports = [reserve_port(self) for _ in range(count)]
        nodes = [self._launch(port, store, relay) for port in ports]
        self._ports += ports
        self.nodes += nodes
        for node in nodes:
            node.await_address()
        return nodes

    def restart(self, node):
        """Start another in the place of one that has stopped."""
        index = self.nodes.index(node)
        self.nodes[index] = self._launch(self._ports[index])
        self.nodes[index].await_address()
        return self.nodes[index]

    def front(self, listen=None, round_robin=False):
        shipped = (ROOT / "deploy/nginx-cluster.conf").read_text()
        if round_robin:
            shipped = shipped.replace("hash $gameserv_room consistent;", "")
        ours = "".join(rf"\g<1>127.0.0.1:{port}\g<2>" for port in self._ports)
        body = re.sub(r"(?:( +server )10\.[\d.]+:8080(.*\n))+", ours, shipped)

        def body_for(port):
            more = f"listen {listen};" if listen else ""
            return body.replace("listen 80;", f"listen 127.0.0.1:{port};{more}")

        return Nginx(self, body_for)

    def owner_of(self, room):
        """The running node that holds a room's lease, or None."""
        [(epoch,)] = sql(self.store, "SELECT epoch FROM rooms WHERE id = %s", room)
        return next((node for node in self.nodes if epoch in epochs_of(node)), None)

    def _launch(self, port, store=None, relay=None):
        settings = [
            f"cluster.relay={relay or self.redis.url()}",
            "web.trusted_proxies=127.0.0.1",
            f"cluster.name=127.0.0.1:{port}",
            *self._settings,
        ]
        command = [BIN / "twistd", "-n", "gameserv", f"--listen={port}"]
        command += [f"--store={store or self.store}", *(f"--set={s}" for s in settings)]
        self.all_ever.append(node := Process(command, self.folder, self._env))
        self.callback(node.stop)
        return node


class Insistent(NativeCalls):
    """Asks a node again after a 503: on a busy machine any lease may run out."""

    def __init__(self, node):
        self._node = node

    def request(self, *arguments, **named):
        def answer():
            found = self._node.request(*arguments, **named)
            return found.status != 503 and found

        return until(answer, "an answer other than 503")


def epochs_of(node):
    return [int(each) for each in re.findall(r"This node has lease (\d+)", node.log)]
