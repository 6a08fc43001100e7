"""Starts an operator for a benchmark, and waits for it to be ready, idle or done."""

import asyncio
import json
import logging
import os
import signal
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiohttp

from benchmarks.harness.checks import NotDone, until, waiting_for
from benchmarks.harness.runtimes import Runtime
from benchmarks.operators.reporting import MARK
from caulk.sandbox.loopback import HOST, free_port
from caulk.sandbox.operator_process import OperatorProcess
from caulk.sandbox.workspace import isolated_variables

log = logging.getLogger(__name__)

IDLE = 0.025
"""The CPU seconds that a process with nothing to do may use in a second: two ticks of /proc."""


class BenchmarkedOperator(OperatorProcess):
    def __init__(self, command: Sequence[str], kubeconfig: Path, probe: str) -> None:
        super().__init__(command, isolated_variables(kubeconfig, {}))
        self._probe = probe
        self.signalled = False

    def send_signal(self, how: signal.Signals) -> None:
        """Ends the operator on purpose, so that its end does not fail the benchmark."""
        self.signalled = True
        os.kill(self.pid, how)

    async def ready(self) -> None:
        async with aiohttp.ClientSession() as session:

            async def answers() -> bool:
                try:
                    async with session.get(self._probe) as reply:
                        return reply.ok
                except aiohttp.ClientConnectionError:
                    return False

            await until(f"{self._probe} to answer", answers, every=0.02)

    async def settled(self) -> None:
        """Waits for a second in which the operator uses almost no CPU."""

        async def idle() -> bool:
            before = self.cpu_seconds
            await asyncio.sleep(1)
            return self.cpu_seconds - before <= IDLE

        await until(f"{self.program.name} to go idle", idle, every=0)

    async def report(self) -> dict[str, Any]:
        """Asks a running operator about itself, as `operators/reporting.py` describes."""
        with self.program.log.open() as output:
            output.seek(0, os.SEEK_END)
            os.kill(self.pid, signal.SIGUSR1)
            said = ""
            async with waiting_for(f"a report from {self.program.name}"):
                while "\n" not in (report := said.partition(MARK)[2]):
                    await asyncio.sleep(0.005)
                    said += output.read()
        return dict(json.loads(report.partition("\n")[0]))

    async def until_passes(self, count: int) -> int:
        """Waits until the operator has run at least `count` passes, and returns how many."""
        async with waiting_for(f"{count:,} passes"):
            while (passes := int((await self.report())["passes"])) < count:
                await asyncio.sleep(0.1)
        return passes


@asynccontextmanager
async def running(
    runtime: Runtime, work: str, kubeconfig: Path, *flags: str, namespace: str = ""
) -> AsyncIterator[BenchmarkedOperator]:
    """Runs an operator for the length of a block, which fails at once if the operator does."""
    probes = f"{HOST}:{free_port()}"
    command = [str(runtime.executable), *runtime.arguments(work, probes, namespace), *flags]
    process = BenchmarkedOperator(command, kubeconfig, f"http://{probes}{runtime.probe}")
    process.start()

    async def supervise() -> None:
        while not process.signalled:
            process.program.check()
            await asyncio.sleep(0.25)

    try:
        async with asyncio.TaskGroup() as group:
            supervisor = group.create_task(supervise())
            yield process
            supervisor.cancel()
            if "lists come in pages for now" in process.output:
                raise NotDone("a streaming list failed, so the operator listed in pages")
    except ExceptionGroup as errors:
        log.error("The last output of %s:\n%s", runtime.name, process.output[-2000:])
        raise errors.exceptions[0] from None
    finally:
        process.kill()
