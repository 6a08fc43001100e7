"""An operator of `caulk clusters`, with the probes, metrics and statistics that it serves."""

import asyncio
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

import aiohttp
import msgspec

import caulk
from caulk.clusters.api.base import Json
from caulk.clusters.provider.endpoints import PORTS
from caulk.sandbox import processes, prometheus
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.operator_process import OperatorProcess

_STARTING = 300
_FLAGS = (
    "--log-level=warning",
    "--health-probe-bind-address=127.0.0.1:0",
    "--debug-bind-address=127.0.0.1:0",
    "--metrics-bind-address=127.0.0.1:0",
    "--metrics-secure=false",
)
_SERVERS = 3


class ScaleOperator(OperatorProcess):
    def __init__(self, command: str, flags: Sequence[str]) -> None:
        arguments = [sys.executable, "-m", "caulk", "clusters", command, *_FLAGS, *flags]
        super().__init__(arguments, os.environ)
        self.name = f"caulk clusters {command}"
        self._ports: set[int] = set()
        self._answered: dict[str, int] = {}
        self._peak_before, self._cpu_before = 0.0, 0.0

    async def start_serving(self) -> None:
        """Starts the operator, and waits until it is ready."""
        self.start()
        self._ports, deadline = set(), time.monotonic() + _STARTING
        while len(self._ports) < _SERVERS or await self._fetch("/readyz") is None:
            if time.monotonic() > deadline:
                raise caulk.Error(
                    f"{self.name} was not ready in {_STARTING} s:\n{self.last_output}"
                )
            await asyncio.sleep(0.1)
            self._ports = {port for port in self._listening() if port not in PORTS}

    async def restart(self) -> None:
        """Kills the operator with SIGKILL, and starts it again."""
        self._peak_before = max(self._peak_before, self.peak_mib)
        self._cpu_before = self.cpu_seconds
        self.kill()
        await self.start_serving()

    def check(self) -> None:
        if (status := self.program.status) is not None:
            raise caulk.Error(f"{self.name} ended with status {status}:\n{self.last_output}")

    @property
    def last_output(self) -> str:
        return "\n".join(self.output.splitlines()[-10:])

    @property
    def pid(self) -> int:
        self.check()
        return super().pid

    @property
    def cpu_seconds(self) -> float:
        """The CPU time includes that of the processes before each restart."""
        return self._cpu_before + super().cpu_seconds

    def take_peak_mib(self) -> float:
        """Returns the peak resident size since the last call, across restarts."""
        peak, self._peak_before = max(self._peak_before, self.peak_mib), 0
        processes.reset_peak(self.pid)
        return peak

    def listeners(self) -> set[int]:
        """The ports on which the operator listens, except for probes, metrics and debugging."""
        return self._listening() - self._ports

    async def statistics(self) -> Json:
        return msgspec.json.decode(await self._page("/debug/statistics"), type=dict)

    async def series(self) -> list[str]:
        samples = prometheus.samples(await self._page("/metrics"))
        return [name + labels for name, series in samples.items() for labels in series]

    async def _page(self, path: str) -> str:
        if (text := await self._fetch(path)) is None:
            self.check()
            raise caulk.Error(f"{self.name} does not answer at {path}")
        return text

    async def _fetch(self, path: str) -> str | None:
        """Tries each port, since the system chose them, starting with the last that answered.

        Connections are closed at once, because an open one would count among the operator's tasks.
        """
        async with aiohttp.ClientSession(headers={"Connection": "close"}) as session:
            for port in sorted(self._ports, key=lambda port: port != self._answered.get(path)):
                with suppress(aiohttp.ClientError):
                    async with session.get(f"http://127.0.0.1:{port}{path}") as reply:
                        if reply.ok:
                            self._answered[path] = port
                            return await reply.text()
        return None

    def _listening(self) -> set[int]:
        pid = self.pid
        try:
            sockets = processes.tcp_sockets(pid)
        except SandboxError:  # The process has just ended, which `check` will report.
            return set()
        return {each.port for each in sockets.values() if not each.peer}
