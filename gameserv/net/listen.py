"""What `--listen` means."""

import os
import re
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import frozen
from twisted.internet.endpoints import quoteStringArgument, serverFromString
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IStreamServerEndpoint

from gameserv.engine.errors import CannotStart

# Twisted's 50 would turn away most of a crowd that reconnects after a restart.
_BACKLOG = 4096

# The kinds of endpoint that open a TCP port: their loopback, and which of their
# unnamed arguments are the port, the interface and the backlog.
_TCP_KINDS = {
    "tcp": ("127.0.0.1", 0, 1, 2),
    "tcp6": ("::1", 0, 2, 1),
    "ssl": ("127.0.0.1", 0, 4, 5),
    "tls": ("::ffff:127.0.0.1", 1, 3, 2),
}


@frozen
class Listen:
    asked: str
    description: str
    """A Twisted endpoint string."""
    secure: bool = False
    address: tuple[str, int] | None = None
    path: str | None = None

    def endpoint(self, reactor: Any) -> IStreamServerEndpoint:
        try:
            endpoint: IStreamServerEndpoint = serverFromString(
                reactor, self.description
            )
        except Exception as error:  # each kind of endpoint has errors of its own
            if isinstance(error, LookupError) and self.asked.startswith("systemd:"):
                error = OSError("systemd passed no such socket; start gameserv.socket")
            raise self.failure(error) from None
        return endpoint

    def check_free(self) -> None:
        """Try the port now: after a daemon forks, nobody would see why it failed."""
        if self.path is not None:
            self._check_path(Path(self.path))
        if self.address is None:
            return
        host, port = self.address
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            with socket.socket(family) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((host, port))
        except (OSError, OverflowError, TypeError) as error:
            raise self.failure(error) from None

    def _check_path(self, path: Path) -> None:
        if not os.access(path.parent, os.W_OK):
            raise self.failure(OSError(f"cannot write in {path.parent}"))
        with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
            probe.connect(str(path))
            raise self.failure(OSError("Address already in use"))

    def failure(self, error: BaseException) -> CannotStart:
        if isinstance(error, CannotListenError):
            error = error.socketError
        why = str(error)
        if isinstance(error, OSError) and error.strerror:
            why = f"{error.strerror}: {error.filename or ''}".removesuffix(": ")
        return CannotStart(f"cannot listen on {self.asked}: {why}")

    def url(self, bound: Any) -> str:
        if not hasattr(bound, "port"):
            return self.asked
        host = bound.host.removeprefix("::ffff:")
        scheme = "https" if self.secure else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{bound.port}/"


def parse_listen(asked: str) -> Listen:
    """A port, `HOST:PORT` or an endpoint string; loopback unless a host is named."""
    description = asked
    if plain := re.fullmatch(r"(?:(\[.+\]|[^:]*):)?([0-9]+)", asked):
        host, port = (plain[1] or "").strip("[]"), plain[2]
        if host not in (*_TCP_KINDS, "unix"):
            description = f"{'tcp6' if ':' in host else 'tcp'}:{port}"
            description += f":interface={quoteStringArgument(host)}" if host else ""
    kind, *parts = re.split(r"(?<!\\):", description)
    if not parts:
        raise CannotStart(
            f"cannot listen on {asked}: give PORT, HOST:PORT or an endpoint"
        )
    if kind == "unix":
        # Absolute, because a daemon changes its directory after this.
        path = os.path.abspath(parts[0].removeprefix("address=").replace("\\:", ":"))
        absolute = ":".join([kind, quoteStringArgument(path), *parts[1:]])
        return Listen(asked, absolute, path=path)
    if kind not in _TCP_KINDS:
        return Listen(asked, description)

    loopback, *places = _TCP_KINDS[kind]
    unnamed = dict(enumerate(part for part in parts if "=" not in part))
    named = dict(part.split("=", 1) for part in parts if "=" in part)
    port, host, backlog = (
        named.get(name, unnamed.get(place))
        for name, place in zip(("port", "interface", "backlog"), places, strict=True)
    )
    if host is None:
        host = loopback
        description += f":interface={quoteStringArgument(host)}"
    if backlog is None:
        description += f":backlog={_BACKLOG}"
    known = port is not None and port.isascii() and port.isdigit()
    address = (host.replace("\\", ""), int(port or 0)) if known else None
    return Listen(asked, description, kind in ("ssl", "tls"), address)
