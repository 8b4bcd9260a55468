"""A room's players, in seat order."""

from collections.abc import Iterable, Iterator
from enum import Enum

from attrs import evolve, frozen

from gameserv.values import Map


class Hold(Enum):
    """What keeps a seat for its player."""

    TOKEN = "token"
    NAME = "name"
    CONNECTION = "connection"


@frozen
class Player:
    id: int
    name: str
    hold: Hold
    token_hash: str = ""
    may_host: bool = True
    first_match: int = 1
    """He takes no part in an earlier match, not even one whose end he sees."""
    traits: Map[str, str] = Map()
    """What the wire that seated him must remember about him. Rules never see it."""


_END = -1


@frozen
class Roster:
    """A ring of links, so that joining and leaving cost the same in any crowd."""

    _players: Map[int, Player] = Map()
    _next: Map[int, int] = Map({_END: _END})
    _previous: Map[int, int] = Map({_END: _END})

    @classmethod
    def of(cls, players: Iterable[Player]) -> "Roster":
        by_id = {player.id: player for player in players}
        links = list(zip([_END, *by_id], [*by_id, _END], strict=True))
        return cls(Map(by_id), Map(links), Map((b, a) for a, b in links))

    def add(self, player: Player) -> "Roster":
        last = self._previous[_END]
        return Roster(
            self._players.set(player.id, player),
            self._next.set(last, player.id).set(player.id, _END),
            self._previous.set(player.id, last).set(_END, player.id),
        )

    def remove(self, player: int) -> "Roster":
        before, after = self._previous[player], self._next[player]
        return Roster(
            self._players.without(player),
            self._next.without(player).set(before, after),
            self._previous.without(player).set(after, before),
        )

    def replace(self, player: Player) -> "Roster":
        return evolve(self, players=self._players.set(player.id, player))

    def seats(self) -> tuple[int, ...]:
        return tuple(player.id for player in self)

    def __getitem__(self, player: int) -> Player:
        return self._players[player]

    def __contains__(self, player: object) -> bool:
        return player in self._players

    def __len__(self) -> int:
        return len(self._players)

    def __iter__(self) -> Iterator[Player]:
        player = self._next[_END]
        while player != _END:
            yield self._players[player]
            player = self._next[player]
