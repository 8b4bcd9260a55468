"""How a route is described in the OpenAPI document."""

from collections.abc import Sequence

from attrs import frozen

TOKEN: list[dict[str, list[str]]] = [{"token": []}]
TOKEN_OR_NONE = [*TOKEN, {}]
PERSON: list[dict[str, list[str]]] = [{"person": []}]
ANYBODY = [*PERSON, *TOKEN_OR_NONE]


@frozen
class Operation:
    method: str
    path: str
    summary: str
    answer: type | None
    status: int = 200
    body: type | None = None
    parameters: Sequence[str] = ()
    security: Sequence[object] = ()
    refusals: Sequence[int] = ()
    media: str = "application/json"
