"""Helm processes: few at once, as the operator's own user, and never outliving their pass."""

import asyncio
import contextlib
import ctypes
import signal
import socket
import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from subprocess import PIPE
from typing import TypeAlias

from caulk.formats.yaml import dump_json
from caulk.helm.errors import ReleaseRefused
from caulk.helm.process.program import HelmProgram, environment, error_text
from caulk.helm.process.slots import Activity, ProcessSlots
from caulk.kube.http.transport import Transport
from caulk.kube.login.config import Config
from caulk.kube.login.export import kubeconfig_of

PostRender: TypeAlias = Callable[[bytes], Awaitable[bytes]]

_RELAY = ("-I", "-S", str(Path(__file__).with_name("relay.py")))
_RENDERING = frozenset(["--dry-run=client", "--dry-run=server"])
_PLUGIN = "caulk-relay"
_PR_SET_PDEATHSIG = 1
_die_with_us = (
    partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGKILL))
    if sys.platform == "linux"
    else None
)


class Runner:
    """`folder` is private and empty. Helm writes nowhere else."""

    def __init__(self, program: HelmProgram, config: Config, folder: Path, processes: int) -> None:
        self.program = program
        self._slots = ProcessSlots(processes)
        self._environment = environment() | {
            "KUBECONFIG": str(folder / "kubeconfig"),
            "KUBECACHEDIR": str(folder / "discovery"),
            "HELM_PLUGINS": str(folder / "plugins"),
            **{f"HELM_{each}_HOME": str(folder / "helm") for each in ("CACHE", "CONFIG", "DATA")},
        }
        (folder / "kubeconfig").touch(0o600)
        (folder / "kubeconfig").write_text(dump_json(kubeconfig_of(config)), "utf-8")
        if program.major >= 4:
            _write_plugin(folder / "plugins" / _PLUGIN)

    async def run(
        self, arguments: Sequence[str], input: bytes = b"", post_render: PostRender | None = None
    ) -> bytes:
        """Runs Helm and returns its output. Raises `ReleaseRefused` with Helm's error."""
        # Helm has its own connections, so in a dry run it may only render.
        if Transport.dry_run and _RENDERING.isdisjoint(arguments):
            Transport.dry_run.stop(f"helm {arguments[0]} has no dry run")
        activity = Activity()
        async with self._slots.slot(activity.is_idle):
            if post_render is None:
                return await self._run(arguments, input, (), activity)
            ours, theirs = socket.socketpair()
            with ours, theirs:
                ours.setblocking(False)
                relayed = [arguments[0], *self._relay_flags(theirs.fileno()), *arguments[1:]]
                try:
                    async with asyncio.TaskGroup() as tasks:
                        answering = tasks.create_task(_answer(ours, post_render, activity))
                        output = await self._run(relayed, input, [theirs.fileno()], activity)
                        answering.cancel()
                except ExceptionGroup as errors:
                    raise errors.exceptions[0] from None
                return output

    def _relay_flags(self, descriptor: int) -> list[str]:
        renderer, first = (_PLUGIN, ()) if self.program.major >= 4 else (sys.executable, _RELAY)
        arguments = (f"--post-renderer-args={each}" for each in (*first, descriptor))
        return [f"--post-renderer={renderer}", *arguments]

    async def _run(
        self, arguments: Sequence[str], input: bytes, inherit: Sequence[int], activity: Activity
    ) -> bytes:
        try:
            process = await asyncio.create_subprocess_exec(
                self.program.path,
                *arguments,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                env=self._environment,
                pass_fds=inherit,
                # Ctrl-C must reach only the operator, which lets its passes finish.
                start_new_session=True,
                # Helm must die with the operator, or the next one would delete a revision that Helm
                # is still writing.
                preexec_fn=_die_with_us,
            )
        except OSError as error:
            raise ReleaseRefused(f"cannot run {self.program.path}: {error.strerror}") from None
        activity.pid = process.pid
        try:
            output, said = await process.communicate(input)
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
            status = await process.wait()
        if status:
            raise ReleaseRefused(error_text(said.decode(errors="replace"), status))
        return output


async def _answer(relay: socket.socket, post_render: PostRender, activity: Activity) -> None:
    while True:
        length = int.from_bytes(await _receive(relay, 8))
        activity.post_rendering = True
        marked = await post_render(await _receive(relay, length))
        activity.post_rendering = False
        await asyncio.get_running_loop().sock_sendall(relay, len(marked).to_bytes(8) + marked)


async def _receive(relay: socket.socket, length: int) -> bytes:
    """Reads from the relay. The stream never ends, since we hold its other end open too."""
    received = bytearray()
    while missing := length - len(received):
        received += await asyncio.get_running_loop().sock_recv(relay, min(missing, 1 << 16))
    return bytes(received)


def _write_plugin(folder: Path) -> None:
    """Helm 4 takes a post-renderer only as a plugin."""
    plugin = {
        "apiVersion": "v1",
        "name": _PLUGIN,
        "version": "1.0.0",
        "type": "postrenderer/v1",
        "runtime": "subprocess",
        "runtimeConfig": {"platformCommand": [{"command": sys.executable, "args": _RELAY}]},
    }
    folder.mkdir(parents=True)
    (folder / "plugin.yaml").write_text(dump_json(plugin), "utf-8")
