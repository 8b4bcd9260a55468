"""What can be done to a sandbox, as values that can be printed and done again."""

from typing import Any, Protocol

from attrs import frozen

from gameserv.engine.encoding.wording import in_words


class Step(Protocol):
    def apply(self, sandbox: Any) -> object:
        """Do the same to another `Sandbox`."""


@frozen
class Join:
    player: int
    name: str = ""

    def apply(self, sandbox: Any) -> object:
        return sandbox.join(self.name)

    def __str__(self) -> str:
        return f"player {self.player} joins"


@frozen
class Leave:
    player: int
    by: int | None = None
    removed: bool = False
    """Whether the operator removed the player."""

    def apply(self, sandbox: Any) -> object:
        if self.removed:
            return sandbox.remove(self.player)
        return sandbox.leave(self.player, self.by)

    def __str__(self) -> str:
        if self.removed:
            return f"the operator removes player {self.player}"
        if self.by not in (None, self.player):
            return f"player {self.by} removes player {self.player}"
        return f"player {self.player} leaves"


@frozen
class Do:
    player: int | None
    command: Any

    def apply(self, sandbox: Any) -> object:
        return sandbox.do(self.player, self.command)

    def __str__(self) -> str:
        return f"player {self.player}: {in_words(self.command)}"


@frozen
class Tell:
    player: int | None
    news: Any

    def apply(self, sandbox: Any) -> object:
        return sandbox.tell(self.player, self.news)

    def __str__(self) -> str:
        who = "the room is" if self.player is None else f"player {self.player} has"
        return f"{who} {in_words(self.news)}"


@frozen
class TimeOut:
    def apply(self, sandbox: Any) -> object:
        return sandbox.time_out()

    def __str__(self) -> str:
        return "the clock runs out"


@frozen
class Away:
    player: int

    def apply(self, sandbox: Any) -> object:
        return sandbox.away(self.player)

    def __str__(self) -> str:
        return f"player {self.player} is away"


@frozen
class Back:
    player: int

    def apply(self, sandbox: Any) -> object:
        return sandbox.back(self.player)

    def __str__(self) -> str:
        return f"player {self.player} is back"


@frozen
class StandIn:
    player: int

    def apply(self, sandbox: Any) -> object:
        return sandbox.stand_in(self.player)

    def __str__(self) -> str:
        return f"a bot stands in for player {self.player}"


@frozen
class Force:
    results: tuple[Any, ...]

    def apply(self, sandbox: Any) -> object:
        return sandbox.force(*self.results)

    def __str__(self) -> str:
        return f"chance will give {', '.join(map(repr, self.results))}"


@frozen
class SetState:
    state: Any

    def apply(self, sandbox: Any) -> None:
        sandbox.state = self.state

    def __str__(self) -> str:
        return "the state is set"


@frozen
class Background:
    def apply(self, sandbox: Any) -> object:
        return sandbox.run_background()

    def __str__(self) -> str:
        return "the background work finishes"
