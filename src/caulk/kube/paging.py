"""How many objects to ask for in the next page of a list.

A server limits a page by count alone, and nothing tells the objects' size beforehand. So a page
that proves too large or too slow is asked for again with fewer objects, and pages grow back while
they come well within the limits.

Small pages keep the process small, but each costs a request, and the server's work for a page grows
with the length of the list. So a long list goes on in larger pages, whose memory is by then slight
beside that of the objects that have arrived.
"""

from caulk.kube.errors import Unreachable
from caulk.kube.http.failures import TooLarge
from caulk.kube.limits import Limits

WHOLE_LIST = 1_000_000
"""A page size that is larger than any list."""
_SHARE = 100
"""A page may hold one object for every so many that the list has brought."""
_MOST_GROWTH = 5
"""This makes the default page as large as client-go's."""


class PageSize:
    def __init__(self, wanted: int, limits: Limits) -> None:
        self.objects = self._wanted = wanted
        self._limits = limits
        self._listed = 0

    def shrink_after(self, error: Unreachable) -> bool:
        """Returns whether a smaller page might get past this error."""
        # The context is the low-level error from which the transport made this one.
        cause = error.__context__
        if self.objects == 1 or not isinstance(cause, TooLarge | TimeoutError):
            return False
        if isinstance(cause, TimeoutError):
            # Going straight to one object means that a silent server costs only one more timeout.
            self.objects = 1
        else:
            self.objects = max(1, min(self.objects // 4, self._limits.page_size))
        return True

    def grow_after(self, *, objects: int, size: int, seconds: float) -> None:
        """Enlarges the pages if the last one's bytes and duration were well within limits."""
        self._listed += objects
        if 4 * size < self._limits.max_reply and 4 * seconds < self._limits.request_timeout:
            earned = min(self._listed // _SHARE, _MOST_GROWTH * self._limits.page_size)
            self.objects = min(2 * self.objects, max(self._wanted, earned))
