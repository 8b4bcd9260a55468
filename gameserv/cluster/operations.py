"""Operations as JSON, for the way to a room's leader."""

from typing import Any

import attrs
from orjson import Fragment

from gameserv.engine.catalog import Rulebook
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room.operations import (
    REGISTERED,
    NamedOperation,
    Operation,
    refuse,
)
from gameserv.engine.room.transaction import Transaction


def write_operation(operation: Operation) -> Fragment:
    if not isinstance(operation, NamedOperation):
        raise TypeError(f"{operation!r} cannot be sent: declare it with @operation")
    raw = [operation.name, *map(_write_argument, operation.arguments)]
    try:
        return Fragment(codec.encode(raw))
    except TypeError:  # a number too large for JSON, from a wire that reads any
        return write_operation(
            refuse("invalid", "That holds a value that is out of range.")
        )


class Forwarded:
    """Another node's operation. It is parsed as it runs, and so refused in turn."""

    __slots__ = ("_raw", "_rules", "node", "request")

    def __init__(
        self, rules: Rulebook, raw: list[Any], node: int, request: int
    ) -> None:
        self._rules = rules
        self._raw = raw
        self.node = node
        self.request = request

    def __call__(self, transaction: Transaction) -> None:
        name, *arguments = self._raw
        if name not in REGISTERED:
            raise Refusal("unavailable", "The servers are being upgraded; try again.")
        REGISTERED[name](transaction, *map(self._read_argument, arguments))

    def _read_argument(self, raw: Any) -> Any:
        if type(raw) is not dict:
            return raw
        if "command" in raw:
            return self._rules.commands.structure(raw["command"], "command")
        return raw["object"]


def _write_argument(value: Any) -> Any:
    if attrs.has(type(value)):
        return {"command": codec.tagged(value)}
    return {"object": value} if isinstance(value, dict) else value
