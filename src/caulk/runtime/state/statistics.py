"""Counts of everything that outlives a pass.

They return to their earlier values when the cluster returns to its earlier state.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from caulk.cache.cache import KindStatistics


@dataclass(frozen=True, slots=True)
class ControllerStatistics:
    objects: int
    """The objects for which the controller keeps any state."""
    queued: int
    running: int
    timers: int
    """The retries and polls that are scheduled."""
    children: int
    """The children whose last apply the controller remembers."""
    daemons: int = 0
    """The daemons that are running, waiting to be restarted, or still ending."""
    secrets: int = 0
    """The Secrets whose decoded values and credentials the controller's passes are sharing."""
    schemas: int = field(default=0, compare=False)
    """The kinds of child whose rules for merging are known. They stay, so equality ignores this."""


@dataclass(frozen=True, slots=True)
class Statistics:
    tasks: int = 0
    """The tasks on the whole event loop, whoever started them."""
    watches: int = 0
    subscriptions: int = 0
    """The objects and listings that passes have read, and whose changes wake their objects."""
    clusters: int = 0
    """The remote clusters. The other counts include what is held for them."""
    connected: int = 0
    """The remote clusters that are connected."""
    events: int = 0
    """Objects whose Events are remembered, so as to count repeats."""
    connections: int = field(default=0, compare=False)
    """The connections to API servers. Idle ones stay open for a while, so equality ignores this."""
    pools: Mapping[str, int] = field(default_factory=dict)
    """The number of connections in each pool."""
    cached: Mapping[str, KindStatistics] = field(default_factory=dict)
    """The cached objects and their bytes, by kind."""
    controllers: Mapping[str, ControllerStatistics] = field(default_factory=dict)
    threads: int = 0
    """Unfinished calls that passes, daemons, pools and the leader's services run in threads."""
    lifespans: int = 0
    """The lifespan functions that have reached their yield, and have not ended."""
    passes: int = field(default=0, compare=False)
    """The records of passes that the debug server keeps. They stay, so equality ignores this."""
