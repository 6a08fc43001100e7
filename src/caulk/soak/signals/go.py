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
    Source,
    Unreadable,
)
from caulk.soak.signals.web import Web, shown

HEAP = Signal("heap", "heap", "bytes", Nature.NOISY, floor=16 * KIB)

_HEAP_ALLOC = re.compile(rb"\n# HeapAlloc = (\d+)\n")


def variables() -> dict[str, str]:
    """Has Go note a stack for every 64 KiB allocated. One in 512 KiB misses a small leak."""
    settings = ["memprofilerate=65536", os.environ.get("GODEBUG")]  # the last one wins
    return {"GODEBUG": ",".join(filter(None, settings))}


async def profile(web: Web, url: URL, *, patience: float = 60) -> Profile:
    try:
        return read_profile(await web.get(url, patience=patience), source=shown(url))
    except FormatError as error:
        raise Unreadable(str(error)) from None


def blame_goroutines(before: stacks.Stacks, after: stacks.Stacks, entry: str) -> Blame:
    growth = {s: n for s, n in stacks.grown(before, after).items() if stacks.entry(s) == entry}
    return stacks.blame(growth, "goroutines") or Blame(entry)


class Go(Source):
    def __init__(self, web: Web, url: URL, *, heap: bool) -> None:
        self._web, self._url, self._heap = web, url, heap
        self._marked_goroutines: stacks.Stacks = {}
        self._marked_heap = b""

    async def count(self) -> Reading:
        return {GOROUTINES: stacks.by_entry(await self._goroutines())}

    async def weigh(self) -> Reading:
        """Only the text form has the exact total. The stacks are sampled."""
        page = await self._collected(debug=1)
        if not (found := _HEAP_ALLOC.search(page, max(0, len(page) - 16 * KIB))):
            raise Unreadable(f"{shown(self._url)}/heap does not say how large the heap is")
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
        """What is in a ``sync.Pool`` survives one collection, so this asks for two."""
        await self._web.get((self._url / "heap").with_query(gc=1, debug=1))
        return await self._web.get((self._url / "heap").with_query(gc=1, **query))
