"""What can be done to a sandbox, kept so that it can be told and done again."""

from typing import Any

from attrs import frozen

from gameserv.engine.wording import in_words


@frozen
class Join:
    player: int

    def __str__(self) -> str:
        return f"player {self.player} joins"


@frozen
class Leave:
    player: int

    def __str__(self) -> str:
        return f"player {self.player} leaves"


@frozen
class Do:
    player: int | None
    command: Any

    def __str__(self) -> str:
        return f"player {self.player}: {in_words(self.command)}"


@frozen
class Tell:
    player: int | None
    news: Any

    def __str__(self) -> str:
        who = "the room is" if self.player is None else f"player {self.player} has"
        return f"{who} {in_words(self.news)}"


@frozen
class TimeOut:
    def __str__(self) -> str:
        return "the clock runs out"


Step = Join | Leave | Do | Tell | TimeOut
