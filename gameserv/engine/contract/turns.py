"""Whose turn it is, and in which phase, as a pure value for a game's state."""

from collections.abc import Hashable, Iterable
from typing import Self

from attrs import evolve, frozen


@frozen
class Turns:
    """Players move in order. Others may be asked something in the middle of a turn.

    Match on `step(player)` in `legal`, and return `key` from `Game.turn`.
    """

    order: tuple[int, ...]
    phase: str
    mover: int
    round: int = 0
    """How often the turn has gone round the table."""
    snake: int = 0
    """In the first so many rounds, every second one goes backwards."""
    asked: tuple[int, ...] = ()
    question: str = ""
    own_clock: bool = False

    @classmethod
    def of(cls, players: Iterable[int], phase: str = "move", snake: int = 0) -> Self:
        order = tuple(players)
        return cls(order, phase, order[0], snake=snake)

    @property
    def others(self) -> tuple[int, ...]:
        """All but the mover, from the mover's left."""
        place = self.order.index(self.mover)
        return self.order[place + 1 :] + self.order[:place]

    @property
    def awaited(self) -> tuple[int, ...]:
        return self.asked or (self.mover,)

    @property
    def key(self) -> Hashable:
        """It changes with the mover and the phase, and not with a mere question."""
        return self.round, self.mover, self.phase, self.own_clock and self.question

    def step(self, player: int) -> str | None:
        """The question that the player must answer, the phase, or None: they wait."""
        return (self.question or self.phase) if player in self.awaited else None

    def to(self, phase: str) -> Self:
        return evolve(self, phase=phase)

    def next(self, phase: str | None = None) -> Self:
        """The next player's turn, by default in the same phase."""
        order, round = self._order_in(self.round), self.round
        place = order.index(self.mover) + 1
        if place == len(order):
            order, place, round = self._order_in(round + 1), 0, round + 1
        following = evolve(self.dismiss(), mover=order[place], round=round)
        return following.to(phase or self.phase)

    def ask(
        self, players: Iterable[int], question: str, own_clock: bool = False
    ) -> Self:
        """These players answer at the same time, and then the mover goes on.

        They use the mover's time, unless the question has its `own_clock`.
        """
        if asked := tuple(players):
            return evolve(self, asked=asked, question=question, own_clock=own_clock)
        return evolve(self, asked=(), question="", own_clock=False)

    def answered(self, player: int) -> Self:
        rest = (each for each in self.asked if each != player)
        return self.ask(rest, self.question, self.own_clock)

    def dismiss(self) -> Self:
        """Wait for no more answers."""
        return self.ask((), "")

    def without(self, player: int, phase: str | None = None) -> Self:
        """The player is out. If it was their turn, the next begins in `phase`."""
        turns = self.answered(player)
        rest = tuple(each for each in self.order if each != player)
        if not rest:
            raise ValueError("the last player cannot be out")
        while turns.mover == player:
            turns = turns.next(phase)
        return evolve(turns, order=rest)

    def _order_in(self, round: int) -> tuple[int, ...]:
        return self.order[::-1] if round < self.snake and round % 2 else self.order
