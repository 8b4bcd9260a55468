"""Reading requests and writing answers, for every Klein app here."""

import codecs
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import unquote

from klein import Klein

from gameserv.engine import codec
from gameserv.engine.errors import Refusal
from gameserv.net.depth import too_deep
from gameserv.net.http import problems
from gameserv.net.http.dispatch import Refuse, make_app
from gameserv.net.http.request import Request

T = TypeVar("T")


def address_of(request: Request) -> str | None:
    """What the limits count this client by."""
    return request.address


def header(request: Request, name: bytes) -> str | None:
    value = request.getHeader(name)
    return None if value is None else value.decode(errors="replace")


def root_of(request: Request) -> str:
    """The server's root as the client dialled it, without a last slash."""
    return f"{request.scheme}://{header(request, b'host')}{request.prefix}"


def set_headers(request: Request, headers: Mapping[bytes, bytes]) -> None:
    for name, value in headers.items():
        request.setHeader(name, value)


def argument(request: Request, name: str) -> str | None:
    """A value from the query. An empty one counts as absent."""
    values = (request.args or {}).get(name.encode())
    return values[0].decode(errors="replace") or None if values else None


def bearer(request: Request) -> str | None:
    scheme, _, credential = (header(request, b"authorization") or "").partition(" ")
    # Basic is a proxy's own login, and no word to us.
    if scheme.lower() in ("", "basic"):
        return None
    return credential.strip() if scheme.lower() == "bearer" else ""


def room_password(request: Request) -> str:
    """A spectator's password; "" if he gave none."""
    return unquote(header(request, b"room-password") or "")


def natural(text: str) -> int | None:
    """A number of plain digits that any store can hold, or None."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def wants_socket(request: Request) -> bool:
    return "websocket" in (header(request, b"upgrade") or "").lower()


def read_json(request: Request, kind: type[T]) -> T:
    """The body, whatever its Content-Type: `curl -d` and `fetch` both misname it."""
    assert request.content is not None
    body = request.content.read().removeprefix(codecs.BOM_UTF8)
    if refusal := too_deep(body, request.site.limits.json_depth):
        raise refusal
    return codec.structure(codec.parse(body), kind)


def answer(
    request: Request,
    body: bytes,
    status: int = 200,
    content_type: bytes = b"application/json",
) -> bytes:
    request.setResponseCode(status)
    request.setHeader(b"Content-Type", content_type)
    request.setHeader(b"Content-Length", b"%d" % len(body))
    request.setHeader(b"Cache-Control", b"no-store")
    return body


def answer_json(request: Request, value: Any, status: int = 200) -> bytes:
    return answer(request, codec.encode(value), status)


def answer_problem(request: Request, refusal: Refusal) -> bytes:
    set_headers(request, problems.headers_of(refusal))
    body, status = problems.body_of(refusal), problems.status_of(refusal)
    return answer(request, body, status, problems.CONTENT_TYPE)


def answer_redirect(request: Request, location: str) -> bytes:
    """Keep `location` relative, and it holds under a proxy's prefix."""
    request.setHeader(b"Location", location.encode())
    return answer(request, b"", 303, b"text/plain")


def answer_preflight(request: Request) -> bytes:
    request.setResponseCode(204)
    request.setHeader(b"Access-Control-Allow-Methods", b"GET, POST, DELETE")
    request.setHeader(
        b"Access-Control-Allow-Headers", b"Authorization, Content-Type, Room-Password"
    )
    request.setHeader(b"Access-Control-Max-Age", b"86400")
    return b""


def allow_credentials(request: Request) -> None:
    """For a page that calls with credentials, and then refuses the usual `*`."""
    request.responseHeaders.removeHeader(b"Access-Control-Allow-Origin")
    request.setHeader(b"Vary", b"Origin")
    request.setHeader(b"Access-Control-Allow-Credentials", b"true")
    if (origin := request.getHeader(b"origin")) is not None:
        request.setHeader(b"Access-Control-Allow-Origin", origin)


def routes(refuse: Refuse = answer_problem) -> Klein:
    """A Klein app for a class, whose routes may raise `Refusal`."""
    return make_app(refuse)
