"""An operator in a process of its own, which soak, the scale test and the benchmarks measure."""

import os
import shutil
import signal
import time
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from caulk.kube.errors import Error, UsageError
from caulk.kube.limits import MIB
from caulk.sandbox import processes
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.workspace import SandboxProgram, Workspace

_KILL_TIMEOUT = 10
MARK = "CAULK_SOAK_RUN"
"""Descendants inherit this variable, by which they are found after their parent has ended."""


class Ended(Error):
    """The operator's process has ended by itself."""


class OperatorProcess:
    """Runs a command from `start` until `kill`. It can then be started again."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        # Measuring skips processes that fail, so a missing library must be reported here.
        processes.import_psutil()
        self._command = command
        self._environment = {**environment, MARK: uuid.uuid4().hex}
        self._group: int | None = None
        self._running: tuple[Workspace, SandboxProgram] | None = None
        self._last_output = ""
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
        # The workspace's process group lasts until it is closed, so its id cannot be reused.
        group = os.getpgid(program.pid)
        self._group = None if group == program.pid else group

    def kill(self) -> None:
        """Ends the operator as a crash would, with every process that it has started."""
        if self._running:
            workspace, program = self._running
            self._last_output = program.output()
            deadline = time.monotonic() + _KILL_TIMEOUT
            # The search is repeated, because a process may fork just before it is killed.
            while (living := [*filter(_alive, self.all_processes)]) and time.monotonic() < deadline:
                for pid in living:
                    with suppress(ProcessLookupError, PermissionError):
                        os.kill(pid, signal.SIGKILL)
                while any(map(_alive, living)) and time.monotonic() < deadline:
                    time.sleep(0.01)
            workspace.close()
            self._running = None

    def check(self) -> None:
        """Raises `Ended` if the operator has ended without a call of `kill`."""
        if self._running and (status := self.program.status) is not None:
            how = signal.strsignal(-status) if status < 0 else f"status {status}"
            raise Ended(f"the operator ended with {how}")

    @property
    def program(self) -> SandboxProgram:
        if not self._running:
            raise UsageError("the operator has not been started")
        return self._running[1]

    @property
    def pid(self) -> int:
        return self.program.pid

    @property
    def output(self) -> str:
        """The end of what the operator has printed. It can still be read after `kill`."""
        return self.program.output() if self._running else self._last_output

    @property
    def resident_mib(self) -> float:
        return processes.resident_bytes(self.pid) / MIB

    @property
    def peak_mib(self) -> float:
        return processes.peak_resident_bytes(self.pid) / MIB

    @property
    def cpu_seconds(self) -> float:
        """The CPU time of the operator's own process, without its children."""
        return processes.cpu_seconds(self.pid)

    @property
    def tree_cpu_seconds(self) -> float:
        """The CPU time of the operator and its descendants, including those that have ended."""
        total = 0.0
        for pid in self.process_tree:
            with suppress(SandboxError):
                total += processes.cpu_seconds(pid, reaped=True)
        return total

    @property
    def process_tree(self) -> list[int]:
        """The operator and its descendants, except for those that are known to be zombies."""
        if not (self._running and self.program.running):
            return []
        return processes.family_of(self.pid, without=self._zombies)

    @property
    def all_processes(self) -> list[int]:
        """The operator first, if it runs, and then all its descendants, with zombies and orphans.

        This looks at every process of the machine, and so costs more than `process_tree`.
        """
        if not self._running:
            return []
        found = dict.fromkeys(processes.family_of(self.pid) if self.program.running else ())
        for pid in processes.marked(MARK, self._environment[MARK], self._group):
            if pid not in found:
                found |= dict.fromkeys(processes.family_of(pid))
        return list(found)

    @property
    def runnable(self) -> bool:
        """Whether the operator is working, or would be if the machine had a core to spare."""
        for pid in self.process_tree:
            with suppress(SandboxError):
                states = processes.thread_states(pid)
                if "R" in states or "D" in states:
                    return True
                if states == ["Z"]:
                    self._zombies.add(pid)
        # A zombie is forgotten once it is reaped, because its pid may be used again.
        self._zombies = set(filter(processes.import_psutil().pid_exists, self._zombies))
        return False


def _alive(pid: int) -> bool:
    try:
        return bool(set(processes.thread_states(pid)) - {"Z", "X"})
    except SandboxError:
        return False
