"""How long a client waits and how much it accepts."""

from dataclasses import dataclass

MIB = 1024 * 1024


@dataclass(frozen=True, kw_only=True, slots=True)
class Limits:
    """Bounds on one client. Times are in seconds and sizes in bytes."""

    connect_timeout: float = 10
    """The time allowed to open a connection, including the TLS handshake."""
    request_timeout: float = 65
    """The time allowed for one attempt at a request. The server's own limit is 60 s."""
    retries: int = 10
    """Repeats of a request that the server asked to be sent later, or whose connection broke."""
    connections: int = 32
    """Connections for requests. Watches have one each besides, so they never starve a write."""
    rate: float | None = None
    """Requests a second, after a `burst`. By default the server's own fairness sets the pace."""
    burst: int = 30
    watch_timeout: float = 300
    """A watch is renewed after between one and two times this."""
    watch_grace: float = 15
    """How long past its end a silent watch is given before its connection counts as dead."""
    page_size: int = 100
    """Objects in one page of a list. The process never returns the memory of its largest page.

    After a hundred pages they grow with the list, to at most five times this.
    """
    max_reply: int = 256 * MIB
    """The largest reply, once unpacked. The default exceeds a page of etcd's largest objects."""
    max_event: int = 32 * MIB
    """The largest watch event. Escaping can make JSON six times etcd's limit of 1.5 MiB."""
