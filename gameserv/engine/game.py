"""The contract between a game's pure rules and the rooms that run them."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from attrs import Factory, field, frozen

from gameserv.engine.errors import Refusal

State = TypeVar("State")


class StartPolicy(Enum):
    """When a room's first match begins."""

    AT_ONCE = "at_once"
    WHEN_FULL = "when_full"
    BY_HOST = "by_host"


class RematchPolicy(Enum):
    """What begins the next match once one is over."""

    AUTOMATIC = "automatic"
    ON_ARRIVAL = "on_arrival"
    BY_HOST = "by_host"
    UNANIMOUS = "unanimous"


@frozen(kw_only=True)
class Setup:
    """How a room seats and starts a game."""

    players: int = 2
    """The most players in the room."""
    min_players: int = field(
        default=Factory(lambda self: self.players, takes_self=True)
    )
    start: StartPolicy = StartPolicy.WHEN_FULL
    rematch: RematchPolicy = RematchPolicy.UNANIMOUS
    turn_seconds: float | None = None
    """A `Timeout` comes this long after each move, unless `deadline` names a time."""
    grace_seconds: float = 60
    """How long a seat that is held by a name alone outlasts its connection."""
    patience_seconds: float | None = None
    """How long an absent token's holder keeps his seat; by default for good.

    For tables where nobody can kick him. Phones lock, so allow at least 300.
    """


@frozen
class Context:
    """All that `decide` may know besides the state."""

    now: float
    """Room time in seconds. It stands still while no server runs."""
    random: Random
    settings: Any
    """The game's own section of the server's settings."""
    host: int | None = None
    standing: bool = False
    """Whether this is the game's standing room."""
    attended: bool = True
    """Whether anybody, player or spectator, is connected."""


@frozen
class Move:
    """The event that the default `decide` stores: a command and who gave it."""

    player: int
    command: Any


@frozen
class Private:
    """Base of events that change no view but `player`'s, so wake nobody else."""

    player: int


@frozen
class Streamed:
    """Base of events that come many times a second and are no move, like a drag.

    They restart no turn clock, and native watchers get them merged.
    """


@frozen
class Timeout:
    """The deadline has come."""


@frozen
class Began:
    """The match has just begun: the place to set its first clock."""


@frozen
class Joined:
    """The player joins the running match. Only a game that hears this lets him."""

    name: str


@frozen
class Left:
    """The player is gone for good. A game that does not hear this is forfeited."""


@frozen
class Dropped:
    """The player lost his connection and keeps his seat. It may come twice."""


@frozen
class Returned:
    """The player is connected. It may come with no `Dropped` before it."""


@frozen
class Attended:
    """Somebody has connected to the empty room."""


@frozen
class Deserted:
    """Nobody is connected any more."""


@frozen
class Nothing:
    """The options or settings of a game that has none."""


class Game(Generic[State]):
    """A game's rules, as pure functions over a frozen `attrs` state.

    Subclass `Game[YourState]`, list `commands`, and write `start`, `legal`, `evolve`,
    `view` and `result`. All else has a default. Players are numbers that are never
    reused, so a table of two need not be 0 and 1.
    """

    title: ClassVar[str] = ""
    setup: ClassVar[Setup] = Setup()
    """The setup of every room, or the widest one if `setup_for` narrows it."""

    commands: ClassVar[Sequence[type]] = ()
    """What players may send. On the wire a class goes by its name in snake case."""
    events: ClassVar[Sequence[type]] = ()
    """What `decide` may return, besides `Move`."""
    hears: ClassVar[Sequence[type]] = ()
    """Which of `Began` to `Deserted` are handed to `decide` as commands."""
    anytime: ClassVar[Sequence[type]] = ()
    """The commands, heard ones too, that still reach `decide` after the end."""

    Options: ClassVar[type] = Nothing
    Settings: ClassVar[type] = Nothing
    View: ClassVar[type | None] = None

    version: ClassVar[int] = 1
    """The format of stored events, states and options; see `upcast`."""
    open_past: ClassVar[bool] = False
    """Whether the history of a running match may be read."""
    standing: ClassVar[Setup | None] = None
    """The setup of the room that always exists under the game's name, if any."""
    classic: ClassVar[str | None] = None
    """`module:Class` of a `ClassicWire`. A name, so that rules import no Twisted."""
    bot: ClassVar[str | None] = None
    """`module:Class` of a `Bot` that does better than chance."""
    prepare: ClassVar[str | None] = None
    """`module:function` of `(options, shelf)`, whose result `start` gets for options.

    It runs outside the rules, so may read the game's shelf; and it may refuse.
    """
    port: ClassVar[int] = 8080
    """Where `twistd gameserv-NAME` listens by default."""
    id_length: ClassVar[int] = 10

    def start(self, options: Any, seats: tuple[int, ...], random: Random) -> State:
        """A match's first state, for the players in `seats`."""
        raise NotImplementedError

    def legal(self, state: State, player: int) -> Iterable[Any]:
        """The commands now awaited from `player`. Clients see the first hundred."""
        raise NotImplementedError

    def evolve(self, state: State, event: Any) -> State:
        """The state after `event`. Total and deterministic: it never refuses."""
        raise NotImplementedError

    def view(self, state: State, player: int | None) -> Any:
        """All that `player`, or a spectator, may know: a dict or an attrs value."""
        raise NotImplementedError

    def result(self, state: State) -> Iterable[int] | None:
        """The winners, who may be none, or None while play goes on."""
        raise NotImplementedError

    def decide(
        self, state: State, player: int | None, command: Any, context: Context
    ) -> Iterable[Any]:
        """The events that `command` causes; or raise `Refusal`.

        `player` is None for what comes from the room itself or from a client with
        no seat. By default the room hands `Timeout` to each awaited player.
        """
        legal = [] if player is None else list(self.legal(state, player))
        if player is None or not legal:
            raise Refusal("not_your_turn", "The game awaits no move from you now.")
        if isinstance(command, Timeout):
            return [Move(player, legal[0])]
        if command not in legal:
            raise Refusal("illegal_move", "That is not one of your legal moves.")
        return [Move(player, command)]

    def deadline(self, state: State) -> float | None:
        """The room time at which `decide` gets a `Timeout` from nobody."""
        return None

    def background(self, state: State) -> Callable[[], Any] | None:
        """Slow, pure work that this state waits for, as a callable attrs value.

        It runs in another process, once for as long as the value stays equal.
        `decide` gets its result as a command from nobody. It may fail or never
        finish, so the game needs a deadline too.
        """
        return None

    def setup_for(self, options: Any) -> Setup:
        return self.setup

    def carry(self, finished: State, fresh: State) -> State:
        """The first state of a rematch, which may keep something of the last."""
        return fresh

    def own_view(self, state: State, player: int) -> Any:
        """For crowds: the view's last field, `mine`, which is None for a spectator.

        All else must be the same for everybody, and is built and encoded once.
        """
        return None

    def upcast(
        self, version: int, kind: str, fields: dict[str, Any]
    ) -> tuple[str, dict[str, Any]]:
        """Turn what `version` stored into what the next version would have.

        `kind` is "options", "state", or the name of an event or command.
        """
        return kind, fields
