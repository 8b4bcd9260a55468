"""Klein apps, and the one resource that serves them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from klein import Klein
from twisted.internet.defer import CancelledError, Deferred, maybeDeferred
from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from gameserv.engine.errors import Refusal
from gameserv.net.http.answers import answer_problem
from gameserv.net.http.request import Request

Refuse = Callable[[Request, Refusal], bytes]

# By the map of routes, which a class's app shares with those of its instances.
_refusers: dict[object, Refuse] = {}
_log = Logger()


def routes(refuse: Refuse = answer_problem) -> Klein:
    """A Klein app for a class, whose routes may raise `Refusal`."""
    app = Klein()
    _refusers[app.url_map] = refuse
    return app


class Routes(Resource):
    """Serves a Klein app. Klein's own resource nearly doubles the cost of a poll.

    A route gives bytes or a leaf resource, at once or later, or raises `Refusal`.
    """

    isLeaf = True

    def __init__(self, app: Klein) -> None:
        super().__init__()
        self.refuse = _refusers[app.url_map]
        self._app = app
        self._match = lru_cache(256)(app.url_map.bind("").match)

    def has_route(self, segments: list[bytes]) -> bool:
        """Whether the app knows this path, for any method."""
        try:
            self._match("/" + b"/".join(segments).decode(), "GET")
        except HTTPException as error:
            return isinstance(error, MethodNotAllowed)
        return True

    def render(self, request: Request) -> int:
        answer: Deferred[Any] = maybeDeferred(self._call, request)
        answer.addBoth(self._respond, request).addErrback(_give_up, request)
        if not request.finished:
            request.notifyFinish().addErrback(lambda _: answer.cancel())
        return NOT_DONE_YET

    def _call(self, request: Any) -> Any:
        path = b"/".join(request.postpath).decode()
        endpoint, arguments = self._match(f"/{path}", request.method.decode())
        return self._app.execute_endpoint(endpoint, request, **arguments)

    def _respond(self, outcome: Any, request: Request) -> None:
        if isinstance(outcome, Failure):
            outcome = self.refuse(request, _refusal_for(request, outcome))
        if request.channel is None:  # the client has hung up
            return
        if isinstance(outcome, bytes):
            request.write(outcome)
            request.finish()
        else:
            request.render(outcome)


def _refusal_for(request: Request, failure: Failure) -> Refusal:
    """Turn an error from a route, or from routing, into a refusal."""
    error = failure.value
    if isinstance(error, Refusal):
        return error
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        request.setHeader(b"Allow", allowed.encode())
        return Refusal("method_not_allowed", f"This address takes {allowed}.")
    if isinstance(error, HTTPException):
        return Refusal("not_found", "There is nothing at this address.")
    if not isinstance(error, CancelledError):
        _log.failure("A request failed", failure)
    return Refusal("internal_error", "The server failed; its log says why.")


def _give_up(failure: Failure, request: Request) -> None:
    _log.failure("An answer failed", failure)
    request.transport.abortConnection()
