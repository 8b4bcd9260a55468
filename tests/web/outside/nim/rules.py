"""This module and its table use only what version 0.1 offered. Keep them so."""

from typing import Annotated

from attrs import evolve, frozen

from gameserv import Between, Game


@frozen
class Take:
    count: int


@frozen
class NimOptions:
    sticks: Annotated[int, Between(2, 30)] = 7


@frozen
class Pile:
    sticks: int
    seats: tuple[int, ...]
    taken: tuple[int, ...] = ()


class Nim(Game[Pile]):
    """Take the last stick."""

    title = "Nim"
    Options = NimOptions
    commands = (Take,)

    def start(self, options, seats, random):
        return Pile(options.sticks, tuple(seats))

    def legal(self, state, player):
        if player != state.seats[len(state.taken) % 2]:
            return []
        return [Take(count) for count in (1, 2, 3) if count <= state.sticks]

    def evolve(self, state, move):
        count = move.command.count
        return evolve(state, sticks=state.sticks - count, taken=(*state.taken, count))

    def view(self, state, player):
        return {"sticks": state.sticks, "seats": state.seats, "taken": state.taken}

    def result(self, state):
        return None if state.sticks else [state.seats[1 - len(state.taken) % 2]]
