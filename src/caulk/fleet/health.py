"""How a cluster is probed, and what is known of its health."""

from dataclasses import dataclass
from datetime import datetime

from caulk.kube.errors import UsageError
from caulk.runtime.library import check_seconds


@dataclass(frozen=True, kw_only=True, slots=True)
class Probes:
    """Times are in seconds. The defaults are Cluster API's."""

    interval: float = 10
    timeout: float = 5
    failures: int = 5
    """The cluster is disconnected after this many failed probes in a row."""
    retry: float = 30
    """The longest pause between attempts to connect. The first is a thirtieth of it."""
    grace: float = 50
    """A cluster counts as healthy for this long after its last good probe."""

    def __post_init__(self) -> None:
        for name in ("interval", "timeout", "retry", "grace"):
            check_seconds(f"{name}=", getattr(self, name))
        if not isinstance(self.failures, int) or self.failures < 1:
            raise UsageError(f"failures= is a whole number, one or more, not {self.failures!r}")


@dataclass(frozen=True, kw_only=True, slots=True)
class Health:
    """The first three fields are the arguments of `Context.condition`, after its type."""

    healthy: bool | None
    """Whether a probe has succeeded within `Probes.grace`. It is `None` until that is known."""
    reason: str
    message: str
    """Why it is not connected or not healthy. Empty if it is both."""
    connected: bool = False
    failures: int = 0
    """Probes and attempts to connect that have failed in a row."""
    last_probe: datetime | None = None
    last_success: datetime | None = None
