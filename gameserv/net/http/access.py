"""The access log. It leaves out queries and headers, where secrets travel."""

from urllib.parse import quote

from twisted.logger import Logger

_LONGEST = 200

_log = Logger(namespace="gameserv.access")


def log_access(
    client: str | None, method: bytes, target: bytes, status: int, size: int
) -> None:
    path = target.partition(b"?")[0].partition(b"#")[0]
    _log.info(
        "{client} {method} {path} {status} {size}",
        client=client or "-",
        method=_printable(method),
        # A whole URL in place of a path might hold a password.
        path=_printable(path if path.startswith(b"/") else b""),
        status=status,
        size=size,
    )


def _printable(sent: bytes) -> str:
    return quote(sent[:_LONGEST], safe="/%") or "-"
