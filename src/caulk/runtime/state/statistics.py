"""A count of everything that outlives a pass. When the cluster is as it was, so are these."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from caulk.cache.cache import KindStatistics


@dataclass(frozen=True, slots=True)
class ControllerStatistics:
    objects: int
    """That it remembers anything about."""
    queued: int
    running: int
    timers: int
    """Retries and polls to come."""
    children: int
    """Whose last apply it remembers."""


@dataclass(frozen=True, slots=True)
class Statistics:
    tasks: int = 0
    """On the whole event loop, whoever started them."""
    watches: int = 0
    subscriptions: int = 0
    """Things that passes have read, and are woken by."""
    clusters: int = 0
    """Remote ones. The other counts include what is held of them."""
    connected: int = 0
    """How many of those are connected."""
    events: int = 0
    """Objects whose Events are remembered, so as to count repeats."""
    connections: int = field(default=0, compare=False)
    """To API servers. Idle ones linger for a while, so equality leaves this out."""
    pools: Mapping[str, int] = field(default_factory=dict)
    """Connections, by pool."""
    cached: Mapping[str, KindStatistics] = field(default_factory=dict)
    """Objects and bytes, by kind."""
    controllers: Mapping[str, ControllerStatistics] = field(default_factory=dict)
    threads: int = 0
    """Unfinished calls that passes and the leader's services have handed to threads."""
