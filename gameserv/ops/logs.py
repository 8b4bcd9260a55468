"""Log events as lines of text or JSON, without secrets or forged lines."""

import json
import os
import string
import traceback
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from twisted.logger import ILogObserver, LogEvent, LogLevel, formatEvent
from twisted.python.failure import Failure
from twisted.python.logfile import LogFile
from zope.interface import implementer

from gameserv.engine.errors import LoggableError
from gameserv.ops.settings import Log

Sink = Callable[[str], object]
"""Takes whole lines, and raises `OSError` if it cannot keep them."""

_MAX_CAUSES = 5
_FILE_BYTES, _OLD_FILES = 10**7, 10


@implementer(ILogObserver)
class Observer:
    def __init__(self, sink: Sink, settings: Log) -> None:
        self._sink = sink
        self._format = _as_json if settings.format == "json" else _as_text
        self._describe = _in_full if settings.exception_text else _without_text
        self._lost = 0

    def __call__(self, event: LogEvent) -> None:
        entry = self._entry(event)
        if not (entry["message"] or "exception" in entry):
            return
        lines = self._format(entry)
        if self._lost:
            notice = {"log_level": LogLevel.warn, "log_namespace": __name__}
            notice |= {"log_format": "Log entries lost: {lost}", "lost": self._lost}
            # The last line may have been cut short.
            lines = "\n" + self._format(self._entry(notice)) + lines
        try:
            self._sink(lines)
        except OSError:
            self._lost += 1
        else:
            self._lost = 0

    def _entry(self, event: LogEvent) -> dict[str, Any]:
        failure = event.get("log_failure") or event.get("failure")
        event = {key: self._redacted(value) for key, value in event.items()}
        if isinstance(failure, Failure) and "log_text" in event:
            # `twisted.python.log.err` has put the whole traceback there.
            event["log_text"] = event.get("why") or "Unhandled error"
        when = event.get("log_time")
        time = datetime.fromtimestamp(when, UTC) if when else datetime.now(UTC)
        entry = {
            "time": time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "level": event.get("log_level", LogLevel.info).name,
            "source": event.get("log_namespace", "-"),
            "message": _message(event),
        }
        if isinstance(failure, Failure):
            entry["exception"] = str(self._redacted(failure))
            entry["traceback"] = list(self._traceback(failure))
        return entry | {k: v for k, v in _named_fields(event) if k not in entry}

    def _redacted(self, value: object) -> object:
        if isinstance(value, Failure):
            value = value.value
        if isinstance(value, BaseException):
            return _Verbatim(self._describe(value))
        return value

    def _traceback(self, failure: Failure) -> Iterator[str]:
        frames = [(file, line, name, None) for name, file, line, *_ in failure.frames]
        error: BaseException | None = failure.value
        for depth in range(_MAX_CAUSES):
            if error is None:
                return
            yield "Caused by:" if depth else "Traceback (most recent call last):"
            stack = traceback.extract_tb(error.__traceback__)
            for frame in traceback.format_list(stack if depth else frames):
                yield from frame.splitlines()
            yield self._describe(error)
            context = None if error.__suppress_context__ else error.__context__
            error = error.__cause__ or context


class _Verbatim(str):
    __repr__ = str.__str__


def to_descriptor(descriptor: int) -> Sink:
    """Unbuffered, so that what a full disk refused is not held in memory."""

    def write(lines: str) -> None:
        data = lines.encode()
        while data:
            data = data[os.write(descriptor, data) :]

    return write


class RotatedFile:
    def __init__(self, path: Path) -> None:
        self._file = LogFile.fromFullPath(path, None, maxRotatedFiles=_OLD_FILES)

    def __call__(self, lines: str) -> None:
        if self._file.size >= _FILE_BYTES:
            self.rotate()
        # LogFile ignores a partial write. On a full disk, the second write raises.
        self._file.write(lines[:-1])
        self._file.write(lines[-1])

    def rotate(self) -> None:
        if os.path.exists(self._file.path):
            self._file.rotate()
        else:  # logrotate has moved it away
            self._file.reopen()


def _without_text(error: BaseException) -> str:
    """An exception's text may quote a hand or a token. These few never do."""
    if isinstance(error, LoggableError):
        return str(error)
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f"{type(error).__name__}: {os.strerror(error.errno)}"
    return type(error).__name__


def _in_full(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()


def _message(event: LogEvent) -> str:
    text = formatEvent(event)
    # Twisted would go on to print every field.
    unformattable = text.startswith(("Unable to format event", "MESSAGE LOST"))
    return str(event.get("log_format")) if unformattable else text


def _named_fields(event: LogEvent) -> Iterator[tuple[str, object]]:
    """Only the fields that the message shows, since others may hold secrets."""
    try:
        parts = list(string.Formatter().parse(event.get("log_format") or ""))
    except (TypeError, ValueError):
        return
    for _, name, _, _ in parts:
        if name and name in event and not name.startswith("log_"):
            value = event[name]
            yield name, value if isinstance(value, int | float | None) else str(value)


def _as_json(entry: dict[str, Any]) -> str:
    return json.dumps(entry) + "\n"


def _as_text(entry: dict[str, Any]) -> str:
    head = "{time} [{source}#{level}] {message}".format_map(entry)
    return "\n\t".join(map(_one_line, [head, *entry.get("traceback", ())])) + "\n"


def _one_line(text: str) -> str:
    """Escapes line breaks and terminal control characters."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
