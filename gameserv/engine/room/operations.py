"""What a wire asks of a room, as a value that can travel to the room's leader."""

from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec

from gameserv.engine.errors import Refusal
from gameserv.engine.room import events, matches
from gameserv.engine.room.roster import Hold
from gameserv.engine.room.transaction import Transaction

P = ParamSpec("P")

Operation = Callable[[Transaction], object]

REGISTERED: dict[str, Callable[..., object]] = {}
"""Every operation that one node may ask of another, by name."""


class NamedOperation:
    """An operation as a name and arguments, which can be sent to another node."""

    __slots__ = ("arguments", "name")

    def __init__(self, name: str, *arguments: Any) -> None:
        self.name = name
        self.arguments = arguments

    def __call__(self, transaction: Transaction) -> object:
        return REGISTERED[self.name](transaction, *self.arguments)


def operation(
    name: str,
) -> Callable[[Callable[Concatenate[Transaction, P], object]], Callable[P, Operation]]:
    """Declare an operation. Call the result without the transaction to make one.

    It may run on another node, which finds it by `name`. So its arguments are
    positional, each is a command of the game or plain JSON, and it uses nothing else.
    """

    def register(function: Callable[Concatenate[Transaction, P], object]) -> Any:
        REGISTERED[name] = function
        return partial(NamedOperation, name)

    return register


@operation("command")
def command(
    transaction: Transaction,
    player: int | None,
    command: Any,
    id: int | None = None,
    password_hash: str | None = None,
    turn: str | None = None,
) -> None:
    transaction.command(player, command, id, password_hash, turn)


@operation("join")
def join(
    transaction: Transaction, name: str, token_hash: str, key_hash: str = ""
) -> None:
    transaction.join(name, Hold.TOKEN, token_hash, key_hash=key_hash)


@operation("join_as")
def join_as(
    transaction: Transaction,
    person: str,
    name: str,
    device: str,
    token_hash: str,
    shown: bool = False,
    outside_bot: bool = False,
) -> None:
    transaction.join_as(person, name, device, token_hash, shown, outside_bot)


@operation("hide_person")
def hide_person(transaction: Transaction, player: int) -> None:
    transaction.require_seated(player)
    if transaction.meta.players[player].shows_person:
        transaction.emit(events.PersonHidden(player))


@operation("set_device")
def set_device(
    transaction: Transaction, player: int, device: str, token_hash: str
) -> None:
    transaction.set_device(player, device, token_hash)


@operation("give_up_seat")
def give_up_seat(transaction: Transaction, person: str) -> None:
    transaction.give_up_seat(person)


@operation("seat_bots")
def seat_bots(transaction: Transaction, people: list[str]) -> None:
    transaction.seat_bots(people)


@operation("call_off")
def call_off(transaction: Transaction, reason: str) -> None:
    """Close the room, unless a match has begun."""
    if not transaction.meta.match:
        transaction.close(reason)


@operation("call_time")
def call_time(transaction: Transaction, at_once: bool) -> None:
    matches.call_time(transaction, at_once)


@operation("move_on")
def move_on(transaction: Transaction, to: str) -> None:
    transaction.require_no_match()
    if not transaction.meta.moved_to:
        transaction.emit(events.MovedOn(to))


@operation("erase")
def erase(transaction: Transaction, players: list[int]) -> None:
    for player in players:
        transaction.erase(player)


@operation("leave")
def leave(transaction: Transaction, player: int, by: int | None = None) -> None:
    transaction.leave(player, by)


@operation("add_bot")
def add_bot(transaction: Transaction, by: int, level: str) -> None:
    transaction.add_bot(by, level)


@operation("hand_over")
def hand_over(
    transaction: Transaction, by: int, player: int, level: str, connected: bool
) -> None:
    transaction.hand_over(by, player, level, connected)


@operation("expel")
def expel(transaction: Transaction, player: int) -> None:
    transaction.leave(player, reason="This was the server's operator.", kicked=True)


@operation("close")
def close(transaction: Transaction, reason: str) -> None:
    transaction.close(reason)


@operation("refuse")
def refuse(transaction: Transaction, code: str, message: str) -> None:
    """A wire's own refusal, given in its turn."""
    raise Refusal(code, message)
