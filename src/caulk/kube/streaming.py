"""Whether to ask a server for streaming lists, or for pages.

Pages always work, and only cost the server more. So after a streaming list fails, lists come in
pages for a while, and then streaming is tried again: the server may have recovered or been
upgraded. Only a watch that has to list anyway makes that attempt.
"""

import logging
import time

log = logging.getLogger("caulk.kube")

FIRST_PAUSE = 60.0
LONGEST_PAUSE = 3600.0


class StreamingLists:
    def __init__(self, where: str) -> None:
        self._where = where
        self._paused_until = 0.0
        self._pause = 0.0
        """The length of the last pause, or zero if no list has failed since one succeeded."""

    @property
    def enabled(self) -> bool:
        return time.monotonic() >= self._paused_until

    def refused(self) -> None:
        """The server has them turned off, which is no fault."""
        log.debug("The API server%s does not stream lists, so they come in pages", self._where)
        self._paused_until = time.monotonic() + LONGEST_PAUSE

    def failed(self, what: object, why: object) -> None:
        if not self.enabled:  # watches that began together fail together
            return
        if not self._pause:
            log.warning(
                "A streaming list of %s%s failed, so lists come in pages for now: %s",
                *(what, self._where, str(why)),
            )
        self._pause = min(2 * self._pause or FIRST_PAUSE, LONGEST_PAUSE)
        self._paused_until = time.monotonic() + self._pause

    def succeeded(self) -> None:
        if self._pause and self.enabled:
            log.info("The API server%s streams lists again", self._where)
            self._pause = 0.0
