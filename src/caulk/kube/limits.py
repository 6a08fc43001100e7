"""How long a client waits and how much it accepts."""

from dataclasses import dataclass

MIB = 1024 * 1024


@dataclass(frozen=True, kw_only=True, slots=True)
class Limits:
    """Bounds on one client. Times are in seconds and sizes in bytes."""

    connect_timeout: float = 10
    """To open a connection, TLS included."""
    request_timeout: float = 65
    """For one attempt at a request. The server's own limit is 60 s."""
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
    """Objects in one page of a list. The largest page sets the process's size for good."""
    max_reply: int = 256 * MIB
    """One reply: above a page of the largest objects that etcd stores."""
    max_event: int = 32 * MIB
    """One watch event. Escaping can make JSON six times the size of etcd's 1.5 MiB."""
