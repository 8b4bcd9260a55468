"""The native API of one server: every declared route, behind one Klein app."""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import cache
from inspect import isawaitable
from typing import Any, NamedTuple, TypeVar

from klein import Klein
from twisted.web.resource import IResource

from gameserv.api.callers import Call, Caller, Callers
from gameserv.api.routing import Rate, Route, routes_of
from gameserv.engine.encoding import codec
from gameserv.engine.room.terms import Terms
from gameserv.net import http
from gameserv.net.http import Request
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room

T = TypeVar("T")
Reserve = Callable[[Call, Terms, Callable[[], Awaitable[Room]]], Awaitable[Room]]


class Extension(NamedTuple):
    """A field that one feature adds to another's answer."""

    shape: type
    name: str
    kind: Any
    read: Callable[[Sequence[Any]], Awaitable[Iterable[Any]]]


class Api:
    def __init__(self, gateway: Gateway) -> None:
        self.callers = Callers(gateway)
        self.routes: dict[Route, Callable[..., Any]] = {}
        self.extensions: list[Extension] = []
        self.terms_checks: list[Callable[[Call, Terms], Awaitable[None]]] = []
        """Each may refuse the terms that a client asks for a new room."""
        self.reserve: Reserve = lambda call, terms, create: create()
        """Makes the room for a client who asks for reserved seats, or refuses."""
        self._requests = gateway.requests

    def add(self, owner: object) -> None:
        """Serve the methods that are marked with `route`."""
        self.routes |= routes_of(owner)

    def extend(
        self,
        shape: type[T],
        name: str,
        kind: Any,
        read: Callable[[Sequence[T]], Awaitable[Iterable[Any]]],
    ) -> None:
        """Add a field to a shape. `read` gives its value for each of several."""
        self.extensions.append(Extension(shape, name, kind, read))

    async def extended(self, *values: Any) -> list[dict[str, Any]]:
        """The fields of values of one shape, with those that were added to it."""
        found = [codec.fields_of(each) for each in values]
        for shape, name, _, read in self.extensions:
            if values and type(values[0]) is shape:
                for fields, added in zip(found, await read(values), strict=True):
                    fields[name] = added
        return found

    def takes_upload(self, method: str, path: str) -> bool:
        return any(
            each.upload
            and each.method == method
            and re.fullmatch(re.sub(r"<\w+>", "[^/]+", each.path), path)
            for each in self.routes
        )

    def app(self) -> Klein:
        """Once all the routes are added."""
        return _app_for(tuple(self.routes)).__get__(self, Api)

    async def serve(
        self, route: Route, request: Request, from_path: dict[str, str]
    ) -> bytes | IResource:
        if route.rate is Rate.REQUESTS:
            self._requests.charge(request.address)
        # The operator also tends rooms that cannot be opened.
        room = None if route.caller is Caller.OPERATOR else from_path.get("room")
        call = await self.callers.identify(request, route.caller, room)
        answer = self.routes[route](call, **route.read(request, from_path))
        if isawaitable(answer):
            answer = await answer
        if isinstance(answer, bytes) or IResource.providedBy(answer):
            return answer
        return http.answer_json(request, answer, route.status)


@cache
def _app_for(routes: tuple[Route, ...]) -> Klein:
    """Cached, since compiling the paths is slow and tests start many servers."""
    app = http.routes()
    for number, route in enumerate(routes):

        def serve(
            api: Api, request: Request, /, _route: Route = route, **path: str
        ) -> Any:
            return api.serve(_route, request, path)

        app.route(route.path, methods=[route.method], endpoint=str(number))(serve)
    return app
