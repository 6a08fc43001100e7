"""How many objects to ask for in the next page of a list.

A server limits a page by count alone, and nothing tells the objects' size beforehand. So a page
that proves too large or too slow is asked for again with fewer objects, and pages grow back while
they come well within the limits.
"""

from caulk.kube.errors import Unreachable
from caulk.kube.http.failures import TooLarge
from caulk.kube.limits import Limits

WHOLE_LIST = 1_000_000
"""A page size that is larger than any list."""


class PageSize:
    def __init__(self, wanted: int, limits: Limits) -> None:
        self.objects = self._wanted = wanted
        self._limits = limits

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

    def grow_after(self, *, size: int, seconds: float) -> None:
        """Doubles the page size if the last page's bytes and duration were well within limits."""
        if 4 * size < self._limits.max_reply and 4 * seconds < self._limits.request_timeout:
            self.objects = min(2 * self.objects, self._wanted)
