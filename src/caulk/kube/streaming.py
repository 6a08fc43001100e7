"""Whether to ask a server for streaming lists, or for pages.

Pages always work, and only cost the server more. So after a streaming list fails, lists come in
pages for a while, and then streaming is tried again: the server may have recovered or been
upgraded. Only a watch that has to list anyway makes that attempt.
"""

import logging
import time

from caulk.kube.backoff import Backoff

log = logging.getLogger("caulk.kube")

_BACKOFF = Backoff(first=60.0, longest=3600.0)


class StreamingLists:
    def __init__(self, where: str) -> None:
        self._where = where
        self._paused_until = 0.0
        self._failures = 0
        """How many streaming lists have failed since one succeeded."""

    @property
    def enabled(self) -> bool:
        return time.monotonic() >= self._paused_until

    def refused(self) -> None:
        """Notes that the server has streaming lists turned off, which needs no warning."""
        log.debug("The API server%s does not stream lists, so they come in pages", self._where)
        self._paused_until = time.monotonic() + _BACKOFF.longest

    def failed(self, what: object, why: object) -> None:
        # Watches that began together fail together, and that counts as one failure.
        if not self.enabled:
            return
        if not self._failures:
            log.warning(
                "A streaming list of %s%s failed, so lists come in pages for now: %s",
                *(what, self._where, str(why)),
            )
        self._failures += 1
        self._paused_until = time.monotonic() + _BACKOFF.delay(self._failures)

    def succeeded(self) -> None:
        if self._failures and self.enabled:
            log.info("The API server%s streams lists again", self._where)
            self._failures = 0
