"""The addresses that a browser opens."""

from collections.abc import Sequence
from functools import partial
from html import escape
from urllib.parse import quote

from attrs import frozen

from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http import problems
from gameserv.net.http.site import Request
from gameserv.rooms.gateway import Gateway
from gameserv.web.assets import Assets
from gameserv.web.document import answer_page, manifest

_MOST_LANGUAGES = 20
_ROOM_SEGMENTS = (b"r", b"room", b"rooms")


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


def _refuse(request: Request, refusal: Refusal) -> bytes:
    """A person who follows a wrong link gets the page, which offers a way on."""
    segments = request.path.split(b"/")[1:]
    from_a_person = segments[0] in _ROOM_SEGMENTS or http.wants_page(request)
    if refusal.code != "not_found" or request.method != b"GET" or not from_a_person:
        return http.answer_problem(request, refusal)
    web = "./" + "../" * (len(segments) - 1) + "web/"
    return answer_page(request, web, site=request.site.settings.site, status=404)


class Pages:
    app = http.routes(_refuse)

    def __init__(self, server: Gateway, addresses: Sequence[ClassicAddress]) -> None:
        self._server = server
        self._addresses = addresses
        self._assets = Assets(server.rooms.games)
        # An original client takes the root.
        home = "web/" if server.settings.web.client_dir else ""
        self._site = server.settings.site
        self._answer = partial(answer_page, site=self._site, home=home)

    @app.route("/", methods=["GET"])
    def front(self, request: Request) -> bytes:
        return self._front(request, "./")

    @app.route("/web/", methods=["GET"])
    def second_front(self, request: Request) -> bytes:
        return self._front(request, "../")

    def _front(self, request: Request, root: str) -> bytes:
        if self._site.invitation:  # no other client can get in
            return self._answer(request, f"{root}web/")
        base = self._server.public_url(request)
        addresses = "".join(
            f"<li>{escape(each.title)}: <code>{escape(each.url(base))}</code></li>"
            for each in self._addresses
        )
        footer = (
            "<footer><details><summary>Addresses for other clients</summary><ul>"
            f'<li>Every game: <a href="{root}api/v1/openapi.json">the native API</a>'
            f"</li>{addresses}</ul></details></footer>"
        )
        return self._answer(request, f"{root}web/", footer=footer)

    @app.route("/r/<id>", methods=["GET"])
    async def room(self, request: Request, id: str) -> bytes:
        status = 200
        try:
            if not self._site.invitation:  # or a stranger would learn that it exists
                await self._server.find_room(id, request.address)
        except Refusal as refusal:
            status = problems.status_of(refusal)  # the page says why
        return self._answer(request, "../web/", status=status)

    @app.route("/t/<id>", methods=["GET"])
    def tournament(self, request: Request, id: str) -> bytes:
        return self._answer(request, "../web/")

    @app.route("/r/<id>/", methods=["GET"])
    def room_with_a_slash(self, request: Request, id: str) -> bytes:
        return http.answer_redirect(request, f"../{quote(id, safe='')}")

    @app.route("/admin", methods=["GET"])
    def admin(self, request: Request) -> bytes:
        if not self._server.settings.admin.key:
            raise Refusal("not_found", "There is nothing at this address.")
        return self._answer(request, "./web/", main="./web/admin/main.js")

    @app.route("/tv", methods=["GET"])
    def television(self, request: Request) -> bytes:
        """An address that is short enough for a remote control."""
        return http.answer_redirect(request, "./web/?tv")

    @app.route("/web/app.webmanifest", methods=["GET"])
    def web_app(self, request: Request) -> bytes:
        kind = b"application/manifest+json"
        return http.answer(request, manifest(self._site), 200, kind)

    @app.route("/web/texts.json", methods=["GET"])
    def texts(self, request: Request) -> bytes:
        languages = (http.argument(request, "languages") or "").split(",")
        return self._assets.answer_texts(request, languages[:_MOST_LANGUAGES])

    @app.route("/web/<path:name>", methods=["GET"])
    def asset(self, request: Request, name: str) -> bytes:
        return self._assets.answer(request, name)
