"""The model test of tests/model, at length."""

import asyncio
import logging
import os
import sys
from collections import Counter
from collections.abc import AsyncIterator

from benchmarks.harness.checks import expect
from benchmarks.harness.cluster import fresh_cluster
from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from caulk.runtime.manifests import definitions
from tests.model import tenants
from tests.model.faults import FAULTS
from tests.model.simulation import Mismatch, count_actions, never_occurred, simulate

log = logging.getLogger(__name__)

SEEDS = 20
ACTIONS = 500
AT_ONCE = 3
"""A run spends much of its time waiting for lagging watches."""


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    chosen = os.environ.get("MODEL_SEEDS", "").replace(",", " ").split()
    seeds = [*map(int, chosen)] or range(1, scale(SEEDS) + 1)
    tally, failed, turn = Counter[str](), [], asyncio.Semaphore(AT_ONCE)
    async with fresh_cluster(definitions(tenants.app)) as home, fresh_cluster([]) as remote:

        async def run(seed: int) -> None:
            async with turn:
                try:
                    tally.update(
                        await simulate(home.plane, remote.plane, seed=seed, actions=ACTIONS)
                    )
                    log.info("  seed %d passed", seed)
                except Mismatch as mismatch:
                    failed.append(seed)
                    print(mismatch, end="\n\n", file=sys.stderr)

        async with asyncio.TaskGroup() as group:
            for seed in seeds:
                group.create_task(run(seed))
    if failed:
        note = f"Seeds {', '.join(map(str, sorted(failed)))}"
    else:
        expect(never_occurred(tally), [], "the actions and faults that never occurred")
        faults = ", ".join(f"{tally[name]:,} {name}" for name in FAULTS)
        note = f"{count_actions(tally):,} actions, among {faults}"
    name = f"{len(seeds)} seeds of {ACTIONS} actions: seeds that fail"
    yield Figure(name, len(failed), at_most=0, note=note)
