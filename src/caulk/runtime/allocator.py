"""Keeping the process's resident size close to what it holds."""

import gc
import sys
from contextlib import suppress

_M_MMAP_THRESHOLD = -3
_LARGE = 128 * 1024


def tune() -> None:
    """For a process that is nothing but an operator, once its modules are loaded."""
    gc.freeze()  # they stay for good, so no collection need look at them again
    if sys.platform == "linux":
        # Once one large block has been freed, glibc takes later ones from the heap. Each TLS
        # connection has 256 KiB that it hardly touches, and as they come and go, they and small
        # blocks trade places until every page is resident. Naming the threshold keeps it still.
        with suppress(ImportError, AttributeError):
            import ctypes

            ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE)
