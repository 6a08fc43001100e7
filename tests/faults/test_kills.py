"""A real ``caulk run`` is killed, again and again."""

import asyncio
import itertools
import random
import signal
import sys
from contextlib import asynccontextmanager

from caulk.runtime.manifests import definitions
from tests.faults import shop


@asynccontextmanager
async def operator_process(town, proxy):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "caulk", "run", shop.__file__),
        f"--kubeconfig={proxy.kubeconfig}",
        f"--namespace={town.kube.namespace},{town.street}",
        "--health-probe-bind-address=0",
    )
    try:
        yield
    finally:
        process.kill()
        assert await process.wait() == -signal.SIGKILL


async def test_sigkill_at_random_points_of_passes_loses_and_doubles_nothing(
    town, proxy, control_plane
):
    async def kill_at_a_write(before, *, landed):
        """Each process gets `before` writes through, and dies as the next leaves or returns."""
        writes = itertools.count()
        with proxy.hold(reply=landed, verb="write", where=lambda _: next(writes) == before) as held:
            async with operator_process(town, proxy):
                await held.hit()
            await proxy.until(lambda: not proxy.connections)  # so that what is held is dropped

    chance = random.Random(3)
    await asyncio.to_thread(control_plane.install, definitions(shop.app))
    await town.set_motto("first")
    for name in ("kept", "changed", "closed"):
        await town.stock(name, "ab")
    for change in (None, town.change_everything):
        if change:
            await change()
        for _ in range(3):
            await kill_at_a_write(chance.randrange(4), landed=chance.random() < 0.5)
        async with operator_process(town, proxy):
            await town.comes_right()

    for name in ("kept", "changed", "new"):
        await town.close(name)
    for landed in (True, False):  # among sweeps and releases
        await kill_at_a_write(chance.randrange(2), landed=landed)
    async with operator_process(town, proxy):
        await town.comes_right()
