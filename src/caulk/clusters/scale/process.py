"""The programs of a scale test, with the probes, metrics and statistics that they serve."""

import asyncio
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress

import aiohttp
import msgspec

import caulk
from caulk.clusters.api.base import Json
from caulk.clusters.provider.endpoints import PORTS
from caulk.clusters.scale.cluster_api import Manager
from caulk.sandbox import install, processes, prometheus
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.install.probes import failing_probe
from caulk.sandbox.install.readiness import until_solved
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


class MeasuredProcess(ABC):
    """A program of the test, whose figures last through its restarts."""

    def __init__(self, name: str, process: OperatorProcess) -> None:
        self.name, self.process = name, process
        self._peak_before, self._cpu_before = 0.0, 0.0

    @abstractmethod
    async def start_serving(self) -> None:
        """Starts the program, and waits until it is ready."""

    @abstractmethod
    async def is_busy(self) -> bool:
        """Whether any object is queued or being reconciled."""

    @abstractmethod
    async def metrics(self) -> str: ...

    async def series(self) -> list[str]:
        samples = prometheus.samples(await self.metrics())
        return [name + labels for name, series in samples.items() for labels in series]

    def kill(self) -> None:
        self.process.kill()

    async def restart(self) -> None:
        """Kills the program with SIGKILL, and starts it again."""
        self._peak_before = max(self._peak_before, self.process.peak_mib)
        self._cpu_before = self.cpu_seconds
        self.kill()
        await self.start_serving()

    def check(self) -> None:
        if (status := self.process.program.status) is not None:
            raise caulk.Error(f"{self.name} ended with status {status}:\n{self.last_output}")

    @property
    def output(self) -> str:
        return self.process.output

    @property
    def last_output(self) -> str:
        return "\n".join(self.output.splitlines()[-10:])

    @property
    def pid(self) -> int:
        self.check()
        return self.process.pid

    @property
    def cpu_seconds(self) -> float:
        """The CPU time includes that of the processes before each restart."""
        return self._cpu_before + processes.cpu_seconds(self.pid)

    def take_peak_mib(self) -> float:
        """Returns the peak resident size since the last call, across restarts."""
        self.check()
        peak, self._peak_before = max(self._peak_before, self.process.peak_mib), 0
        processes.reset_peak(self.pid)
        return peak


class ScaleOperator(MeasuredProcess):
    """A command of `caulk clusters`."""

    def __init__(self, command: str, flags: Sequence[str]) -> None:
        arguments = [sys.executable, "-m", "caulk", "clusters", command, *_FLAGS, *flags]
        super().__init__(f"caulk clusters {command}", OperatorProcess(arguments, os.environ))
        self._ports: set[int] = set()
        self._answered: dict[str, int] = {}

    async def start_serving(self) -> None:
        self.process.start()
        self._ports, deadline = set(), time.monotonic() + _STARTING
        while len(self._ports) < _SERVERS or await self._fetch("/readyz") is None:
            if time.monotonic() > deadline:
                raise caulk.Error(
                    f"{self.name} was not ready in {_STARTING} s:\n{self.last_output}"
                )
            await asyncio.sleep(0.1)
            self._ports = {port for port in self._listening() if port not in PORTS}

    def listeners(self) -> set[int]:
        """The ports on which the operator listens, except for probes, metrics and debugging."""
        return self._listening() - self._ports

    async def statistics(self) -> Json:
        return msgspec.json.decode(await self._page("/debug/statistics"), type=dict)

    async def is_busy(self) -> bool:
        found = await self.statistics()
        queues = (each["queued"] or each["running"] for each in found["controllers"].values())
        return any(queues) or found["connected"] < found["clusters"]

    async def metrics(self) -> str:
        return await self._page("/metrics")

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


class ManagerProcess(MeasuredProcess):
    """One of Cluster API's own programs, which `ClusterApi` has started."""

    def __init__(self, manager: Manager, container: install.Container) -> None:
        super().__init__(f"Cluster API's {manager.name} manager", container.process)
        self._manager, self._container = manager, container

    async def start_serving(self) -> None:
        self.process.start()
        await until_solved(lambda: failing_probe(self._container.spec), self.process, _STARTING)

    async def is_busy(self) -> bool:
        samples = prometheus.samples(await self.metrics())
        # The cluster cache probes each cluster for ever.
        return any(
            value and prometheus.labels(series).get("controller") != "clustercache"
            for name in ("workqueue_depth", "controller_runtime_active_workers")
            for series, value in samples.get(name, {}).items()
        )

    async def metrics(self) -> str:
        url = f"http://127.0.0.1:{self._manager.metrics_port}/metrics"
        try:
            async with aiohttp.request("GET", url, raise_for_status=True) as reply:
                return await reply.text()
        except aiohttp.ClientError:
            self.check()
            raise caulk.Error(f"{self.name} does not answer at {url}") from None
