"""Keeping the process's resident size close to what it holds."""

import gc
import sys
from contextlib import suppress
from functools import cache

_M_MMAP_THRESHOLD = -3
_LARGE = 128 * 1024


def tune() -> None:
    """Tunes memory management.

    Call it once modules are loaded, if the process is only an operator.
    """
    gc.collect()
    gc.freeze()  # Modules stay for good, so no collection need examine them again.
    # Once one large block has been freed, glibc takes later ones from the heap. Each TLS
    # connection has 256 KiB that it hardly touches, and as they come and go, they and small
    # blocks trade places until every page is resident. Naming the threshold keeps it still.
    _call("mallopt", _M_MMAP_THRESHOLD, _LARGE)


def trim() -> None:
    """Returns the heap's free pages to the system.

    Large blocks are mapped separately, and would never reuse those pages.
    """
    _call("malloc_trim", 0)


def _call(function: str, *arguments: int) -> None:
    """Calls a function of glibc's allocator, and does nothing with any other C library."""
    if sys.platform == "linux":
        with suppress(ImportError, AttributeError):
            getattr(_libc(), function)(*arguments)


@cache
def _libc() -> object:
    import ctypes

    return ctypes.CDLL(None)
