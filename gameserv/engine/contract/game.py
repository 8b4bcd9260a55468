"""The contract between a game's pure rules and the rooms that run them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from attrs import field, frozen

from gameserv.engine.contract.chance import Chance, NoChance
from gameserv.engine.contract.choices import example_of, is_offered, wrong_choice
from gameserv.engine.contract.result import Reason, Result
from gameserv.engine.contract.room_setup import Seats, Setup
from gameserv.engine.errors import Refusal
from gameserv.engine.quick import quick_frozen
from gameserv.engine.room.roster import Hold, Roster

State = TypeVar("State")


@quick_frozen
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
    away: frozenset[int] = frozenset()
    """The players who have been absent for the server's `absence.seconds`."""
    _roster: Roster = field(default=Roster(), repr=False)
    contest: bool = False
    """Whether the match is rated or in a tournament. It then has no `host`."""
    unix_time: float | None = None
    """For a date in a record; None with no server. It may jump, so time by `now`."""

    @property
    def player_count(self) -> int:
        return self._roster.count

    @property
    def players(self) -> tuple[int, ...]:
        """Everybody who is seated now. For a crowd, look at `player_count` first."""
        return self._roster.seats()

    def is_classic(self, player: int) -> bool:
        """Whether a classic wire seated this player."""
        return self._roster[player].hold in (Hold.NAME, Hold.CONNECTION)


@frozen
class Move:
    """The event that the default `decide` stores: a command and who gave it."""

    player: int
    command: Any
    chance: Chance | None = field(default=None, kw_only=True, repr=False)
    """The room adds it, if `evolve` asks for `random`."""

    @cached_property
    def random(self) -> Random:
        """For `evolve`: no player can predict it, and each replay draws the same."""
        if self.chance is None:
            raise NoChance("only a move that a room or a sandbox makes has `random`")
        return self.chance.generator()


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
class Revealed:
    """Wraps an entry of the log that tells a secret on purpose, as a showdown does."""

    entry: Any


@frozen
class Timeout:
    """The deadline has come."""


@frozen
class Began:
    """The match has just begun: the place to set its first clock."""


@frozen
class TimeUp:
    """The match's time is up, so end it soon, as after this deal. It may come twice.

    If the game does not hear this, the room ends the match at once, by `score`.
    """


@frozen
class Joined:
    """The player joins the running match. Only a game that hears this allows it."""

    name: str
    team: str | None = None
    role: str | None = None


@frozen
class Left:
    """The player is gone for good. If the game does not hear this, the match ends."""

    removed: bool = field(default=False, eq=False)
    """Whether the host or the operator removed them. That never decides a match."""


@frozen
class Forfeited:
    """The player resigned, or was away and another claimed the match."""

    reason: Reason = Reason.RESIGNED


