"""A throwaway Redis or Valkey on loopback, with a password and nothing on disk."""

import shutil
import socket
import subprocess

from tests.support.children import spawn
from tests.support.nginx import free_port
from tests.support.process import PATIENCE, until
from tests.support.programs import require

PASSWORD = "redis-s3cret"


class Redis:
    def __init__(self, folder, certificate=None):
        self._program = shutil.which("valkey-server") or "redis-server"
        require(self._program, "redis-server")
        self._log = folder / "redis.log"
        self._certificate = certificate
        self.port = free_port()
        self.start()

    def url(self, port=None):
        at = f":{PASSWORD}@127.0.0.1:{port or self.port}"
        if self._certificate:
            return f"rediss://{at}?ssl_ca_certs={self._certificate}"
        return f"redis://{at}"

    def start(self):
        options = {"bind": "127.0.0.1", "port": self.port, "requirepass": PASSWORD}
        if self._certificate:
            options |= {
                "port": 0,
                "tls-port": self.port,
                "tls-cert-file": self._certificate,
                "tls-key-file": self._certificate,
                "tls-auth-clients": "no",
            }
        words = [str(w) for key, value in options.items() for w in (f"--{key}", value)]
        with self._log.open("w") as log:
            self.process = spawn(
                [self._program, *words, "--save", ""],
                cwd=self._log.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        until(self._is_ready, "Redis")

    def command(self, line):
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as plain:
            plain.sendall(f"AUTH {PASSWORD}\r\n{line}\r\nQUIT\r\n".encode())
            answers = plain.makefile("rb").read()
        assert b"\n-" not in answers, answers
        return answers

    def stop(self):
        self.process.kill()
        self.process.wait(PATIENCE)

    def _is_ready(self):
        assert self.process.poll() is None, self._log.read_text()
        return "ready to accept connections" in self._log.read_text().lower()
