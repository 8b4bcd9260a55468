"""Who a client is: the peer, or the address that a trusted proxy names."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network


def host_of(address: object) -> str | None:
    """None for a Unix socket, whose peers cannot be told apart."""
    return getattr(address, "host", None)


@lru_cache(maxsize=256)
def counted_as(host: str | None) -> str | None:
    """What limits count by. One IPv6 subscriber has a whole /64 to choose from."""
    ip = _ip(host or "")
    if isinstance(ip, IPv6Address):
        return str(IPv6Network((int(ip), 64), strict=False))
    # The same string, where it can be, since each connection keeps both.
    return host if ip is None or str(ip) == host else str(ip)


class Proxies:
    def __init__(self, named: Iterable[str]) -> None:
        """`named` are addresses and networks, or `unix` for a Unix socket's peers."""
        self._unix = "unix" in named
        self._networks = [ip_network(each, False) for each in named if each != "unix"]

    def trusts(self, host: str | None) -> bool:
        if host is None:
            return self._unix
        ip = _ip(host) if self._networks else None
        return ip is not None and any(ip in network for network in self._networks)

    def client(self, proxy: str | None, forwarded_for: Sequence[bytes]) -> str | None:
        """The last hop that is not a trusted proxy. Earlier hops may be forged."""
        client = proxy
        for hop in reversed(b",".join(forwarded_for).decode("latin-1").split(",")):
            ip = _ip(_without_port(hop.strip()[:64]))
            if ip is None:
                break
            client = str(ip)
            if not self.trusts(client):
                break
        return client


def _without_port(hop: str) -> str:
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop


@lru_cache(maxsize=256)
def _ip(text: str) -> IPv4Address | IPv6Address | None:
    try:
        ip = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    # A socket that listens on `::` reports IPv4 peers in this form.
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip
