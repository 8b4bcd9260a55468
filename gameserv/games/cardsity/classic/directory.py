"""What spans the lobbies: the names that are logged in, and the list of lobbies."""

from twisted.internet.defer import Deferred

from gameserv import Refusal
from gameserv.classic import ClassicWire, GameRooms, KeyValueStore, Listing, Room
from gameserv.games.cardsity.classic.packets import Identity, Packet

_BATCH = 500
_LAST_NUMBER = 2**63 - 1
_RETRY_SECONDS = 5


def no_such_lobby() -> Refusal:
    return Refusal("no_such_room", "That lobby does not exist.")


async def log_in(rooms: GameRooms, name: str, color: str) -> Identity:
    def claim(key_values: KeyValueStore) -> int:
        id = key_values.count("player")
        holder = key_values.claim(f"login/{name}", b"%d" % id, until_restart=True)
        if int(holder) != id:
            raise Refusal("name_in_use", "Somebody is using that name.")
        return id

    return Identity(await rooms.with_key_values(claim), name, color)


def log_out(wire: ClassicWire, who: Identity) -> None:
    """The store takes jobs in order, so the name is free for any later login."""

    async def free() -> None:
        try:
            await wire.rooms.with_key_values(
                lambda key_values: key_values.remove(
                    f"login/{who.name}", b"%d" % who.id
                )
            )
        except Refusal:
            if not wire.rooms.stopping:
                wire.clock.callLater(_RETRY_SECONDS, log_out, wire, who)

    Deferred.fromCoroutine(free())


async def page(rooms: GameRooms, number: int, size: int) -> Packet:
    lobbies: list[tuple[int, Listing]] = []
    after = 0
    while batch := await rooms.listed(after, _BATCH):
        lobbies += [row for row in batch if row[1].player_count]
        after = batch[-1][0]
    first = (max(number, 1) - 1) * size
    shown = lobbies if size == -1 else lobbies[first : first + size]
    return {"lobbies": [_row(*each) for each in shown], "totalRows": len(lobbies)}


async def room_of(rooms: GameRooms, number: int) -> Room:
    if 0 < number <= _LAST_NUMBER:
        for found, listing in await rooms.listed(number - 1, 1):
            if found == number and listing.player_count:
                return await rooms.get(listing.id)
    raise no_such_lobby()


def _row(number: int, listing: Listing) -> Packet:
    return {
        "id": number,
        "name": listing.options["name"],
        "hostName": listing.host or "",
        "playerCount": listing.player_count,
        "maxPlayers": listing.max_players,
        "password": listing.locked,
    }
