"""Loopback addresses for pods, Services and load balancers, and what endpoints show for them."""

import ipaddress
import zlib

PODS = ipaddress.IPv4Network("127.128.0.0/9")
SERVICES = ipaddress.IPv4Network("127.97.0.0/16")
SERVICES_WITHOUT_NODES = ipaddress.IPv4Network("10.96.0.0/16")
"""This is no loopback range, but tests that were written for 0.1.0 may name its addresses."""


class Addresses:
    """Gives each UID an address of its own in one network."""

    def __init__(self, network: ipaddress.IPv4Network) -> None:
        self._network = network
        self._held: dict[str, str] = {}
        self._taken: set[str] = set()

    def take(self, uid: str, present: str | None = None) -> str:
        """`present` is the address that the object shows already, from before a restart."""
        if uid not in self._held:
            self._held[uid] = present or self._free(zlib.crc32(uid.encode()))
            self._taken.add(self._held[uid])
        return self._held[uid]

    def release(self, uid: str) -> None:
        self._taken.discard(self._held.pop(uid, ""))

    def _free(self, number: int) -> str:
        usable = self._network.num_addresses - 2
        while (address := str(self._network[1 + number % usable])) in self._taken:
            number += 1
        return address


def for_load_balancer(cluster_address: str) -> str:
    """A loopback address that is as unique as the Service's own, and outside the pods' network."""
    return f"127.96.{cluster_address.split('.', 2)[-1]}"


def for_endpoint(address: str) -> str:
    """What stands for a pod's address in an endpoint, where the server refuses a loopback one.

    It is a multicast address, to which the kernel refuses to open a connection. RFC 5771 reserves
    this block, whereas local networks use 239.0.0.0/8 for SSDP and the like.
    """
    first, _, rest = address.partition(".")
    return f"225.{rest}" if first == "127" else address
