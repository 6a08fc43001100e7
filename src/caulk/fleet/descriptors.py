"""Room for a fleet's sockets."""

import resource
from contextlib import suppress

_WANTED = (1024 * 1024, 10_240)
"""macOS refuses more than the second, whatever its hard limit says."""


def raise_limit() -> None:
    """The usual soft limit of 1,024 is reached at about 500 clusters."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _WANTED:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= limit:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return
