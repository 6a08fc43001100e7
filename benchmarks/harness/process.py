"""An operator in a process of its own, seen from outside."""

import asyncio
import json
import logging
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

import aiohttp

from benchmarks.harness.checks import until, waiting_for
from benchmarks.harness.figures import MIB
from benchmarks.harness.runtimes import Runtime
from benchmarks.operators.reporting import MARK
from caulk.sandbox import processes
from caulk.sandbox.loopback import HOST, free_port
from caulk.sandbox.workspace import Program, Workspace

log = logging.getLogger(__name__)

IDLE = 0.025
"""The CPU seconds that a process with nothing to do may use in a second: two ticks of /proc."""


class Process:
    def __init__(self, program: Program, probe: str) -> None:
        self._program = program
        self._probe = probe
        self.killed = False

    @property
    def pid(self) -> int:
        return self._program.pid

    @property
    def resident_mib(self) -> float:
        return processes.resident_bytes(self._program.pid) / MIB

    @property
    def peak_mib(self) -> float:
        return processes.peak_resident_bytes(self._program.pid) / MIB

    @property
    def cpu_seconds(self) -> float:
        return processes.cpu_seconds(self._program.pid)

    def kill(self, how: signal.Signals) -> None:
        self.killed = True
        os.kill(self._program.pid, how)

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
        """Waits for a second in which it does next to nothing."""

        async def idle() -> bool:
            before = self.cpu_seconds
            await asyncio.sleep(1)
            return self.cpu_seconds - before <= IDLE

        await until(f"{self._program.name} to go idle", idle, every=0)

    async def report(self) -> dict[str, Any]:
        """Asks a running operator about itself, as `operators/reporting.py` describes."""
        with self._program.log.open() as output:
            output.seek(0, os.SEEK_END)
            os.kill(self._program.pid, signal.SIGUSR1)
            said = ""
            async with waiting_for(f"a report from {self._program.name}"):
                while "\n" not in (report := said.partition(MARK)[2]):
                    await asyncio.sleep(0.005)
                    said += output.read()
        return dict(json.loads(report.partition("\n")[0]))

    async def until_passes(self, count: int) -> int:
        """Waits until it has run at least so many passes, and returns how many."""
        async with waiting_for(f"{count:,} passes"):
            while (passes := int((await self.report())["passes"])) < count:
                await asyncio.sleep(0.1)
        return passes


@asynccontextmanager
async def running(
    runtime: Runtime, work: str, kubeconfig: Path, *flags: str, namespace: str = ""
) -> AsyncIterator[Process]:
    """Runs an operator for the length of a block, which fails at once if the operator does."""
    probes = f"{HOST}:{free_port()}"
    with closing(Workspace()) as workspace:
        workspace.write("kubeconfig", kubeconfig.read_bytes())  # where its KUBECONFIG points
        arguments = [*runtime.arguments(work, probes, namespace), *flags]
        program = workspace.start(runtime.executable, arguments)
        process = Process(program, f"http://{probes}{runtime.probe}")

        async def supervise() -> None:
            while not process.killed:
                program.check()
                await asyncio.sleep(0.25)

        try:
            async with asyncio.TaskGroup() as group:
                supervisor = group.create_task(supervise())
                yield process
                supervisor.cancel()
        except ExceptionGroup as errors:
            log.error("The last output of %s:\n%s", runtime.name, program.output()[-2000:])
            raise errors.exceptions[0] from None
