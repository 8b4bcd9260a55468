"""What `cluster.relay` says. No error quotes it, since it may hold a password."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from attrs import field, frozen
from OpenSSL import crypto
from twisted.internet import ssl

from gameserv.engine.errors import CannotStart

_PEM_END = b"-----END CERTIFICATE-----"
_ESCAPE = "write a /, ? or # in a password as %2F, %3F or %23"


@frozen
class RelayAddress:
    host: str
    port: int
    username: str | None = field(repr=False)
    password: str | None = field(repr=False)
    tls: Any

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def read_relay_address(url: str) -> RelayAddress:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port or 6379
    except ValueError:
        raise _bad(f"is not a valid URL; {_ESCAPE}") from None
    options = {key: values[-1] for key, values in parse_qs(parts.query).items()}
    authority = options.pop("ssl_ca_certs", None)
    if parts.scheme not in ("redis", "rediss") or not host:
        raise _bad("must be redis://HOST or rediss://HOST")
    if "@" in parts.path + parts.query + parts.fragment:
        raise _bad(f"has an @ after its host; {_ESCAPE}")
    if options or (authority and parts.scheme != "rediss"):
        raise _bad("takes no option but ssl_ca_certs=FILE, with rediss://")
    tls = None
    if parts.scheme == "rediss":
        tls = ssl.optionsForClientTLS(
            host, _trust_root(authority) if authority else None
        )
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if parts.password is None:
        # As redis-cli reads redis://PASSWORD@HOST.
        user, password = "", user
    return RelayAddress(
        host, port, user or None, password if user or password else None, tls
    )


def _trust_root(file: str) -> Any:
    try:
        pems = Path(file).expanduser().read_bytes().split(_PEM_END)[:-1]
        roots = [ssl.Certificate.loadPEM(pem + _PEM_END) for pem in pems]
    except OSError as error:
        raise _bad(f"names {file}: {error.strerror}") from None
    except crypto.Error:
        roots = []
    if not roots:
        raise _bad(f"names {file}, which holds no PEM certificate")
    return ssl.trustRootFromCertificates(roots)


def _bad(problem: str) -> CannotStart:
    return CannotStart(f"the setting cluster.relay {problem}")
