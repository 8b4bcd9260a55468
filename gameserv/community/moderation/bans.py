"""The bans in force, as this node knows them."""

import math
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network

from gameserv.community.moderation.tables import ADDRESS, PERSON, Ban
from gameserv.community.people.tables import people
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.net.addresses import counted_as
from gameserv.store.base import Store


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


class Bans:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._people: dict[str, float] = {}
        self._networks: dict[IPv4Network | IPv6Network, float] = {}

    def replace(self, bans: list[Ban], wall_time: float) -> bool:
        """Returns whether others are banned than before."""
        earlier, shift = {*self._people, *self._networks}, self._now() - wall_time
        ends = {b: math.inf if b.until is None else b.until + shift for b in bans}
        self._people = {b.target: end for b, end in ends.items() if b.kind == PERSON}
        self._networks = {
            ip_network(b.target): end for b, end in ends.items() if b.kind == ADDRESS
        }
        return earlier != {*self._people, *self._networks}

    def check(self, address: str | None, person: str | None) -> None:
        if person is not None and person in self._people:
            self._refuse_until(self._people[person])
        if self._networks and address is not None:
            own = ip_network(address)
            for network, until in self._networks.items():
                if network.version == own.version and network.overlaps(own):
                    self._refuse_until(until)

    def _refuse_until(self, until: float) -> None:
        if (left := until - self._now()) > 0:
            hours = "" if left == math.inf else f" for {math.ceil(left / 3600)} h more"
            raise Refusal("banned", f"The server's operator has banned you{hours}.")
