"""Keeping the process's resident size close to what it holds."""

import gc
import sys
from contextlib import suppress
from functools import cache

_M_MMAP_THRESHOLD = -3
_LARGE = 128 * 1024


def tune() -> None:
    """For a process that is nothing but an operator, once its modules are loaded."""
    gc.freeze()  # they stay for good, so no collection need look at them again
    # Once one large block has been freed, glibc takes later ones from the heap. Each TLS
    # connection has 256 KiB that it hardly touches, and as they come and go, they and small
    # blocks trade places until every page is resident. Naming the threshold keeps it still.
    _call("mallopt", _M_MMAP_THRESHOLD, _LARGE)


def trim() -> None:
    """Gives the heap's free pages back, before a large block that would not use them gets them."""
    _call("malloc_trim", 0)


def _call(function: str, *arguments: int) -> None:
    """Only glibc has these."""
    if sys.platform == "linux":
        with suppress(ImportError, AttributeError):
            getattr(_libc(), function)(*arguments)


@cache
def _libc() -> object:
    import ctypes

    return ctypes.CDLL(None)
