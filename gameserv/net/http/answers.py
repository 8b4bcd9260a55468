"""Setting a response's status and headers. Each `answer` returns the body."""

from collections.abc import Mapping
from typing import Any

from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.net.http import problems
from gameserv.net.http.request import Request


def set_headers(request: Request, headers: Mapping[bytes, bytes]) -> None:
    for name, value in headers.items():
        request.setHeader(name, value)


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
        b"Access-Control-Allow-Headers",
        b"Authorization, Content-Type, Person-Key, Room-Password",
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
