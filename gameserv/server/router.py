"""Routes each request to the native API, a classic wire, a page or a file."""

import re
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from twisted.web.resource import IResource, Resource

from gameserv.api.app import Api
from gameserv.classic.wire import ClassicWire
from gameserv.engine.contract.decks import MOST_UPLOAD_BYTES
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http.dispatch import Routes
from gameserv.net.http.site import Request
from gameserv.rooms.gateway import Gateway
from gameserv.server.client_files import ClientFiles
from gameserv.server.guard import Guard
from gameserv.web.pages import ClassicAddress, Pages

_API_SEGMENTS = ("api", "healthz", "metrics")
_PAGE_SEGMENTS = ("", "r", "t", "tv", "web")
_OPEN_TO_ALL = re.compile(rb"/(|admin|healthz|metrics|tv)$|/(r|t|web|api/v1/admin)/")


class _Answer(Resource):
    isLeaf = True

    def __init__(self, answer: Callable[[Request], bytes]) -> None:
        super().__init__()
        self._answer = answer

    def render(self, request: Request) -> bytes:
        return self._answer(request)


class Router(Resource):
    def __init__(self, api: Api, server: Gateway, featured: str | None) -> None:
        super().__init__()
        self._settings = server.settings
        self._vet = server.vet
        self._proxies = server.proxies
        self._page_segments = (
            *_PAGE_SEGMENTS,
            *["admin"] * bool(server.settings.admin.key),
        )
        self._wires: dict[str, ClassicWire] = {
            name: resolve_name(rules.game.classic)(server, rules)
            for name, rules in server.rooms.games.items()
            if rules.game.classic
        }
        folder = server.settings.web.client_dir
        self._client = ClientFiles(folder) if folder else None
        self._featured = self._wires.get(featured or "")
        self._at_root = {
            segment: wire
            for wire in self._wires.values()
            for segment in wire.root_segments
        }
        self._resources: dict[ClassicWire, Routes] = {
            wire: Routes(wire.app) for wire in self._wires.values()
        }
        if door := api.callers.door:
            self._resources = {
                wire: Routes(Guard(door, server, routes).app)
                for wire, routes in self._resources.items()
            }
        self._api = Routes(api.app())
        self._takes_upload = api.takes_upload
        addresses = [
            ClassicAddress(
                wire.rules.title, "/" if name == featured else f"/{name}/", each
            )
            for name, wire in self._wires.items()
            for each in wire.addresses
        ]
        self._pages = Routes(Pages(server, addresses).app)

    def getChild(self, path: bytes, request: Request) -> IResource:
        assert request.prepath is not None and request.postpath is not None
        first = path.decode()
        if first in self._wires and request.method != b"OPTIONS":
            if request.postpath in ([], [b""]) and not http.wants_socket(request):
                lobby = "../" if request.postpath else "./"
                _, mark, query = request.uri.decode().partition("?")
                lobby += mark + query
                return _Answer(partial(http.answer_redirect, location=lobby))
            request.postpath = request.postpath or [b""]
            return self._resources[self._wires[first]]
        request.postpath.insert(0, request.prepath.pop())
        if first in self._at_root:
            return self._resources[self._at_root[first]]
        if request.method == b"OPTIONS":
            return _Answer(http.answer_preflight)
        if first in _API_SEGMENTS:
            return self._api
        if not http.wants_socket(request) and (page := self._page(request, first)):
            return page
        return self._resources[self._featured] if self._featured else self._pages

    def admit(self, request: Request) -> None:
        """A banned address still gets the pages. It may even be the operator's."""
        self._proxies.note(request)
        try:
            self._vet(request.address)
        except Refusal:
            if http.wants_socket(request) or not _OPEN_TO_ALL.match(request.path):
                raise

    def body_limit(self, request: Request) -> int:
        wire, path = self._wire_for(request)
        method = request.method.decode()
        own = wire.body_limit(method, path) if wire else None
        if wire is None and self._takes_upload(method, path):
            own = MOST_UPLOAD_BYTES
        default = self._settings.limits.body_bytes
        return max(own or 0, default) if default else 0

    def refuse(self, request: Request, refusal: Refusal) -> bytes:
        wire, _ = self._wire_for(request)
        if wire is None:
            return http.answer_problem(request, refusal)
        if wire.root_segments:
            http.allow_credentials(request)
        if refusal.code == "too_large":
            wire.body_refused(request)
        return self._resources[wire].refuse(request, refusal)

    def _wire_for(self, request: Request) -> tuple[ClassicWire | None, str]:
        """The classic wire of a request that is still arriving, and its path there."""
        path = request.uri.partition(b"?")[0].decode(errors="replace")
        first, _, below = path[1:].partition("/")
        if first in self._wires:
            return self._wires[first], f"/{below}"
        if first in _API_SEGMENTS or first in _PAGE_SEGMENTS:
            return None, path
        return self._at_root.get(first, self._featured), path

    def _page(self, request: Request, first: str) -> IResource | None:
        """A file of the original client, or one of our pages."""
        segments, wire = request.postpath or [b""], self._featured
        client = self._client
        if request.method not in (b"GET", b"HEAD") or (
            wire and not wire.allows_client_file(first)
        ):
            client = None
        file = client.file(segments) if client else None
        if file is None and first not in self._page_segments:
            if wire and self._resources[wire].has_route(segments):
                return None
            request.setHeader(b"Vary", b"Accept")
            if not http.wants_page(request):
                return None
            # A single-page client reads routes such as /login from the address.
            file = client.index() if client else None
        if file is None:
            return self._pages
        request.postpath = []
        return file
