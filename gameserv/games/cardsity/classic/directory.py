"""What spans the lobbies: the names that are logged in, and the list of lobbies."""

from twisted.internet.defer import Deferred

from gameserv.engine.catalog import Rulebook
from gameserv import Refusal
from gameserv.classic import Listing
from gameserv.games.cardsity.classic.members import Members
from gameserv.games.cardsity.classic.packets import Identity, Packet
from gameserv.rooms.registry import Rooms
from gameserv.rooms.room import Room
from gameserv.store.keyvalue import KeyValueStore

_BATCH = 500
_LAST_NUMBER = 2**63 - 1
_RETRY_SECONDS = 5


def no_such_lobby() -> Refusal:
    return Refusal("no_such_room", "That lobby does not exist.")


class Directory:
    def __init__(self, rooms: Rooms, rules: Rulebook) -> None:
        self.rules = rules
        self._rooms = rooms
        self._members: dict[Room, Members] = {}

    async def log_in(self, name: str, color: str) -> Identity:
        def claim(key_values: KeyValueStore) -> int:
            id = key_values.count("player")
            if (
                int(key_values.claim(f"login/{name}", b"%d" % id, until_restart=True))
                != id
            ):
                raise Refusal("name_in_use", "Somebody is using that name.")
            return id

        return Identity(
            await self._rooms.with_key_values(self.rules, claim), name, color
        )

    def log_out(self, who: Identity) -> None:
        """The store takes jobs in order, so the name is free for any later login."""

        async def free() -> None:
            try:
                await self._rooms.with_key_values(
                    self.rules,
                    lambda key_values: key_values.remove(
                        f"login/{who.name}", b"%d" % who.id
                    ),
                )
            except Refusal:
                if not self._rooms.closed:
                    self._rooms.clock.callLater(_RETRY_SECONDS, self.log_out, who)

        Deferred.fromCoroutine(free())

    async def page(self, number: int, size: int) -> Packet:
        lobbies: list[tuple[int, Listing]] = []
        after = 0
        while batch := await self._rooms.directory.listed(
            self.rules.name, after, _BATCH
        ):
            lobbies += [row for row in batch if row[1].player_count]
            after = batch[-1][0]
        first = (max(number, 1) - 1) * size
        shown = lobbies if size == -1 else lobbies[first : first + size]
        return {"lobbies": [_row(*each) for each in shown], "totalRows": len(lobbies)}

    async def room(self, number: int) -> Room:
        if 0 < number <= _LAST_NUMBER:
            for found, one in await self._rooms.directory.listed(
                self.rules.name, number - 1, 1
            ):
                if found == number and one.player_count:
                    return await self._rooms.get(one.id)
        raise no_such_lobby()

    def members(self, room: Room, number: int) -> Members:
        return self._members.get(room) or Members(room, number, self._members)


def _row(number: int, listing: Listing) -> Packet:
    return {
        "id": number,
        "name": listing.options["name"],
        "hostName": listing.host or "",
        "playerCount": listing.player_count,
        "maxPlayers": listing.max_players,
        "password": listing.locked,
    }
