"""Who leads which room. PostgreSQL alone decides, by its own clock."""

from collections.abc import Sequence

from attrs import frozen

from gameserv.store.postgres.connection import Database
from gameserv.store.postgres.schema import node_format

_HELD = (
    "SELECT number, epoch, shift, due, ended FROM rooms JOIN leases USING (epoch) "
    "WHERE id = %s AND game = ANY (%s) AND status <> 'closed'"
)


@frozen
class Lease:
    number: int
    """The room's, which tells it from an earlier room of the same id."""
    epoch: int
    shift: float
    """Room time less the leader's time."""
    due: float | None


@frozen
class Member:
    """A node that takes its share of rooms."""

    epoch: int
    name: str
    games: list[str]


class Leases:
    """Calls block. `now` is the asking node's own time."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def cluster_id(self) -> str:
        return str(self._db.value("SELECT id FROM cluster"))

    def begin(
        self, seconds: float, alone: bool, now: float, former: int | None = None
    ) -> int | None:
        """A new lease's epoch; None if this node, or a live one, has no relay."""
        query = "SELECT begin_lease(%s, %s, %s, %s, %s)"
        values = seconds, alone, now, former, node_format()
        epoch: int | None = self._db.value(query, *values)
        return epoch

    def renew(self, epoch: int, seconds: float, now: float) -> set[int]:
        """The leases that have not ended; or none, if this one has run out."""
        found = self._db.rows("SELECT renew_lease(%s, %s, %s)", epoch, seconds, now)
        return {each for (each,) in found}

    def end(self, epoch: int, now: float) -> None:
        self._db.rows(
            "UPDATE leases SET ended = true, clock = greatest(clock, %s) "
            "WHERE epoch = %s AND NOT ended",
            *(now, epoch),
        )

    def live(self) -> list[tuple[int, bool]]:
        """Each lease that has time left, and whether its node has no relay."""
        return self._db.rows(
            "SELECT epoch, alone FROM leases "
            "WHERE NOT ended AND expires > clock_timestamp()"
        )

    def enrol(self, epoch: int, name: str | None, games: list[str]) -> None:
        """With no name, the node leaves the ring."""
        query = "UPDATE leases SET name = %s, games = %s WHERE epoch = %s"
        self._db.rows(query, name, games, epoch)

    def members(self) -> list[Member]:
        query = (
            "SELECT epoch, name, games FROM leases WHERE NOT ended AND name IS NOT NULL"
        )
        return [Member(*row) for row in self._db.rows(query)]

    def owned(self, epoch: int, after: int, most: int) -> list[tuple[int, str, str]]:
        """The number, id and game of a lease's rooms, from past number `after`."""
        return self._db.rows(
            "SELECT number, id, game FROM rooms WHERE epoch = %s AND number > %s "
            "ORDER BY number LIMIT %s",
            *(epoch, after, most),
        )

    def give(self, rooms: list[str], epoch: int, now: float, taker: int) -> None:
        self._db.rows("SELECT give_rooms(%s, %s, %s, %s)", epoch, now, taker, rooms)

    def find(
        self, room: str, games: Sequence[str], epoch: int | None, now: float
    ) -> Lease | None:
        """Who leads a room of one of these games. If nobody does, `epoch` takes it."""
        while found := self._db.rows(_HELD, room, list(games)):
            *lease, ended = found[0]
            if not ended:
                return Lease(*lease)
            if epoch is None:
                break
            self.take([room], epoch, now)
        return None

    def adopt(
        self, games: Sequence[str], epoch: int, now: float, most: int
    ) -> list[tuple[str, float]]:
        """`take` some of the rooms that have a deadline and no leader."""
        # The order keeps the planner to the index, however few leases have rooms.
        orphans = self._db.rows(
            "SELECT id FROM leases, LATERAL (SELECT id FROM rooms "
            "WHERE rooms.epoch = leases.epoch AND due IS NOT NULL AND damage IS NULL "
            "AND game = ANY (%s) ORDER BY due LIMIT %s) AS orphan WHERE ended LIMIT %s",
            *(list(games), most, most),
        )
        return orphans and self.take([id for (id,) in orphans], epoch, now)

    def take(self, rooms: list[str], epoch: int, now: float) -> list[tuple[str, float]]:
        """Take those that have no leader; and give their deadlines, in our time."""
        return self._db.rows(
            "SELECT id, due - shift FROM take_rooms(%s, %s, %s) WHERE due IS NOT NULL",
            *(epoch, now, rooms),
        )
