"""The operator's process, which can reach no cluster but the sandbox by accident."""

import os
import re
import shutil
import signal
import time
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from caulk.kube.errors import Error, UsageError
from caulk.kube.secrecy import hide
from caulk.sandbox import environment, processes
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.workspace import Program, Workspace
from caulk.soak.scenario import KUBECONFIG

_LINES_KEPT = 40
_DYING = 10
_MARK = "CAULK_SOAK_RUN"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CLUSTER_FLAGS = ("kubeconfig", "master", "kube-context", "kube-apiserver")


class Ended(Error):
    """The operator's process has ended by itself."""


def check_command(command: Sequence[str]) -> None:
    if not shutil.which(command[0]):
        why = "it is not executable" if Path(command[0]).is_file() else "there is no such program"
        if Path(command[0]).is_file() and os.access(command[0], os.X_OK):
            why = f"it is not on PATH; write ./{command[0]}"
        raise UsageError(f"cannot run {command[0]}: {why}")
    for argument, following in zip(command, [*command[1:], ""], strict=True):
        flag, equals, value = argument.partition("=")
        aimed = flag.lstrip("-") in _CLUSTER_FLAGS and (equals or flag.startswith("-"))
        if (aimed or flag == "KUBECONFIG") and (value if equals else following) != KUBECONFIG:
            raise UsageError(
                f"{flag} would lead the operator to another cluster than the sandbox: "
                f"drop it, or write --kubeconfig='{KUBECONFIG}'"
            )


class Subject:
    def __init__(
        self, command: Sequence[str], kubeconfig: Path, folder: Path, variables: Mapping[str, str]
    ) -> None:
        self._command = [each.replace(KUBECONFIG, str(kubeconfig)) for each in command]
        home = environment.link_home(folder / "home", kubeconfig)
        self._environment = environment.variables(os.environ, kubeconfig, home)
        self._environment |= {"PYTHONUNBUFFERED": "1", **variables}
        self._environment[_MARK] = uuid.uuid4().hex
        self._group: int | None = None
        self._running: tuple[Workspace, Program] | None = None
        self._last_words = ""
        self._zombies: set[int] = set()

    def start(self) -> None:
        workspace = Workspace()
        executable = Path(shutil.which(self._command[0]) or self._command[0]).absolute()
        try:
            program = workspace.start(executable, self._command[1:], self._environment)
        except BaseException as error:
            workspace.close()
            raise UsageError(str(error)) if isinstance(error, SandboxError) else error from None
        self._running = workspace, program
        # The workspace's group keeps its number until it is closed, and so is nobody else's.
        group = os.getpgid(program.pid)
        self._group = None if group == program.pid else group

    def kill(self) -> None:
        """Ends it as a crash would, with all that it has started."""
        if self._running:
            workspace, program = self._running
            self._last_words = program.output()
            deadline = time.monotonic() + _DYING
            # Again and again, for one may fork just before it is struck.
            while (living := [*filter(_alive, self.lineage)]) and time.monotonic() < deadline:
                for pid in living:
                    with suppress(ProcessLookupError, PermissionError):
                        os.kill(pid, signal.SIGKILL)
                while any(map(_alive, living)) and time.monotonic() < deadline:
                    time.sleep(0.01)
            workspace.close()
            self._running = None

    def check(self) -> None:
        if self._running and (status := self._running[1].status) is not None:
            how = signal.strsignal(-status) if status < 0 else f"status {status}"
            raise Ended(f"the operator ended with {how}")

    @property
    def output(self) -> str:
        return self._running[1].output() if self._running else self._last_words

    @property
    def family(self) -> list[int]:
        """Its processes, but for those that are known to have ended."""
        if not (self._running and self._running[1].running):
            return []
        return processes.family_of(self._running[1].pid, without=self._zombies)

    @property
    def lineage(self) -> list[int]:
        """It comes first, if it runs. Then all its offspring, with zombies and orphans.

        This looks at every process of the machine, and so costs more than `family`.
        """
        if not self._running:
            return []
        program = self._running[1]
        found = dict.fromkeys(processes.family_of(program.pid) if program.running else ())
        for pid in processes.marked(f"{_MARK}={self._environment[_MARK]}", self._group):
            if pid not in found:
                found |= dict.fromkeys(processes.family_of(pid))
        return list(found)

    @property
    def runnable(self) -> bool:
        """Whether it is working, or would be if the machine had a core to spare."""
        for pid in self.family:
            with suppress(SandboxError):
                states = processes.thread_states(pid)
                if "R" in states or "D" in states:
                    return True
                if states == ["Z"]:
                    self._zombies.add(pid)
        # The pid of one that was reaped may be used again.
        self._zombies = {pid for pid in self._zombies if os.access(f"/proc/{pid}", os.F_OK)}
        return False

    @property
    def cpu_seconds(self) -> float:
        total = 0.0
        for pid in self.family:
            with suppress(SandboxError):
                total += processes.cpu_seconds(pid, reaped=True)
        return total


def last_lines(output: str, secrets: Iterable[str]) -> list[str]:
    """Secrets are hidden first, for one may span lines."""
    lines = _COLOUR.sub("", hide(output, secrets)).splitlines()
    return [line for line in lines if line.strip()][-_LINES_KEPT:]


def _alive(pid: int) -> bool:
    try:
        return bool(set(processes.thread_states(pid)) - {"Z", "X"})
    except SandboxError:
        return False
