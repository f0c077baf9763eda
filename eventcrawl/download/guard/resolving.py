"""From a host to the addresses that may be connected to, and on to a connection."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.networks import AddressPolicy

T = TypeVar("T")

FALLBACK_SECONDS = 5
"""How long one address may take while the host has others."""


async def permitted_addresses(policy: AddressPolicy, host: str) -> list[str]:
    """Raise CrawlError if there is none. Spellings such as `0x7f.1` are the resolver's to read."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(
            host.strip("[]"), None, type=socket.SOCK_STREAM
        )
    except (OSError, ValueError):
        raise CrawlError(
            Cause.DNS, f"the host {host} does not resolve; check the address"
        ) from None
    addresses = dict.fromkeys(str(address[0]) for *_, address in found)
    if permitted := [address for address in addresses if policy.permits(address)]:
        return permitted
    raise CrawlError(
        Cause.FORBIDDEN_ADDRESS,
        f"{host} is not a public address; the server fetches a private one"
        " only if it is in EVENTCRAWL_ALLOW_NETWORKS",
    )


async def connect(policy: AddressPolicy, host: str, dial: Callable[[str], Awaitable[T]]) -> T:
    """Call `dial` with each permitted address of the host until one answers."""
    *others, last = await permitted_addresses(policy, host)
    for address in others:
        with suppress(Exception):
            return await asyncio.wait_for(dial(address), FALLBACK_SECONDS)
    return await dial(last)
