"""A Go program's goroutines and heap, from its pprof server."""

import dataclasses
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from yarl import URL

from caulk.formats.errors import FormatError
from caulk.soak.journal import Journal
from caulk.soak.signals import bounded, stacks
from caulk.soak.signals.frames import Ownership
from caulk.soak.signals.metrics import GOROUTINES
from caulk.soak.signals.pprof import Profile, creators, read_profile
from caulk.soak.signals.source import (
    KIB,
    Blame,
    Nature,
    Reading,
    Replay,
    Signal,
    SignalSource,
    SignalUnreadable,
)
from caulk.soak.signals.web import Web, shown

HEAP = Signal("heap", "heap", "bytes", Nature.NOISY, floor=16 * KIB)

_SAMPLE = 8 * KIB
"""With a sample for every so many bytes, a profile's total is about as steady as the exact size."""
_HEAP_ALLOC = re.compile(rb"\n# HeapAlloc = (\d+)\n")


def variables() -> dict[str, str]:
    """Makes Go sample its heap finely enough to weigh it, stack by stack."""
    # Go uses the last value, so the user's own setting wins.
    settings = [f"memprofilerate={_SAMPLE}", os.environ.get("GODEBUG")]
    return {"GODEBUG": ",".join(filter(None, settings))}


async def profile(web: Web, url: URL, *, patience: float = 60) -> Profile:
    with _refusing():
        return read_profile(await web.get(url, patience=patience), source=shown(url))


def blame_goroutines(before: stacks.Stacks, after: stacks.Stacks, entry: str) -> Blame:
    growth = {s: n for s, n in stacks.grown(before, after).items() if stacks.entry(s) == entry}
    return stacks.blame(growth, "goroutines", Ownership.of_go(after)) or Blame(entry)


def heap_growth(before: stacks.Stacks, after: stacks.Stacks) -> dict[stacks.Stack, float]:
    """What each stack has gained, apart from what bounded caches hold."""
    return stacks.grown(bounded.split(before)[1], bounded.split(after)[1])


def blame_heap(before: stacks.Stacks, after: stacks.Stacks) -> Blame:
    growth = heap_growth(before, after)
    return stacks.blame(growth, "bytes", Ownership.of_go(growth)) or Blame("the Go heap")


def take_out(heap: stacks.Stacks, journal: Journal) -> float:
    """The bytes that bounded caches hold, which are noted for the report."""
    held, _ = bounded.split(heap)
    for cache, amount in held.items():
        journal.took_out(cache.name, cache.bound, amount)
    return sum(held.values())


class Go(SignalSource):
    def __init__(self, web: Web, url: URL, journal: Journal, *, heap: bool) -> None:
        self._web, self._url, self._journal, self._heap = web, url, journal, heap
        self._marked_goroutines: stacks.Stacks = {}
        self._marked_heap = b""

    async def count(self) -> Reading:
        return {GOROUTINES: stacks.by_entry(await self._goroutines())}

    async def read_memory(self) -> Reading:
        """Weighs the heap, without the bounded caches in it."""
        heap = self._read(await self._collected())
        size = heap.total if 0 < heap.period <= _SAMPLE else await self._exact_size()
        return {HEAP: {"": size - take_out(heap.stacks, self._journal)}}

    async def mark(self) -> None:
        self._marked_goroutines = await self._goroutines()
        if self._heap:
            self._marked_heap = await self._collected()

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        if signal == HEAP:
            saved = self._marked_heap, await self._collected()
            return blame_heap(*(self._read(each).stacks for each in saved))
        blame = blame_goroutines(self._marked_goroutines, await self._goroutines(), key)
        url = (self._url / "goroutine").with_query(debug=2)
        dump = (await self._web.get(url)).decode(errors="replace")
        try:
            everyone = creators(dump, source=shown(url))
        except FormatError as error:  # The count is from the binary form, and so still stands.
            unknown = f"What started them is unknown: {error}"
            return dataclasses.replace(blame, evidence=[unknown, *blame.evidence])
        starters = Counter(by for stack, by in everyone if by and stacks.entry(stack) == key)
        names = [str(frame) for frame, _ in starters.most_common(1)]
        evidence = [*(f"Started by {name}" for name in names), *blame.evidence]
        return dataclasses.replace(blame, evidence=evidence, names=[*names, *blame.names])

    async def _goroutines(self) -> stacks.Stacks:
        return (await profile(self._web, self._url / "goroutine")).stacks

    async def _collected(self) -> bytes:
        """Fetches the heap after two collections, since objects in a ``sync.Pool`` survive one."""
        await self._web.get((self._url / "heap").with_query(gc=1))
        return await self._web.get((self._url / "heap").with_query(gc=1))

    async def _exact_size(self) -> int:
        """Only the text form has this, and that is many times as large and slow."""
        page = await self._web.get((self._url / "heap").with_query(gc=1, debug=1))
        if not (found := _HEAP_ALLOC.search(page, max(0, len(page) - 16 * KIB))):
            raise SignalUnreadable(f"{shown(self._url)}/heap does not say how large the heap is")
        return int(found[1])

    def _read(self, heap: bytes) -> Profile:
        with _refusing():
            return read_profile(heap, source=shown(self._url / "heap"))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise SignalUnreadable(str(error)) from None
