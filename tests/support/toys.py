"""Small games, each for one corner of the contract."""

from typing import Annotated

from attrs import evolve, frozen

from gameserv import (
    Attended,
    Between,
    Deserted,
    Dropped,
    Game,
    Joined,
    Left,
    Map,
    Refusal,
    Rematch,
    Returned,
    Secret,
    Setup,
    Start,
    Timeout,
)


@frozen
class Add:
    amount: int = 1


@frozen
class Explode:
    """Fails in the named function of the rules."""

    place: str


@frozen
class Alarm:
    seconds: float
    then: str = "ring"


@frozen
class Noted:
    what: str
    player: int | None = None
    amount: int = 0
    due: float | None = None


@frozen
class Unlisted:
    pass


@frozen
class TallyOptions:
    goal: Annotated[int, Between(1)] = 1000
    seats: Annotated[int, Between(2, 1000)] = 4


@frozen
class Count:
    goal: int
    total: int = 0
    due: float | None = None
    then: str = ""
    broken: str = ""
    heard: tuple[str, ...] = ()
    last: int | None = None


class Tally(Game[Count]):
    """Anybody adds at any time. It hears all news, and fails when asked to."""

    setup = Setup(players=1000, min_players=1, start=Start.AT_ONCE)
    Options = TallyOptions
    commands = (Add, Explode, Alarm)
    events = (Noted,)
    hears = (Joined, Left, Dropped, Returned, Attended, Deserted)

    def setup_for(self, options):
        return evolve(self.setup, players=options.seats)

    def start(self, options, seats, random):
        return Count(options.goal)

    def legal(self, state, player):
        return [Add()]

    def decide(self, state, player, command, context):
        match command:
            case Add(amount) if amount < 0:
                raise Refusal("negative", "Only add.")
            case Add(amount):
                return [Noted("add", player, amount)]
            case Explode("decide"):
                raise RuntimeError("decide")
            case Explode("events"):
                return [Unlisted()]
            case Explode(place):
                return [Noted(f"break {place}")]
            case Alarm(seconds, then):
                return [Noted(f"alarm {then}", due=context.now + seconds)]
            case Timeout() if state.then == "raise":
                raise RuntimeError("timeout")
            case Timeout() if state.then == "ignore":
                return []
        return [Noted(type(command).__name__, player)]

    def evolve(self, state, event):
        match event.what.split():
            case ["add"]:
                return evolve(
                    state, total=state.total + event.amount, last=event.player
                )
            case ["break", "evolve"]:
                raise RuntimeError("evolve")
            case ["break", place]:
                return evolve(state, broken=place)
            case ["alarm", then]:
                return evolve(state, due=event.due, then=then)
        heard = (*state.heard[-20:], f"{event.what} {event.player}")
        due = None if event.what == "Timeout" else state.due
        return evolve(state, heard=heard, due=due)

    def deadline(self, state):
        return 1 / 0 if state.broken == "deadline" else state.due

    def view(self, state, player):
        return {"total": 1 / 0 if state.broken == "view" else state.total}

    def result(self, state):
        if state.broken == "result":
            raise RuntimeError("result")
        return [state.last] if state.total >= state.goal else None


@frozen
class Show:
    fingers: int


@frozen
class Hands:
    seats: tuple[int, ...]
    shown: Annotated[Map[int, int], Secret.OWN] = Map()
    earlier: int = 0


class Fingers(Game[Hands]):
    """All show at once, in secret; the host starts. The most fingers win."""

    setup = Setup(
        players=4,
        min_players=2,
        start=Start.BY_HOST,
        rematch=Rematch.BY_HOST,
        turn_seconds=10,
    )
    Options = TallyOptions
    commands = (Show,)

    def setup_for(self, options):
        return evolve(self.setup, players=options.seats)

    def start(self, options, seats, random):
        return Hands(seats)

    def carry(self, finished, fresh):
        return evolve(fresh, earlier=finished.earlier + 1)

    def legal(self, state, player):
        return [] if player in state.shown else [Show(n) for n in range(6)]

    def evolve(self, state, move):
        return evolve(state, shown=state.shown.set(move.player, move.command.fingers))

    def view(self, state, player):
        return {"seats": state.seats, "yours": state.shown.get(player)}

    def result(self, state):
        if len(state.shown) < len(state.seats):
            return None
        most = max(state.shown.values())
        return [player for player in state.seats if state.shown[player] == most]
