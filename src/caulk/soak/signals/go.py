"""A Go program's goroutines and heap, from its pprof server."""

import dataclasses
import os
import re
from collections import Counter

from yarl import URL

from caulk.formats.errors import FormatError
from caulk.soak.signals import stacks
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

_HEAP_ALLOC = re.compile(rb"\n# HeapAlloc = (\d+)\n")


def variables() -> dict[str, str]:
    """Makes Go sample a stack for every 64 KiB allocated, since its default misses small leaks."""
    # Go uses the last value, so the user's own setting wins.
    settings = ["memprofilerate=65536", os.environ.get("GODEBUG")]
    return {"GODEBUG": ",".join(filter(None, settings))}


async def profile(web: Web, url: URL, *, patience: float = 60) -> Profile:
    try:
        return read_profile(await web.get(url, patience=patience), source=shown(url))
    except FormatError as error:
        raise SignalUnreadable(str(error)) from None


def blame_goroutines(before: stacks.Stacks, after: stacks.Stacks, entry: str) -> Blame:
    growth = {s: n for s, n in stacks.grown(before, after).items() if stacks.entry(s) == entry}
    return stacks.blame(growth, "goroutines") or Blame(entry)


class Go(SignalSource):
    def __init__(self, web: Web, url: URL, *, heap: bool) -> None:
        self._web, self._url, self._heap = web, url, heap
        self._marked_goroutines: stacks.Stacks = {}
        self._marked_heap = b""

    async def count(self) -> Reading:
        return {GOROUTINES: stacks.by_entry(await self._goroutines())}

    async def read_memory(self) -> Reading:
        """Reads the heap's size from the text form, since the binary form has only samples."""
        page = await self._collected(debug=1)
        if not (found := _HEAP_ALLOC.search(page, max(0, len(page) - 16 * KIB))):
            raise SignalUnreadable(f"{shown(self._url)}/heap does not say how large the heap is")
        return {HEAP: {"": int(found[1])}}

    async def mark(self) -> None:
        self._marked_goroutines = await self._goroutines()
        if self._heap:
            self._marked_heap = await self._collected()

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        if signal == HEAP:
            saved = self._marked_heap, await self._collected()
            before, after = (read_profile(each, source=shown(self._url)).stacks for each in saved)
            return stacks.blame(stacks.grown(before, after), "bytes") or Blame("the Go heap")
        blame = blame_goroutines(self._marked_goroutines, await self._goroutines(), key)
        dump = await self._web.get((self._url / "goroutine").with_query(debug=2))
        everyone = creators(dump.decode(errors="replace"))
        starters = Counter(by for stack, by in everyone if by and stacks.entry(stack) == key)
        started = [f"Started by {frame}" for frame, _ in starters.most_common(1)]
        return dataclasses.replace(blame, evidence=[*started, *blame.evidence])

    async def _goroutines(self) -> stacks.Stacks:
        return (await profile(self._web, self._url / "goroutine")).stacks

    async def _collected(self, **query: int) -> bytes:
        """Fetches the heap after two collections, since objects in a ``sync.Pool`` survive one."""
        await self._web.get((self._url / "heap").with_query(gc=1, debug=1))
        return await self._web.get((self._url / "heap").with_query(gc=1, **query))
