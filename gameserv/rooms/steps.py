"""What a wire asks of a room, as a value that can travel to the room's owner."""

from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec

from gameserv.errors import Refusal
from gameserv.rooms.referee import Draft
from gameserv.rooms.roster import Hold

P = ParamSpec("P")

Step = Callable[[Draft], object]

DEEDS: dict[str, Callable[..., object]] = {}
"""All that one node may ask of another, by name."""


class Errand:
    __slots__ = ("arguments", "deed")

    def __init__(self, deed: Callable[..., object], *arguments: Any) -> None:
        self.deed = deed
        self.arguments = arguments

    def __call__(self, draft: Draft) -> object:
        return self.deed(draft, *self.arguments)


def name_of(deed: Callable[..., object]) -> str:
    return f"{deed.__module__}:{deed.__name__}"


def step(deed: Callable[Concatenate[Draft, P], object]) -> Callable[P, Step]:
    """Calling the result, without the draft, gives a step for `Room.propose`.

    It may run on another node. So its arguments are positional, and each is a
    command of the room's game or plain JSON; and it touches nothing but the draft.
    """
    DEEDS[name_of(deed)] = deed
    return partial(Errand, deed)


@step
def command(
    draft: Draft,
    player: int | None,
    command: Any,
    id: int | None = None,
    password_hash: str | None = None,
) -> None:
    draft.command(player, command, id, password_hash)


@step
def join(draft: Draft, name: str, token_hash: str) -> None:
    draft.join(name, Hold.TOKEN, token_hash)


@step
def leave(draft: Draft, player: int, by: int | None = None) -> None:
    draft.leave(player, by)


@step
def add_bot(draft: Draft, by: int, level: str) -> None:
    draft.add_bot(by, level)


@step
def hand_over(draft: Draft, by: int, player: int, level: str, connected: bool) -> None:
    draft.hand_over(by, player, level, connected)


@step
def refuse(draft: Draft, code: str, message: str) -> None:
    """A wire's own refusal, given in its turn."""
    raise Refusal(code, message)


@step
def nothing(draft: Draft) -> None:
    pass
