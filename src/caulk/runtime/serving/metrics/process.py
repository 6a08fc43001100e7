"""The metrics of the process and of Python, under the names that prometheus_client gives them."""

import gc
import os
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from caulk.runtime.state.metrics import Family, Labels, counter, gauge

_OF_LINUX = {
    "process_cpu_seconds_total": "Seconds of CPU used, by the process and by the kernel for it.",
    "process_max_fds": "The most file descriptors that may be open.",
    "process_open_fds": "File descriptors that are open.",
    "process_resident_memory_bytes": "Bytes of memory that are resident.",
    "process_start_time_seconds": "When the process started, in seconds since 1970.",
    "process_virtual_memory_bytes": "Bytes of address space in use.",
}
_OF_GC = {
    "python_gc_collections_total": ("collections", "Garbage collections of each generation."),
    "python_gc_objects_collected_total": ("collected", "Objects that they have freed."),
    "python_gc_objects_uncollectable_total": ("uncollectable", "Garbage that they could not free."),
}
NAMES = frozenset({*_OF_LINUX, *_OF_GC, "python_info"})


def families() -> Iterator[Family]:
    with suppress(OSError):  # Only Linux has /proc.
        for name, value in _from_linux().items():
            family = counter if name.endswith("_total") else gauge
            yield family(name, _OF_LINUX[name], (), {(): value})
    for name, (key, description) in _OF_GC.items():
        series: dict[Labels, float] = {(str(n),): x[key] for n, x in enumerate(gc.get_stats())}
        yield counter(name, description, ("generation",), series)
    version = sys.version.split()[0]
    labels = "implementation", "version", "major", "minor", "patchlevel"
    values = "CPython", version, *version.split(".", 2)
    yield gauge("python_info", "The version of Python.", labels, {values: 1})


def _from_linux() -> dict[str, float]:
    # The keys are the numbers that proc_pid_stat(5) gives the fields. The second may hold spaces.
    stat = dict(enumerate(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split(), 3))
    booted = Path("/proc/stat").read_bytes().partition(b"\nbtime ")[2].partition(b"\n")[0]
    ticks = os.sysconf("SC_CLK_TCK")
    return {
        "process_cpu_seconds_total": (int(stat[14]) + int(stat[15])) / ticks,
        "process_max_fds": resource.getrlimit(resource.RLIMIT_NOFILE)[0],
        "process_open_fds": sum(1 for _ in Path("/proc/self/fd").iterdir()),
        "process_resident_memory_bytes": int(stat[24]) * resource.getpagesize(),
        "process_start_time_seconds": int(booted or 0) + int(stat[22]) / ticks,
        "process_virtual_memory_bytes": int(stat[23]),
    }
