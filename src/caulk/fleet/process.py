"""Readying the process for a thousand sockets that come and go."""

import ctypes
import resource
from contextlib import suppress

_M_MMAP_THRESHOLD = -3
_WANTED = (1024 * 1024, 10_240)
"""macOS refuses more than the second, whatever its hard limit says."""


def keep_buffers_off_the_heap() -> None:
    """Fixes glibc's threshold for mapping memory at its initial 128 KiB.

    Each TLS connection has a buffer of 256 KiB, of which it touches a little. Once one is freed,
    glibc would take the next from the heap, where over many reconnects every page gets touched.
    """
    with suppress(AttributeError, OSError):  # another C library
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 128 * 1024)


def raise_descriptor_limit() -> None:
    """The usual soft limit of 1,024 is reached at about 500 clusters."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _WANTED:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= limit:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return
