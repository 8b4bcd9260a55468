"""What a wire asks of a room, as a value that can travel to the room's owner."""

from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec

from gameserv.engine.errors import Refusal
from gameserv.engine.roster import Hold
from gameserv.engine.transaction import Draft

P = ParamSpec("P")

Step = Callable[[Draft], object]

REGISTERED: dict[str, Callable[..., object]] = {}
"""Every operation that one node may ask of another, by name."""


class NamedOperation:
    """An operation as a name and arguments, which can be sent to another node."""

    __slots__ = ("arguments", "name")

    def __init__(self, name: str, *arguments: Any) -> None:
        self.name = name
        self.arguments = arguments

    def __call__(self, draft: Draft) -> object:
        return REGISTERED[self.name](draft, *self.arguments)


def step(
    name: str,
) -> Callable[[Callable[Concatenate[Draft, P], object]], Callable[P, Step]]:
    """Declare an operation. Call the result without the transaction to make one.

    It may run on another node, which finds it by `name`. So its arguments are
    positional, each is a command of the game or plain JSON, and it uses nothing else.
    """

    def register(function: Callable[Concatenate[Draft, P], object]) -> Any:
        REGISTERED[name] = function
        return partial(NamedOperation, name)

    return register


@step("command")
def command(
    draft: Draft,
    player: int | None,
    command: Any,
    id: int | None = None,
    password_hash: str | None = None,
) -> None:
    draft.command(player, command, id, password_hash)


@step("join")
def join(draft: Draft, name: str, token_hash: str) -> None:
    draft.join(name, Hold.TOKEN, token_hash)


@step("leave")
def leave(draft: Draft, player: int, by: int | None = None) -> None:
    draft.leave(player, by)


@step("add_bot")
def add_bot(draft: Draft, by: int, level: str) -> None:
    draft.add_bot(by, level)


@step("hand_over")
def hand_over(draft: Draft, by: int, player: int, level: str, connected: bool) -> None:
    draft.hand_over(by, player, level, connected)


@step("refuse")
def refuse(draft: Draft, code: str, message: str) -> None:
    """A wire's own refusal, given in its turn."""
    raise Refusal(code, message)


@step("nothing")
def nothing(draft: Draft) -> None:
    pass
