"""Caches in Go's libraries that fill for longer than a run lasts, and then stop growing."""

import re
from dataclasses import dataclass

from caulk.soak.signals.frames import Ownership
from caulk.soak.signals.source import KIB
from caulk.soak.signals.stacks import Stack, Stacks

_DECODES = "k8s.io/client-go/rest.Result.Into"


@dataclass(frozen=True, slots=True)
class BoundedCache:
    name: str
    bound: str
    most: int
    """No more bytes than this are taken out. More would be a leak of such caches."""
    fills: re.Pattern[str]
    """The functions that allocate the entries, themselves or through other libraries."""
    sends: str = ""
    """The function that sends an entry to the server, if strings of the decoded reply are kept."""

    def retains(self, stack: Stack, ownership: Ownership) -> bool:
        """Whether this allocation is the cache's. One made by a callback of the operator is not."""
        decoded = False
        for frame in stack:
            if self.fills.match(frame.function) or (decoded and frame.function == self.sends):
                return True
            if ownership.distance(frame) == 0:
                return False
            decoded = decoded or frame.function == _DECODES
        return False


CACHES = (
    BoundedCache(
        "client-go's caches of recent events",
        "hold at most 4,096 events",
        most=4096 * 2 * KIB,
        # An entry keeps the event's name, and its message, which `Eventf` formats.
        fills=re.compile(
            r"k8s\.io/client-go/tools/record\."
            r"(\(\*EventCorrelator\)\.|\(?\*?recorderImpl\w*\)?\.(makeEvent|\w*Eventf)$)"
        ),
        sends="k8s.io/client-go/tools/record.recordEvent",
    ),
    BoundedCache(
        "client-go's series of events",
        "are forgotten within twelve minutes of their last event",
        most=16 * KIB * KIB,
        fills=re.compile(
            r"k8s\.io/client-go/tools/events\.\(\*"
            r"(eventBroadcasterImpl\)\.recordToSink(\.func1\..+)?|recorderImpl\)\.\w*[eE]ventf)$"
        ),
    ),
)


def split(heap: Stacks) -> tuple[dict[BoundedCache, float], dict[Stack, float]]:
    """Divides a heap into the bytes that each known cache holds, and the stacks of the rest."""
    frames, rest = set().union(*heap), dict(heap)
    ownership = Ownership.of_go([frames])
    held: dict[BoundedCache, float] = {}
    for cache in CACHES:
        signs = {f for f in frames if cache.fills.match(f.function) or f.function == cache.sends}
        near = (stack for stack in heap if not signs.isdisjoint(stack)) if signs else ()
        its = [stack for stack in near if cache.retains(stack, ownership)]
        if total := sum(heap[stack] for stack in its):
            held[cache] = min(total, cache.most)
            for stack in its:
                rest[stack] *= 1 - held[cache] / total
    return held, rest
