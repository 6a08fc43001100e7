"""Waits longer each time that Helm fails on the same inputs. New inputs are tried at once.

The delays are the controller's, but its queue cannot enforce them, because what Helm wrote as it
failed wakes the object.
"""

import time
from typing import cast

from caulk.helm.errors import Reason, ReleaseError
from caulk.helm.release.scope import ReleaseScope
from caulk.helm.release.state import FailedAttempt

_EARLY = 0.01
"""A timer may fire this much before its time."""


def record_failure(scope: ReleaseScope, fingerprint: str, error: ReleaseError) -> ReleaseError:
    """Remembers a failure, and returns the error to raise, with the delay before the next try."""
    last = scope.state.failure
    times = last.times + 1 if last and last.fingerprint == fingerprint else 1
    delay = scope.controller.backoff.delay(times)
    scope.state.failure = FailedAttempt(fingerprint, times, time.monotonic() + delay, error)
    return _retried_after(error, delay)


def raise_if_too_soon(scope: ReleaseScope, fingerprint: str) -> None:
    """Raises the last failure again until its time is up."""
    last = scope.state.failure
    if last and last.fingerprint == fingerprint and last.until - time.monotonic() > _EARLY:
        raise _retried_after(last.error, last.until - time.monotonic())


def _retried_after(error: ReleaseError, delay: float) -> ReleaseError:
    reason = cast(Reason, error.reason)
    return ReleaseError(str(error), reason=reason, detail=error.detail, after=delay)