@frozen
class Dropped:
    """The player lost their connection and keeps the seat. It may come twice."""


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
class Chat:
    """A line of chat, as `audience` sees it. The room's own chat has no channel."""

    text: str
    channel: str | None = None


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
    signals: ClassVar[Sequence[type]] = ()
    """What players may send to each other without changing the state."""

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
    """`module:function` of `(options, store)`, whose result `start` gets as options.

    It runs outside the rules, so may read the game's key-value store. It may refuse.
    """
    deck_format: ClassVar[str | None] = None
    """`module:Class` of a `DeckFormat`, if people may save decks for this game."""
    static: ClassVar[Any] = None
    """Public data that never changes. A table imports it once, as `./static.js`."""
    port: ClassVar[int] = 8080
    """Where `twistd gameserv-NAME` listens by default."""
    id_length: ClassVar[int] = 10

    def start(self, options: Any, seats: Seats, random: Random) -> State:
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

    def result(self, state: State) -> Result | Iterable[int] | None:
        """A `Result` or just the winners, who may be none. None while play goes on."""
        raise NotImplementedError

    def decide(
        self, state: State, player: int | None, command: Any, context: Context
    ) -> Iterable[Any]:
        """The events that `command` causes; or raise `Refusal`.

        `player` is None for what comes from the room itself or from a client with
        no seat. By default the room hands `Timeout` to each awaited player.
        """
        legal = []
        if player is not None:
            legal = list(self.legal(state, player))
            if is_offered(command, legal) or is_offered(
                command, may := list(self.may(state, player))
            ):
                return [Move(player, command)]
            if wrong := wrong_choice(command, legal + may):
                name, problem = wrong
                raise Refusal("illegal_move", f"{name} {problem}.", field=name)
        if player is None or not legal:
            raise Refusal("not_your_turn", "The game awaits no move from you now.")
        if isinstance(command, Timeout):
            return [Move(player, example_of(legal[0]))]
        raise Refusal("illegal_move", "That is not one of your legal moves.")

    def log(
        self, before: State, event: Any, after: State, player: int | None
    ) -> Iterable[Any]:
        """What `player`, or a spectator, learns of an event that `evolve` was given.

        Each entry is the `Move` itself, an attrs value, or a dict with a `type`.
        """
        return ()

    def may(self, state: State, player: int) -> Iterable[Any]:
        """The commands that `player` may send now, but that nobody waits for."""
        return ()

    def turn(self, state: State) -> Hashable:
        """A value that changes when moves meant for earlier states become too late.

        By default a turn ends with a timeout, or once all who were awaited have moved.
        """
        return None

    def merge_key(self, command: Any) -> Hashable:
        """For a command that makes earlier ones with the same key pointless, or None.

        Of a quick run of such commands from one connection, only the last is done.
        """
        return None

    def side(self, state: State, player: int) -> str | int | None:
        """A team's name, `player` for one who plays alone, or None without sides.

        Everybody may see it. By default it is the team picked before the match; else
        None in a game that hears `Joined`; else `player`.
        """
        return None

    def planned_side(
        self, options: Any, seats: tuple[int, ...], player: int
    ) -> str | None:
        """The team to show before the first match, where seat order decides it."""
        return None

    def score(self, state: State, player: int) -> float | None:
        """The player's score so far, for the standings. Higher is better.

        Everybody may see it, so leave out what is secret, and add that in `result`.
        """
        return None

    def clock_decides(self, state: State) -> bool:
        """Whether a clock deals with absent players, so that nobody may claim.

        By default, whether any deadline is running.
        """
        return False

    def channels(self, state: State, player: int) -> Iterable[str]:
        """The chat channels that `player` may write to, besides the room's own."""
        return ()

    def audience(self, state: State, player: int, message: Any) -> Iterable[int] | None:
        """Who gets a signal or a `Chat` line. Raise `Refusal` to stop it.

        None means everybody, except on a channel: there it means player 3 for the
        channel "player:3", and the sender's side for any other.
        """
        return None

    def undoable(self, before: State, after: State) -> bool:
        """Whether this move may be taken back: it showed nobody anything hidden."""
        return False

    def restore(self, earlier: State, current: State, context: Context) -> State:
        """The state after an undo. A game with a clock sets it again here."""
        return earlier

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

    def rates(self, options: Any) -> bool:
        """Whether a match with these options is a fair test of skill.

        Any option could be a handicap, so by default only the usual ones are.
        """
        return bool(options == self.Options())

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

    def encode_view(self, view: Any, player: int) -> Sequence[float] | None:
        """For environments: a player's view as numbers, always equally many.

        By default they are laid out by the types in `View`.
        """
        return None

    def upcast(
        self, version: int, kind: str, fields: dict[str, Any]
    ) -> tuple[str, dict[str, Any]]:
        """Turn what `version` stored into what the next version would have.

        `kind` is "options", "state", or the name of an event or command.
        """
        return kind, fields


def rewound(event: Any) -> Any:
    """The event for one more call of `evolve`: its `random` starts from the top."""
    if type(event) is Move and event.chance is not None:
        return Move(event.player, event.command, chance=event.chance)
    return event


def with_chance(move: Move, random: Random) -> Move:
    """For a new move on which `evolve` raised `NoChance`."""
    return Move(move.player, move.command, chance=Chance.draw(random))
