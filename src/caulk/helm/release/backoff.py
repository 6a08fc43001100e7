"""Waiting longer each time that Helm fails on the same inputs, while new inputs go at once.

The controller's own back-off will not do: what Helm wrote as it failed wakes the object.
"""

import time

from caulk.helm.errors import ReleaseError
from caulk.helm.release.memory import Failure
from caulk.helm.release.site import Site
from caulk.runtime.engine import doubled

_EARLY = 0.01
"""A timer may fire this much before its time."""


def begin(site: Site, fingerprint: str, error: ReleaseError) -> ReleaseError:
    last = site.memory.failure
    times = last.times + 1 if last and last.fingerprint == fingerprint else 1
    delay = doubled(site.controller._backoff, times)
    site.memory.failure = Failure(fingerprint, times, time.monotonic() + delay, error)
    return error._again(delay)


def hold(site: Site, fingerprint: str) -> None:
    """Raises the last failure again until its time is up."""
    last = site.memory.failure
    if last and last.fingerprint == fingerprint and last.until - time.monotonic() > _EARLY:
        raise last.error._again(last.until - time.monotonic())
