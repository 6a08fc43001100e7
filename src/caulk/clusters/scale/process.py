"""An operator as a process of its own, so that it can be measured and killed."""

import asyncio
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import aiohttp
import msgspec

import caulk
from caulk.clusters.api.base import Json
from caulk.clusters.provider.endpoints import PORTS
from caulk.sandbox import processes
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.workspace import Program, Workspace

MIB = 1024 * 1024

_STARTING = 300
_FLAGS = (
    "--log-level=warning",
    "--health-probe-bind-address=127.0.0.1:0",
    "--debug-bind-address=127.0.0.1:0",
    "--metrics-bind-address=127.0.0.1:0",
    "--metrics-secure=false",
)
_SERVERS = 3


class Process:
    def __init__(self, command: str, flags: Sequence[str], workspace: Workspace) -> None:
        self.name = f"caulk clusters {command}"
        self._arguments = ["-m", "caulk", "clusters", command, *_FLAGS, *flags]
        self._workspace = workspace
        self._program: Program | None = None
        self._ports: set[int] = set()
        self._answered: dict[str, int] = {}
        self._peak, self._cpu_before = 0, 0.0

    async def start(self) -> None:
        self._program = self._workspace.start(Path(sys.executable), self._arguments, os.environ)
        self._ports, deadline = set(), time.monotonic() + _STARTING
        while len(self._ports) < _SERVERS or await self._fetch("/readyz") is None:
            if time.monotonic() > deadline:
                raise caulk.Error(f"{self.name} was not ready in {_STARTING} s:\n{self.last_words}")
            await asyncio.sleep(0.1)
            self._ports = {port for port in self._listening() if port not in PORTS}

    async def restart(self) -> None:
        """With SIGKILL."""
        self._peak = max(self._peak, processes.peak_resident_bytes(self.pid))
        self._cpu_before = self.cpu_seconds
        await self.start()

    def check(self) -> None:
        if self._program and (status := self._program.status) is not None:
            raise caulk.Error(f"{self.name} ended with status {status}:\n{self.last_words}")

    @property
    def last_words(self) -> str:
        return "\n".join(self._program.output().splitlines()[-10:]) if self._program else ""

    @property
    def pid(self) -> int:
        self.check()
        assert self._program
        return self._program.pid

    @property
    def resident_mib(self) -> float:
        return processes.resident_bytes(self.pid) / MIB

    @property
    def cpu_seconds(self) -> float:
        """Across restarts."""
        return self._cpu_before + processes.cpu_seconds(self.pid)

    def peak_mib(self) -> float:
        """Since the last call, across restarts."""
        peak, self._peak = max(self._peak, processes.peak_resident_bytes(self.pid)), 0
        processes.reset_peak(self.pid)
        return peak / MIB

    def listeners(self) -> set[int]:
        """Its ports, but for those of probes, metrics and debugging."""
        return self._listening() - self._ports

    async def statistics(self) -> Json:
        return msgspec.json.decode(await self._page("/debug/statistics"), type=dict)

    async def series(self) -> list[str]:
        return [line for line in (await self._page("/metrics")).splitlines() if line[:1] != "#"]

    async def _page(self, path: str) -> str:
        if (text := await self._fetch(path)) is None:
            self.check()
            raise caulk.Error(f"{self.name} does not answer at {path}")
        return text

    async def _fetch(self, path: str) -> str | None:
        """The system chose the ports, so each is asked, starting with the one that last answered.

        A connection that stayed open to another would count among the operator's tasks.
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
            held, known = processes.descriptors(pid), processes.tcp_sockets(pid)
        except SandboxError:  # it has just ended, which `check` will say
            return set()
        return {known[each].port for each in held if each in known and not known[each].peer}
