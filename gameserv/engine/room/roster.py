"""A room's players, in seat order."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from itertools import islice
from operator import attrgetter

from attrs import field, frozen

from gameserv.engine.contract.values import Map, evolve


class Hold(Enum):
    """What keeps a seat for its player."""

    TOKEN = "token"
    NAME = "name"
    CONNECTION = "connection"
    BOT = "bot"


@frozen
class Player:
    id: int
    name: str
    hold: Hold
    token_hash: str = ""
    may_host: bool = True
    first_match: int = 1
    """The player takes no part in an earlier match, even if they see it end."""
    traits: Map[str, str] = Map()
    """What the wire that seated the player must remember. Rules never see it."""
    bot: str | None = None
    """The level of the bot that plays this seat, as its own or as a stand-in."""
    key_hash: str = ""
    """Of the key that the join carried, so that a repeated join finds this seat."""
    team: str | None = None
    role: str | None = None
    muted: bool = False
    person: str | None = None
    """The id of the person whose seat this is; "" once that person is erased."""
    devices: Map[str, str] = Map()
    """A person has a token on each device. These are their hashes, by device."""
    stood_in: tuple[int, int] | None = None
    """From which `seq` to which a bot last played this seat."""
    shows_person: bool = False
    """Whether the seat has had the name of the person's profile all along."""
    outside_bot: bool = False
    """Whether its person is a program. It has a connection and a clock like anybody."""
    moves_at_random: bool = False
    """Whether its bot failed at its last move, so that a random one was made."""

    @property
    def is_human(self) -> bool:
        return not self.outside_bot and self.hold is not Hold.BOT


@frozen
class Leaver:
    """What a room remembers of a player who has gone."""

    player: int
    name: str
    removed: bool = False
    by: int | None = None
    """The host who removed the player; None for the operator."""
    played: bool = False
    """Whether the match was running with the player in it."""
    score: float | None = None
    team: str | None = None
    person: str | None = None
    outside_bot: bool = False


SMALL_ROOM = 100
"""Work that looks at every player is cut short, or left out, in a larger room."""

_END = -1
_id_of = attrgetter("id")


@frozen
class Roster:
    """A linked list, so that joining and leaving cost the same in any crowd."""

    _players: Map[int, Player] = Map()
    _next: Map[int, int] = Map({_END: _END})
    _previous: Map[int, int] = Map({_END: _END})
    bots: frozenset[int] = frozenset()
    """The seats that bots play."""
    by_key: Map[str, int] = Map()
    """The seats by their `key_hash`."""
    # Every move asks for these several times, so they cost no call.
    count: int = field(init=False, eq=False, repr=False)
    get: Callable[[int | None], Player | None] = field(init=False, eq=False, repr=False)
    _first: tuple[Player, ...] = field(default=(), init=False, eq=False, repr=False)

    @count.default
    def _count(self) -> int:
        return len(self._players)

    @get.default
    def _get(self) -> object:
        return self._players.get

    @classmethod
    def of(cls, players: Iterable[Player]) -> "Roster":
        by_id = {player.id: player for player in players}
        links = list(zip([_END, *by_id], [*by_id, _END], strict=True))
        bots = frozenset(id for id, each in by_id.items() if each.bot is not None)
        keys = Map((each.key_hash, id) for id, each in by_id.items() if each.key_hash)
        return cls(Map(by_id), Map(links), Map((b, a) for a, b in links), bots, keys)

    def add(self, player: Player) -> "Roster":
        last, key = self._previous[_END], player.key_hash
        return Roster(
            self._players.set(player.id, player),
            self._next.set(last, player.id).set(player.id, _END),
            self._previous.set(player.id, last).set(_END, player.id),
            self._bots_with(player),
            self.by_key.set(key, player.id) if key else self.by_key,
        )

    def remove(self, player: int) -> "Roster":
        before, after = self._previous[player], self._next[player]
        key = self._players[player].key_hash
        return Roster(
            self._players.without(player),
            self._next.without(player).set(before, after),
            self._previous.without(player).set(after, before),
            self.bots - {player},
            self.by_key.without(key) if key else self.by_key,
        )

    def replace(self, player: Player) -> "Roster":
        players = self._players.set(player.id, player)
        return evolve(self, players=players, bots=self._bots_with(player))

    def seats(self) -> tuple[int, ...]:
        if self.count > SMALL_ROOM:
            return tuple(player.id for player in self)
        return tuple(map(_id_of, self.first()))

    def first(self) -> tuple[Player, ...]:
        """Everybody in a small room, and as many of a crowd."""
        if not self._first:
            object.__setattr__(self, "_first", tuple(islice(self, SMALL_ROOM)))
        return self._first

    def has_people(self) -> bool:
        return len(self) > sum(self[each].hold is Hold.BOT for each in self.bots)

    def has_humans(self) -> bool:
        return any(each.is_human for each in self.first())

    def has_outside_bots(self) -> bool:
        return any(each.outside_bot for each in self.first())

    def _bots_with(self, player: Player) -> frozenset[int]:
        others = self.bots - {player.id}
        return others if player.bot is None else others | {player.id}

    def __getitem__(self, player: int) -> Player:
        return self._players[player]

    def __contains__(self, player: object) -> bool:
        return player in self._players

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Player]:
        find, after = self._players.get, self._next.get
        player = after(_END)
        while player != _END:
            yield find(player)
            player = after(player)
