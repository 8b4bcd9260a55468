"""The real nginx, for one test, with all its files in that test's folder."""

import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from tests.support.children import spawn
from tests.support.process import PATIENCE, Remote, until
from tests.support.programs import require

_KINDS_OF_TEMP = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Nginx(Remote):
    """Has the client calls of a server. Give it `tls` for a port that speaks it."""

    def __init__(self, test, body_for, tls=None):
        """`body_for(port)` is the inside of `http {}`, listening on loopback there."""
        # Debian keeps it off an ordinary user's PATH.
        program = shutil.which("nginx", path="/usr/sbin") or "nginx"
        require(program, "nginx")
        self.folder = Path(tempfile.mkdtemp(prefix="nginx-", dir=test.folder))
        super().__init__(self.folder / "error.log")
        self.tls = tls
        test.addCleanup(self.stop)
        for _ in range(3):  # another test may take the port first
            port = free_port()
            if self._start(program, body_for(port)):
                self.url = f"{'https' if tls else 'http'}://127.0.0.1:{port}"
                return
        raise AssertionError(self.log)

    def stop(self):
        self.process.kill()
        self.process.wait(PATIENCE)
        for each in self.sockets:
            each.connection.close()

    def _start(self, program, body):
        temps = "".join(f"{kind}_temp_path {kind};\n" for kind in _KINDS_OF_TEMP)
        # With no master there is no change of user, so root runs it like anybody.
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log stderr;\n"
            "events { worker_connections 16384; }\n"
            f"http {{\naccess_log access.log;\n{temps}{body}\n}}\n"
        )
        with self.log_file.open("w") as log:
            self.process = spawn(
                [program, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        pid = self.folder / "nginx.pid"  # written once it listens
        until(lambda: pid.exists() or self.process.poll() is not None, "nginx")
        return self.process.poll() is None
