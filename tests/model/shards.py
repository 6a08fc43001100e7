"""One shard: a real ``caulk run``, which reaches its control plane through a proxy of its own."""

import asyncio
import json
import os
import secrets
import sys
from pathlib import Path

from caulk.testing import Proxy, Request
from tests.model import tenants

SHARD_LABEL = "model.caulk.dev/shard"
ROOT = Path(__file__).parents[2]


class Shard:
    def __init__(self, name: str, run: str, proxy: Proxy) -> None:
        self.name = name
        self.proxy = proxy
        self._log: list[dict] = []
        self._run = run
        self._process: asyncio.subprocess.Process | None = None

    @property
    def tenant_watch(self) -> Request | None:
        """The watch through which it hears of Tenants, if that is open."""
        return next((each for each in self.proxy.watches if each.resource == "tenants"), None)

    async def start(self) -> None:
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "caulk", "run", tenants.__file__),
            f"--kubeconfig={self.proxy.kubeconfig}",
            f"--namespace={self._run}-near,{self._run}-far",
            f"--selector={SHARD_LABEL}={self.name}",
            "--health-probe-bind-address=0",
            "--no-check-permissions",
            "--log-format=json",
            cwd=ROOT,
            env={**os.environ, "MODEL_RUN": self._run},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        self._reading = asyncio.create_task(self._read_log(self._process.stderr))

    async def quiet(self) -> None:
        """Waits until it has seen the clusters as they are, and has no pass under way."""
        question = f"{secrets.token_hex(4)}\n".encode()
        self._process.stdin.write(question)
        while (answer := await self._process.stdout.readline()) != question:
            if not answer:
                await self._reading
                last = "\n".join(each["msg"] for each in self._log[-30:])
                raise AssertionError(f"shard {self.name} has exited:\n{last}")

    async def kill(self) -> None:
        if process := self._process:
            if process.returncode is None:
                process.kill()
            await process.wait()
            await self._reading
            process.stdin.close()
            await self.proxy.until(lambda: not self.proxy.connections)

    def take_log(self) -> list[dict]:
        """What its processes have logged since the last call."""
        lines, self._log = self._log, []
        return lines

    async def _read_log(self, lines: asyncio.StreamReader) -> None:
        async for line in lines:
            try:
                self._log.append(json.loads(line))
            except ValueError:  # such as the interpreter's own traceback
                self._log.append({"msg": line.decode().rstrip()})
