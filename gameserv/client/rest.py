"""HTTP requests, and what to make of an answer that says no."""

import json
import time
from collections.abc import Callable, Mapping
from http.client import HTTPException
from typing import IO, Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from gameserv.engine.errors import Refusal

ANSWER_SECONDS = 10
PASSING_REFUSALS = ("too_fast", "unavailable")
"""These change nothing, and the same request may do a little later."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2


class Retries:
    """Pauses that grow, until patience runs out."""

    def __init__(self, patience: float) -> None:
        self._give_up = time.monotonic() + patience
        self._pause = _FIRST_PAUSE

    def wait_or_raise(self, error: Refusal | ConnectionError) -> None:
        pause: Any = self._pause
        if isinstance(error, Refusal):
            if error.code not in PASSING_REFUSALS:
                raise error
            pause = error.details.get("retry_after", pause)
        if time.monotonic() + pause > self._give_up:
            raise error
        time.sleep(pause)
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)


def refusal_in(problem: dict[str, Any]) -> Refusal:
    told = ("code", "detail", "type", "id", "message")
    details = {key: value for key, value in problem.items() if key not in told}
    return Refusal(problem["code"], problem["detail"], **details)


def error_in(url: str, status: int, body: bytes) -> Refusal | ConnectionError:
    try:
        return refusal_in(json.loads(body))
    except (ValueError, KeyError, AttributeError):  # such as a proxy's own page
        return ConnectionError(f"{url} answered {status}, and not as gameserv does")


def call(
    method: str,
    url: str,
    patience: float,
    body: object = None,
    token: str | None = None,
    headers: Mapping[str, str] | None = None,
    repeatable: bool = False,
    read: Callable[[IO[bytes]], Any] = json.load,
    seconds: float = ANSWER_SECONDS,
) -> Any:
    """A request whose answer is lost is sent again only if it is `repeatable`."""
    headers = {"Content-Type": "application/json", **(headers or {})}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    data = None if body is None else json.dumps(body).encode()
    retries, reached = Retries(patience), False
    while True:
        try:
            request = Request(url, data, headers, method=method)
            with urlopen(request, timeout=seconds) as response:
                return read(response)
        except HTTPError as answer:
            with answer:
                error = error_in(url, answer.code, answer.read())
        except (OSError, HTTPException, ValueError) as failure:
            cause = getattr(failure, "reason", failure)
            reached |= isinstance(cause, ConnectionResetError | TimeoutError)
            error = ConnectionError(f"no answer from {url}: {cause}")
        # A server that was never reached is most likely a wrong address.
        if isinstance(error, ConnectionError) and not (repeatable and reached):
            raise error
        retries.wait_or_raise(error)
