"""The front page, which lists the games and their addresses, and a room's page."""

from collections.abc import Mapping
from html import escape

from gameserv.classic import ClassicWire
from gameserv.net import http
from gameserv.net.site import Request
from gameserv.server import Server

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<h1>{title}</h1>
{body}
"""


class Pages:
    app = http.routes()

    def __init__(self, server: Server, wires: Mapping[str, ClassicWire]) -> None:
        """`wires` are by the path that each is served under."""
        self._server = server
        self._wires = wires

    @app.route("/", methods=["GET"])
    def front(self, request: Request) -> bytes:
        base = self._server.public_url(request)
        parts = [
            f'<p>The <a href="api/v1/openapi.json">native API</a> for every game is '
            f"at <code>{escape(base)}/api/v1</code>.</p>"
        ]
        for rules in self._server.rooms.games.values():
            parts.append(f"<h2>{escape(rules.title)}</h2>")
            parts.append(f"<p>Its name in the API: <code>{rules.name}</code></p>")
            parts += [
                f"<p>Classic clients: <code>{escape(_dial(base, root, at))}</code></p>"
                for root, wire in self._wires.items()
                if wire.rules is rules
                for at in wire.addresses
            ]
        return _page(request, "gameserv", parts)

    @app.route("/r/<id>", methods=["GET"])
    async def room(self, request: Request, id: str) -> bytes:
        room = await self._server.rooms.get(id)
        address = escape(f"{self._server.public_url(request)}/api/v1/rooms/{room.id}")
        parts = [
            f"<p>Join with <code>POST {address}/players</code></p>",
            f"<p>Watch with <code>GET {address}</code></p>",
        ]
        return _page(request, f"Room {room.id}", parts)


def _dial(base: str, root: str, address: str) -> str:
    scheme, path = address.split(":")
    return (
        scheme + base.removeprefix("http") + (path if path[:1] == "/" else root + path)
    )


def _page(request: Request, title: str, parts: list[str]) -> bytes:
    http.set_headers(request, {b"Content-Security-Policy": b"default-src 'none'"})
    page = _PAGE.format(title=escape(title), body="\n".join(parts))
    return http.answer(request, page.encode(), content_type=b"text/html; charset=utf-8")
