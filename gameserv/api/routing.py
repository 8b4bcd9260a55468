"""Declaring a route. Serving it and its part of the OpenAPI document both follow.

    @route("POST", "/rooms/<room>/chat", Caller.PLAYER, refusals=[409])
    async def chat(self, call: Call, body: Chat) -> Said:
        "The summary."

`<room>` is looked up, as `call.room`. Any other parameter of the method comes from the
path if that names it, and else from the query.
"""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Annotated, Any, TypeVar, get_args, get_origin

from attrs import frozen

from gameserv.api.callers import Caller
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http import Request

Method = TypeVar("Method", bound=Callable[..., Any])

PREFIX = "/api/v1"

After = Annotated[int, "What you have already: a page's `next`, or a `seq`"]
PlayerNumber = Annotated[
    int,
    "A player's number",
    Refusal("no_such_player", "A player is named by their number."),
]


class Rate(Enum):
    """Whether a request counts against its address. A token has its own limit."""

    REQUESTS = auto()
    NONE = auto()


@frozen(eq=False)
class Route:
    name: str
    method: str
    path: str
    summary: str
    caller: Caller
    rate: Rate
    parameters: Mapping[str, Any]
    body: type | None
    needs_body: bool
    answer: Any
    status: int
    refusals: Sequence[int]
    media: str
    upload: bool

    @property
    def path_names(self) -> list[str]:
        return re.findall(r"(\w+)>", self.path)

    def read(self, request: Request, from_path: Mapping[str, str]) -> dict[str, Any]:
        """The method's arguments."""
        arguments = {}
        for name, kind in self.parameters.items():
            if text := from_path.get(name) or http.argument(request, name):
                arguments[name] = _read_parameter(name, kind, text)
        if self.body is not None and (self.needs_body or http.has_body(request)):
            arguments["body"] = http.read_json(request, self.body)
        return arguments


def route(
    method: str,
    path: str,
    caller: Caller = Caller.ANYBODY,
    *,
    rate: Rate | None = None,
    status: int = 200,
    answer: Any = None,
    refusals: Sequence[int] = (),
    media: str = "application/json",
    prefix: str = PREFIX,
    upload: bool = False,
) -> Callable[[Method], Method]:
    """`answer` is the shape of a method that returns bytes or extended fields.

    `refusals` are the statuses besides those that any such route may give.
    With `upload`, the body is a file or a form, and may be large.
    """
    has_own_limit = caller in (Caller.PLAYER, Caller.OPERATOR)

    def declare(handler: Method) -> Method:
        kinds = inspect.get_annotations(handler, eval_str=True)
        returned, body, _ = (
            kinds.pop("return"),
            kinds.pop("body", None),
            kinds.pop("call"),
        )
        parameters = inspect.signature(handler).parameters
        handler.route = Route(  # type: ignore[attr-defined]
            handler.__name__,
            method,
            prefix + path,
            (handler.__doc__ or "").partition("\n")[0].removesuffix("."),
            caller,
            rate or (Rate.NONE if has_own_limit else Rate.REQUESTS),
            kinds,
            body,
            body is not None and parameters["body"].default is inspect.Parameter.empty,
            answer or returned,
            status,
            refusals,
            media,
            upload,
        )
        return handler

    return declare


def routes_of(owner: object) -> dict[Route, Callable[..., Any]]:
    members = vars(type(owner)).values()
    declared = (each.route for each in members if hasattr(each, "route"))
    return {each: getattr(owner, each.name) for each in declared}


def is_number(kind: Any) -> bool:
    return (get_args(kind)[0] if get_origin(kind) is Annotated else kind) is int


def _read_parameter(name: str, kind: Any, text: str) -> Any:
    """A `Refusal` among the type's marks is the one for a text that is no number."""
    if not is_number(kind):
        return codec.structure(text, kind, name)
    for mark in get_args(kind):
        if isinstance(mark, Refusal) and http.natural(text) is None:
            raise Refusal(mark.code, mark.message)
    return codec.structure(http.whole_number(text, name), kind, name)
