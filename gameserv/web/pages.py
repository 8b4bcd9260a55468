"""The one page that the browser client runs in, and the list of classic addresses."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from attrs import frozen

from gameserv.engine import codec
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http import problems
from gameserv.net.http.site import Request
from gameserv.rooms.gateway import Gateway
from gameserv.web.assets import SHELL, Assets

_MOST_LANGUAGES = 20
_MODULES = {
    "gameserv": "ui.js",
    "htm": "vendor/htm.js",
    "preact": "vendor/preact.js",
    "preact/hooks": "vendor/hooks.js",
}

# Every address in it is relative, so that it works under a proxy's prefix.
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gameserv</title>
<link rel="icon" href="{web}icon.svg">
<link rel="stylesheet" href="{web}base.css">
<link rel="stylesheet" href="{web}widgets/widgets.css">
<link rel="stylesheet" href="{web}shell.css">
<script type="importmap">{imports}</script>
{preloads}
<script type="module" src="{web}main.js"></script>
</head>
<body>
<div id="app"></div>
<noscript><p class="banner">These games need JavaScript.</p></noscript>
{footer}
</body>
</html>
"""
_POLICY = (
    "default-src 'none'; script-src 'self' 'sha256-{imports}'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)


@frozen
class ClassicAddress:
    """Where an original client connects, for the list on the front page."""

    title: str
    root: str
    address: str
    """`ws:PATH` or `http:PATH`, below `root` unless the path begins with a slash."""

    def url(self, base: str) -> str:
        scheme, path = self.address.split(":")
        if path[:1] == "/":  # at the host's root, even under a proxy's prefix
            base = "/".join(base.split("/")[:3])
        else:
            path = self.root + path
        return scheme + base.removeprefix("http") + path


class Pages:
    app = http.routes()

    def __init__(self, server: Gateway, addresses: Sequence[ClassicAddress]) -> None:
        self._server = server
        self._addresses = addresses
        self._assets = Assets(server.rooms.games)
        self._scripts = [
            *_MODULES.values(),
            *(file.name for file in SHELL.glob("*.js")),
        ]

    @app.route("/", methods=["GET"])
    def front(self, request: Request) -> bytes:
        base = self._server.public_url(request)
        addresses = "".join(
            f"<li>{escape(each.title)}: <code>{escape(each.url(base))}</code></li>"
            for each in self._addresses
        )
        footer = (
            "<footer><details><summary>Addresses for other clients</summary><ul>"
            f'<li>Every game: <a href="api/v1/openapi.json">the native API</a></li>'
            f"{addresses}</ul></details></footer>"
        )
        return self._page(request, "./web/", footer)

    @app.route("/r/<id>", methods=["GET"])
    async def room(self, request: Request, id: str) -> bytes:
        status = 200
        try:
            await self._server.find_room(id, request.address)
        except Refusal as refusal:
            status = problems.status_of(refusal)  # the page says why
        return self._page(request, "../web/", status=status)

    @app.route("/r/<id>/", methods=["GET"])
    def room_with_a_slash(self, request: Request, id: str) -> bytes:
        return http.answer_redirect(request, f"../{quote(id, safe='')}")

    @app.route("/web/texts.json", methods=["GET"])
    def texts(self, request: Request) -> bytes:
        languages = (http.argument(request, "languages") or "").split(",")
        return self._assets.answer_texts(request, languages[:_MOST_LANGUAGES])

    @app.route("/web/<path:name>", methods=["GET"])
    def asset(self, request: Request, name: str) -> bytes:
        return self._assets.answer(request, name)

    def _page(
        self, request: Request, web: str, footer: str = "", status: int = 200
    ) -> bytes:
        imports = codec.encode({"imports": {k: web + v for k, v in _MODULES.items()}})
        digest = b64encode(hashlib.sha256(imports).digest()).decode()
        policy = _POLICY.format(imports=digest).encode()
        http.set_headers(
            request,
            {b"Content-Security-Policy": policy, b"Referrer-Policy": b"no-referrer"},
        )
        preloads = "\n".join(
            f'<link rel="modulepreload" href="{web}{script}">'
            for script in sorted(set(self._scripts))
        )
        page = _PAGE.format(
            web=web, imports=imports.decode(), preloads=preloads, footer=footer
        )
        return http.answer(request, page.encode(), status, b"text/html; charset=utf-8")
