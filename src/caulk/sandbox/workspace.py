"""A private folder and the programs that run in it, none of which outlives this process."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from caulk.sandbox.errors import SandboxError

_CLEANER = Path(__file__).with_name("cleaner.py")
_START_TIMEOUT = 120
_LINES_SHOWN = 15
_BYTES_READ = 1024 * 1024


class PortTaken(SandboxError):
    """A program could not listen, because something else got its port first."""


class SandboxProgram:
    """A running server, whose output goes to `log`."""

    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        self._process = process
        self.pid = process.pid
        self.name = log.stem
        self.log = log

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    @property
    def status(self) -> int | None:
        """The exit status, or None while the program runs. A signal's number is negative."""
        return self._process.poll()

    def output(self) -> str:
        """The last MiB of what the program has printed."""
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - _BYTES_READ))
            return log.read().decode(errors="replace")

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_TIMEOUT
        while not ready():
            self.check()
            if time.monotonic() > deadline:
                raise SandboxError(self._report(f"was not ready after {_START_TIMEOUT} s"))
            time.sleep(0.05)

    def check(self) -> None:
        """Raises an error that shows the last output, if the program has ended."""
        if not self.running:
            report = self._report(f"ended with status {self._process.returncode}")
            taken = "address already in use" in report.lower()
            raise PortTaken(report) if taken else SandboxError(report)

    def kill(self) -> None:
        """Uses SIGKILL: there is nothing to save, and an API server takes a minute to stop."""
        self._process.kill()
        self._process.wait()

    def _report(self, what: str) -> str:
        last = [f"  {line[:500]}" for line in self.output().splitlines() if line.strip()]
        return "\n".join([f"{self.name} {what}. Its last output:", *last[-_LINES_SHOWN:]])


class Workspace:
    """A folder and its programs. They run in the cleaner's process group, safe from Ctrl-C."""

    def __init__(self, variables: Mapping[str, str] | None = None) -> None:
        self._variables = dict(variables or {})
        self.directory = Path(tempfile.mkdtemp(prefix="caulk-sandbox-")).absolute()
        self._programs: dict[str, SandboxProgram] = {}
        self._cleaner = subprocess.Popen(
            [sys.executable, "-I", "-S", _CLEANER, str(os.getpid()), self.directory],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    @property
    def programs(self) -> dict[str, SandboxProgram]:
        """The programs that were started and not stopped, by name."""
        return dict(self._programs)

    def write(self, name: str, content: bytes) -> Path:
        """Writes a file that only this user can read, and that is never seen half written."""
        descriptor, draft = tempfile.mkstemp(dir=self.directory)
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        return Path(draft).replace(self.directory / name)

    def start(
        self,
        executable: Path,
        flags: Sequence[str],
        environment: Mapping[str, str] | None = None,
        *,
        name: str | None = None,
    ) -> SandboxProgram:
        """Starts a server, in place of any earlier one of the same name."""
        name = name or executable.name
        self.stop(name)
        log = self.write(f"{name}.log", b"")
        with log.open("ab") as output:
            process = self._spawn(
                executable,
                flags,
                environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        program = self._programs[name] = SandboxProgram(process, log)
        return program

    def stop(self, name: str) -> None:
        if name in self._programs:
            self._programs[name].kill()
            del self._programs[name]

    def run(self, executable: Path, arguments: Sequence[str], input: str, timeout: float) -> str:
        """Runs a command to its end, in the caller's current folder, and returns its output."""
        pipe = subprocess.PIPE
        with self._spawn(executable, arguments, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            try:
                output, complaint = process.communicate(input.encode(), timeout)
            except subprocess.TimeoutExpired:
                raise SandboxError(f"{executable.name} did not end within {timeout:g} s") from None
            finally:
                process.kill()
        if process.returncode:
            said = (complaint or output).decode(errors="replace").strip()
            raise SandboxError(f"{executable.name} ended with status {process.returncode}: {said}")
        return output.decode(errors="replace")

    def close(self) -> None:
        for name in reversed(self.programs):
            self.stop(name)
        shutil.rmtree(self.directory, ignore_errors=True)
        with self._cleaner, suppress(ProcessLookupError):
            # Killing the group also ends whatever the programs have started.
            os.killpg(self._cleaner.pid, signal.SIGKILL)

    def _spawn(
        self,
        executable: Path,
        arguments: Sequence[str],
        environment: Mapping[str, str] | None = None,
        *,
        stdin: int,
        stdout: int | IO[bytes],
        stderr: int | IO[bytes],
    ) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                [executable, *arguments],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env=environment or self._environment(),
                process_group=self._cleaner.pid,
                umask=0o077,
            )
        except OSError as error:
            raise SandboxError(f"cannot run {executable}: {error.strerror}") from None

    def _environment(self) -> dict[str, str]:
        return isolated_variables(self.directory / "kubeconfig", self._variables)


def isolated_variables(kubeconfig: Path, extra: Mapping[str, str]) -> dict[str, str]:
    """This process's variables, without any that could lead to another cluster or to a proxy."""
    harmless = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("KUBE", "ETCD_")) and not name.lower().endswith("_proxy")
    }
    return harmless | {
        **extra,
        "KUBECONFIG": str(kubeconfig),
        "KUBECACHEDIR": str(kubeconfig.with_name("cache")),
        "KUBERC": "off",
    }
