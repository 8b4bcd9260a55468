"""Reading a request's headers, query and body."""

import codecs
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from werkzeug.http import parse_accept_header, parse_etags, unquote_etag

from gameserv.engine.contract.decks import Upload
from gameserv.engine.encoding import codec
from gameserv.net.depth import too_deep
from gameserv.net.http.request import Request

T = TypeVar("T")


def header(request: Request, name: bytes) -> str | None:
    value = request.getHeader(name)
    return None if value is None else value.decode(errors="replace")


def root_of(request: Request) -> str:
    """The server's root URL as the client used it, without a trailing slash."""
    return f"{request.scheme}://{header(request, b'host')}{request.prefix}"


def origin_of(url: str) -> str:
    """As a browser writes it: in lower case and ASCII, and with no default port."""
    parts = urlsplit(url)
    if not (host := parts.hostname) or not host.isprintable():
        raise ValueError("it has no host")
    if not host.isascii():
        host = host.encode("idna").decode()
    default = parts.port in (None, 443 if parts.scheme == "https" else 80)
    port = "" if default else f":{parts.port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


def argument(request: Request, name: str) -> str | None:
    """A value from the query. An empty one counts as absent."""
    values = (request.args or {}).get(name.encode())
    return values[0].decode(errors="replace") or None if values else None


def read_upload(request: Request) -> Upload:
    assert request.content is not None
    query = {
        name.decode(errors="replace"): [each.decode(errors="replace") for each in given]
        for name, given in (request.args or {}).items()
    }
    return Upload(request.content.read(), header(request, b"content-type") or "", query)


def bearer(request: Request) -> str | None:
    scheme, _, credential = (header(request, b"authorization") or "").partition(" ")
    # Basic is the login of a proxy, and is not meant for us.
    if scheme.lower() in ("", "basic"):
        return None
    return credential.strip() if scheme.lower() == "bearer" else ""


def room_password(request: Request) -> str:
    """A spectator's password; "" if there is none."""
    return unquote(header(request, b"room-password") or "")


def natural(text: str) -> int | None:
    """A number of plain digits that any store can hold, or None."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def number(request: Request, name: str) -> int | None:
    text = argument(request, name)
    return None if text is None else whole_number(text, name)


def whole_number(text: str, name: str) -> int:
    found = natural(text)
    if found is None:
        raise codec.ValidationError(name, "must be a whole number, 0 or more")
    return found


def wants_socket(request: Request) -> bool:
    return "websocket" in (header(request, b"upgrade") or "").lower()


def has_body(request: Request) -> bool:
    assert request.content is not None
    found = bool(request.content.read(1))
    request.content.seek(0)
    return found


def read_json(request: Request, kind: type[T]) -> T:
    """The body, whatever its Content-Type, which `curl -d` and `fetch` set wrongly."""
    assert request.content is not None
    body = request.content.read().removeprefix(codecs.BOM_UTF8)
    if refusal := too_deep(body, request.site.limits.json_depth):
        raise refusal
    return codec.structure(codec.parse(body), kind)


def wants_page(request: Request) -> bool:
    """Whether a browser is opening a page. Scripts and `fetch` only send `*/*`."""
    accepted = parse_accept_header(_list_header(request, b"accept"))
    return request.method in (b"GET", b"HEAD") and any(
        kind == "text/html" and quality for kind, quality in accepted
    )


def accepts_gzip(request: Request) -> bool:
    return parse_accept_header(_list_header(request, b"accept-encoding"))["gzip"] > 0


def is_cached(request: Request, etag: bytes) -> bool:
    """Whether `If-None-Match` covers this `ETag`, so that the answer is 304."""
    tag, _ = unquote_etag(etag.decode())
    return parse_etags(_list_header(request, b"if-none-match")).contains_weak(tag)


def _list_header(request: Request, name: bytes) -> str:
    """A list may be spread over several header lines."""
    return b",".join(request.requestHeaders.getRawHeaders(name, [])).decode("latin-1")
