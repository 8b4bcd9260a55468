"""The bans and the announcement that are in force, kept current from the store."""

import math
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network

from twisted.logger import Logger

from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.net.addresses import counted_as
from gameserv.rooms.registry import Rooms
from gameserv.store import moderation, people
from gameserv.store.base import Store
from gameserv.store.moderation import ADDRESS, PERSON, Ban

_POLL_SECONDS, _SWEEP_SECONDS = 1, 3600

_log = Logger()


def read_target(store: Store, text: str) -> tuple[str, str]:
    """The kind and stored form of an address, a network or a person's id."""
    text = text.strip()
    try:
        network = ip_network(counted_as(text) or "", strict=False)
    except ValueError:
        if people.find(store, text) is None:
            problem = "must be an address, a network or a person's id"
            raise ValidationError("target", problem) from None
        return PERSON, text
    return ADDRESS, str(network).removesuffix("/32" if network.version == 4 else "")


class Moderation:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._now = rooms.clock.seconds
        self._version = 0, 0
        self._people: dict[str, float] = {}
        self._networks: list[tuple[IPv4Network | IPv6Network, float]] = []
        self._announcement = "", -math.inf
        self.on_bans: list[Callable[[], None]] = []
        self.on_announcement: list[Callable[[], None]] = []
        self._take(*rooms.read_at_start(_read))
        rooms.tasks.with_store_every(_POLL_SECONDS, self.refresh)
        rooms.tasks.with_store_every(
            _SWEEP_SECONDS, lambda: rooms.with_store(moderation.delete_old)
        )

    def announcement(self) -> tuple[str, float]:
        """Its text, which may be empty, and the seconds that it has left."""
        text, until = self._announcement
        left = until - self._now()
        return (text, round(left, 3)) if text and left > 0 else ("", 0)

    def check_address(self, address: str | None) -> None:
        if self._networks and address is not None:
            own = ip_network(address)
            for network, until in self._networks:
                if network.version == own.version and network.overlaps(own):
                    self._refuse_until(until)

    def check_person(self, person: str | None) -> None:
        if person is not None and person in self._people:
            self._refuse_until(self._people[person])

    async def refresh(self) -> None:
        rooms = self._rooms
        if await rooms.read(moderation.version) == self._version:
            return
        self._take(*await rooms.read(_read))
        for id, room_id, player in await rooms.read(moderation.without_address):
            room = rooms.cache.peek(room_id)
            if address := room and room.presence.addresses.get(player):
                statement = moderation.set_address(id, address)
                await rooms.with_store(lambda store, it=statement: store.execute(it))  # type: ignore[misc]

    def _take(
        self,
        version: tuple[int, int],
        bans: list[Ban],
        announcement: tuple[str, float],
        wall_time: float,
    ) -> None:
        now, earlier = (
            self._now(),
            (self._people.keys(), [n for n, _ in self._networks]),
        )
        ends = {
            b: math.inf if b.until is None else now + b.until - wall_time for b in bans
        }
        self._version = version
        self._people = {b.target: end for b, end in ends.items() if b.kind == PERSON}
        self._networks = [
            (ip_network(b.target), end) for b, end in ends.items() if b.kind == ADDRESS
        ]
        shown, (text, left) = self.announcement()[0], announcement
        self._announcement = text, now + left
        if earlier != (self._people.keys(), [n for n, _ in self._networks]):
            _log.info("Bans in force: {count}", count=len(bans))
            for action in self.on_bans:
                action()
        if self.announcement()[0] != shown:
            for action in self.on_announcement:
                action()

    def _refuse_until(self, until: float) -> None:
        if (left := until - self._now()) > 0:
            hours = "" if left == math.inf else f" for {math.ceil(left / 3600)} h more"
            raise Refusal("banned", f"The server's operator has banned you{hours}.")


def _read(store: Store) -> tuple[tuple[int, int], list[Ban], tuple[str, float], float]:
    version, bans = moderation.version(store), moderation.bans(store)
    return version, bans, moderation.announcement(store), store.wall_clock()
