"""An operator together with the processes that it starts, sampled from outside."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from benchmarks.harness.figures import MIB
from benchmarks.harness.process import BenchmarkedOperator
from caulk.sandbox import processes
from caulk.sandbox.errors import SandboxError

INTERVAL = 0.01


@dataclass(slots=True)
class ProcessTreeUsage:
    peak_mib: float = 0
    """The most anonymous memory that the processes held together at one moment."""
    most_helms: int = 0
    seen: set[int] = field(default_factory=set)

    @property
    def helms(self) -> int:
        return len(self.seen)


@asynccontextmanager
async def watching(operator: BenchmarkedOperator) -> AsyncIterator[ProcessTreeUsage]:
    family = ProcessTreeUsage()

    async def sample() -> None:
        while True:
            helms = processes.children_of(operator.pid)
            family.seen.update(helms)
            family.most_helms = max(family.most_helms, len(helms))
            family.peak_mib = max(family.peak_mib, sum(_sizes(operator.pid)) / MIB)
            await asyncio.sleep(INTERVAL)

    async with asyncio.TaskGroup() as group:
        sampling = group.create_task(sample())
        yield family
        sampling.cancel()


def _sizes(pid: int) -> Iterator[int]:
    yield processes.anonymous_bytes(pid)
    for child in processes.children_of(pid):
        with suppress(SandboxError):  # The child has ended since it was listed.
            # Until it runs its own program, a child only shares its parent's pages.
            if processes.name_of(child) != processes.name_of(pid):
                yield from _sizes(child)
