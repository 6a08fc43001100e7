"""An operator as a process of its own, so that it can be measured and killed."""

import asyncio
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

MIB = 1024 * 1024

_STARTING = 300
_LISTENING = "0A"
_FLAGS = (
    "--log-level=warning",
    "--health-probe-bind-address=127.0.0.1:0",
    "--debug-bind-address=127.0.0.1:0",
    "--metrics-bind-address=127.0.0.1:0",
    "--metrics-secure=false",
)
_SERVERS = 3


class Process:
    def __init__(self, command: str, flags: Sequence[str], log: Path) -> None:
        self.name = f"caulk clusters {command}"
        self._arguments = ["-m", "caulk", "clusters", command, *_FLAGS, *flags]
        self._log = log
        self._process: asyncio.subprocess.Process | None = None
        self._ports: set[int] = set()
        self._answered: dict[str, int] = {}
        self._peak = 0

    async def start(self) -> None:
        with self._log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                sys.executable,
                *self._arguments,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for the test, which then ends this
            )
        self._ports, deadline = set(), time.monotonic() + _STARTING
        while len(self._ports) < _SERVERS or await self._fetch("/readyz") is None:
            if time.monotonic() > deadline:
                raise caulk.Error(f"{self.name} was not ready in {_STARTING} s:\n{self.last_words}")
            await asyncio.sleep(0.1)
            self._ports = {port for port in self._listening() if port not in PORTS}

    async def kill(self) -> None:
        process, self._process = self._process, None
        if process and process.returncode is None:
            with suppress(OSError, caulk.Error):
                self._peak = max(self._peak, processes.peak_resident_bytes(process.pid))
            process.kill()
            await process.wait()

    def check(self) -> None:
        if self._process and (status := self._process.returncode) is not None:
            raise caulk.Error(f"{self.name} ended with status {status}:\n{self.last_words}")

    @property
    def last_words(self) -> str:
        return "\n".join(self._log.read_text(errors="replace").splitlines()[-10:])

    @property
    def pid(self) -> int:
        self.check()
        assert self._process
        return self._process.pid

    @property
    def resident_mib(self) -> float:
        return processes.resident_bytes(self.pid) / MIB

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
        sockets = set()
        with suppress(OSError):  # it has just ended, which `check` will say
            for descriptor in Path(f"/proc/{self.pid}/fd").iterdir():
                with suppress(OSError):
                    sockets.add(str(descriptor.readlink()))
        rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
        return {
            int(row[1].rpartition(":")[2], 16)
            for row in rows
            if row[3] == _LISTENING and f"socket:[{row[9]}]" in sockets
        }
