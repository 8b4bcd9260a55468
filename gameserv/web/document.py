"""The one HTML document that the browser client runs in."""

import hashlib
from base64 import b64encode
from html import escape

from gameserv.engine.encoding import codec
from gameserv.net import http
from gameserv.net.http.site import Request
from gameserv.ops.settings import Site
from gameserv.web.assets import SHELL

_MODULES = {
    "gameserv": "ui.js",
    "gameserv/boards": "boards/index.js",
    "htm": "vendor/htm.js",
    "preact": "vendor/preact.js",
    "preact/hooks": "vendor/hooks.js",
}
_STYLES = [
    "base.css",
    "widgets/widgets.css",
    "lobby/lobby.css",
    "room/room.css",
    "room/parts.css",
    "room/television.css",
    "people/people.css",
    "tournaments/tournaments.css",
]
_NOT_IN_A_ROOM = (
    *("door.js", "lobby.js", "new-room.js", "refresh.js", "room-lists.js"),
    *("screen.js", "site.js", "worker.js"),
)
# Naming every module spares the browser a round trip for each level of imports.
_SCRIPTS = sorted(
    file.relative_to(SHELL).as_posix()
    for folder in (".", "lib", "lobby", "room", "vendor", "widgets")
    for file in (SHELL / folder).glob("*.js")
    if file.name not in _NOT_IN_A_ROOM
)

# Every address in it is relative, so that it works under a proxy's prefix.
_PAGE = """<!doctype html>
<html lang="en" data-home="{home}"{members}>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}</title>
<meta name="application-name" content="{name}">
<meta name="description" content="{welcome}">
<link rel="icon" href="{web}icon.svg">
<link rel="apple-touch-icon" href="{web}icon.png">
{manifest}
{styles}
<script type="importmap">{imports}</script>
{preloads}
<script type="module" src="{main}"></script>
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
    "manifest-src 'self'; frame-src '{frames}'; frame-ancestors '{frames}'"
)


def answer_page(
    request: Request,
    web: str,
    *,
    site: Site | None = None,
    main: str | None = None,
    home: str = "",
    footer: str = "",
    status: int = 200,
    frames: bool = False,
) -> bytes:
    """`web` is the relative address of the client's files, and `main` of the script.

    `home` is the front page's address, from the server's root.
    Without a `site`, the page cannot be installed as a web app.
    With `frames`, pages of this server may be shown inside each other.
    """
    imports = codec.encode({"imports": {k: web + v for k, v in _MODULES.items()}})
    digest = b64encode(hashlib.sha256(imports).digest()).decode()
    policy = _POLICY.format(imports=digest, frames="self" if frames else "none")
    http.set_headers(
        request,
        {
            b"Content-Security-Policy": policy.encode(),
            b"Referrer-Policy": b"no-referrer",
        },
    )
    manifests = ["app.webmanifest"] if site else []
    site = site or Site()
    page = _PAGE.format(
        manifest=_links("manifest", web, manifests),
        web=web,
        main=main or f"{web}main.js",
        imports=imports.decode(),
        styles=_links("stylesheet", web, _STYLES),
        preloads=_links("modulepreload", web, [*_SCRIPTS, "people/name.js"]),
        home=home,
        name=escape(site.name),
        welcome=escape(site.welcome),
        members=" data-members" * bool(site.invitation),
        footer=footer,
    )
    return http.answer(request, page.encode(), status, b"text/html; charset=utf-8")


def _links(relation: str, web: str, names: list[str]) -> str:
    return "\n".join(f'<link rel="{relation}" href="{web}{name}">' for name in names)


def manifest(site: Site) -> bytes:
    return codec.encode(
        {
            "name": site.name,
            "description": site.welcome,
            "start_url": "../",
            "scope": "../",
            "display": "standalone",
            "background_color": "#f7efe2",
            "theme_color": "#f7efe2",
            "icons": [{"src": "icon.png", "sizes": "512x512", "type": "image/png"}],
        }
    )
