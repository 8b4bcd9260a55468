"""Messages about one room, handled in order even where one must wait."""

from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

Work = Coroutine[Any, Any, None] | None

_log = Logger()


def in_background(work: Coroutine[Any, Any, None]) -> Deferred[None]:
    return Deferred.fromCoroutine(work).addErrback(
        lambda failure: _log.failure("A node failed", failure)
    )


class Inbox:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[..., Work], tuple[Any, ...]]] = deque()
        self._busy = False

    def __bool__(self) -> bool:
        return self._busy

    def put(self, handle: Callable[..., Work], *arguments: Any) -> None:
        """If `handle` gives a coroutine, what comes later waits for its end."""
        self._waiting.append((handle, arguments))
        if not self._busy:
            self._run()

    def _run(self, _: object = None) -> None:
        self._busy = True
        while self._waiting:
            handle, arguments = self._waiting.popleft()
            try:
                work = handle(*arguments)
            except Exception:
                _log.failure("A message from another node failed")
                continue
            if work is not None and not (done := in_background(work)).called:
                done.addCallback(self._run)
                return
        self._busy = False
