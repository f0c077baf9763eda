"""Which IP addresses the API may connect to."""

from __future__ import annotations

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Self

from eventcrawl.model.failures import Cause, CrawlError

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not public, though some releases of Python call them global. The last is a cloud's host agent.
_SPECIAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32"))
)


@dataclass(frozen=True)
class AddressPolicy:
    """Permits public addresses, and those in `allowed`."""

    allowed: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def parse(cls, setting: str | None) -> Self:
        """Read EVENTCRAWL_ALLOW_NETWORKS: addresses or ranges, with commas or spaces between."""
        networks = []
        for text in (setting or "").replace(",", " ").split():
            try:
                networks.append(ip_network(text, strict=False))
            except ValueError:
                raise CrawlError(
                    Cause.BAD_INPUT,
                    f"EVENTCRAWL_ALLOW_NETWORKS: {text!r} is not a range such as 10.0.0.0/8",
                ) from None
        return cls(tuple(networks))

    def permits(self, text: str) -> bool:
        """Judge an address as a resolver writes it. Anything else, such as a name, is refused."""
        try:
            address = ip_address(text.partition("%")[0])
        except ValueError:
            return False
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        return any(address in network for network in self.allowed) or _is_public(address)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        # These lead, through a gateway, to the IPv4 address inside them.
        if address in _NAT64:
            return _is_public(IPv4Address(address.packed[-4:]))
        if address.sixtofour or address.teredo or address not in _GLOBAL_UNICAST:
            return False
    special = any(address in network for network in _SPECIAL)
    return address.is_global and not address.is_multicast and not special
