"""The address at which phones on the same network reach this machine."""

import os
import re
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

# Containers, virtual machines and tunnels: networks that no guest's phone is on.
_VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "v", "wg", "zt")
_CONTAINER_MARKERS = ("/.dockerenv", "/run/.containerenv")
# What Docker and Podman call a container's link to its private network.
_CONTAINER_ADAPTERS = ("eth", "tap")

ALL_INTERFACES = ("0.0.0.0", "::")


def in_container() -> bool:
    return any(map(os.path.exists, _CONTAINER_MARKERS))


def lan_address() -> str | None:
    private = _CONTAINER_ADAPTERS if in_container() else ()
    found = [
        (adapter.name.startswith(_VIRTUAL), not each.ip.startswith("192.168."), each.ip)
        for adapter in ifaddr.get_adapters()
        if not adapter.name.startswith(private)
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith(("127.", "169.254."))
    ]
    return min(found)[-1] if found else None


def is_local(url: str) -> bool:
    """Whether this address works only on the machine that opens it."""
    try:
        host = urlsplit(url).hostname or ""
        if host == "localhost" or host.endswith(".localhost"):
            return True
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return False


def for_others(url: str, listening_on: str | None) -> str:
    """`url` with the machine's network address, if it is local and need not be."""
    if listening_on not in ALL_INTERFACES or not is_local(url):
        return url
    lan = lan_address()
    return re.sub(r"(?<=//)(\[.*?\]|[^:/]*)", lan, url, count=1) if lan else url
