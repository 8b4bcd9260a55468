"""Making and ending bans, and those in force as this node knows them."""

import math
from collections.abc import Callable, Collection
from ipaddress import IPv4Network, IPv6Network, ip_network

from gameserv.community.moderation.messages import Banned, NewBan
from gameserv.community.moderation.tables import addresses, bans, reports
from gameserv.community.moderation.tables.bans import ADDRESS, PERSON, Ban
from gameserv.community.people.tables import people
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.net.addresses import counted_as
from gameserv.store.base import Store


def ban(store: Store, asked: NewBan, proxies: Collection[str] = ()) -> Banned:
    kind, target = _read_target(asked.target)
    address = None
    if kind == ADDRESS:
        for proxy in proxies:
            if ip_network(target).overlaps(ip_network(proxy)):
                raise ValidationError(
                    "target",
                    f"would ban everybody behind the proxy {proxy}; add that to "
                    "web.trusted_proxies, so that players have addresses of their own",
                )
    elif name_of(store, target) is None:
        problem = "must be an address, a network or a person's id"
        raise ValidationError("target", problem)
    elif asked.stop_newcomers:
        last = addresses.last_of(store, target)
        address = None if last in proxies else last
    bans.add(store, kind, target, asked.reason, asked.hours, address)
    return Banned(target, kind, address)


def unban(store: Store, text: str) -> str:
    """Returns the target as it was stored."""
    _, target = _read_target(text)
    if not bans.remove(store, target):
        raise Refusal("not_found", f"{target} is not banned.")
    return target


def name_of(store: Store, person: str) -> str | None:
    found = people.find(store, person)
    return found.name if found else reports.name_of(store, person)


def _read_target(text: str) -> tuple[str, str]:
    """The kind and stored form of an address, a network or a person's id."""
    text = text.strip()
    try:
        network = ip_network(counted_as(text) or "", strict=False)
    except ValueError:
        return PERSON, text
    return ADDRESS, str(network).removesuffix("/32" if network.version == 4 else "")


class Bans:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._known: set[Ban] = set()
        self._people: dict[str, float] = {}
        self._networks: dict[IPv4Network | IPv6Network, float] = {}
        self._closed_to_newcomers: dict[str | None, float] = {}

    def replace(self, in_force: list[Ban], wall_time: float) -> bool:
        """Returns whether they differ from the last ones."""
        shift = self._now() - wall_time
        ends = {b: math.inf if b.until is None else b.until + shift for b in in_force}
        self._people = {b.target: end for b, end in ends.items() if b.kind == PERSON}
        self._networks = {
            ip_network(b.target): end for b, end in ends.items() if b.kind == ADDRESS
        }
        closed = self._closed_to_newcomers = {}
        for each, end in ends.items():
            if address := each.newcomers_from:
                until = min(end, each.created + shift + bans.NEWCOMERS_SECONDS)
                closed[address] = max(until, closed.get(address, until))
        earlier, self._known = self._known, set(in_force)
        return earlier != self._known

    def check(self, address: str | None, person: str | None) -> None:
        why = "The server's operator has banned you"
        if person is not None and person in self._people:
            self._refuse_until(self._people[person], why)
        if self._networks and address is not None:
            own = ip_network(address)
            for network, until in self._networks.items():
                if network.version == own.version and network.overlaps(own):
                    self._refuse_until(until, why)

    def check_newcomer(self, address: str | None) -> None:
        if address in self._closed_to_newcomers:
            why = "Somebody at your address was banned, so it admits no new players"
            self._refuse_until(self._closed_to_newcomers[address], why, newcomers=True)

    def _refuse_until(self, until: float, why: str, **details: object) -> None:
        if until == math.inf:
            raise Refusal("banned", f"{why}.", **details)
        if (left := round(until - self._now(), 3)) > 0:
            why += f" for {math.ceil(left / 3600)} h more."
            raise Refusal("banned", why, seconds_left=math.ceil(left), **details)
