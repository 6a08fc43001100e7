"""Running an ``@app.lifespan`` function around everything else that the author wrote."""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.operator import LifespanFunction

log = logging.getLogger("caulk")

END_LIMIT = 10.0


@asynccontextmanager
async def entered(function: LifespanFunction, guards: Guards) -> AsyncIterator[asyncio.Task[None]]:
    """Runs the function up to its yield before the block, and the rest after it.

    Both parts run in one task, as some libraries require. That task is not in the run's task group,
    which would cancel it after a failure while passes were still ending.
    """
    name = f"lifespan {function.__name__}"
    begun, ending = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def hold() -> None:
        with guards.around(name, function, lasting=True):
            try:
                async with asyncio.timeout(None) as limit, asynccontextmanager(function)():
                    begun.set_result(None)
                    await ending.wait()
                    limit.reschedule(asyncio.get_running_loop().time() + END_LIMIT)
            except TimeoutError:
                if not limit.expired():
                    raise
                log.warning("Cancelled %s, which took over %g s to end", name, END_LIMIT)

    task = asyncio.create_task(hold(), name=f"caulk: {name}", context=contextvars.Context())
    try:
        await asyncio.wait([task, begun], return_when=asyncio.FIRST_COMPLETED)
        if begun.done():
            yield task
    finally:
        ending.set()
        if not begun.done():
            task.cancel()
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
        if not task.cancelled():
            task.result()
