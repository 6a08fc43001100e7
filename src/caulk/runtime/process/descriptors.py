"""The limit on file descriptors. Each watch needs one, in each namespace and remote cluster."""

import resource
from contextlib import suppress

from caulk.kube.errors import ConfigError

_WANTED = (1024 * 1024, 10_240)
"""The limits to try in turn. macOS refuses more than the second, whatever its hard limit says."""
RESERVE = 96
"""The descriptors set aside for requests, the event loop, the operator's servers and its files."""


def raise_limit() -> None:
    """Raises the soft limit on file descriptors, which is often 1,024, as far as is allowed."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _WANTED:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= limit:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return


def require(watches: int) -> None:
    """Raises `ConfigError` unless the limit allows for this many watches and the `RESERVE`."""
    needed = watches + RESERVE
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if limit != resource.RLIM_INFINITY and limit < needed:
        raise ConfigError(
            f"{watches} watches, one for each kind in each namespace, need {needed} file "
            f"descriptors in all, and the limit is {limit}. Raise the hard limit (ulimit -Hn), "
            "share the namespaces among several Deployments, or watch the whole cluster"
        )
