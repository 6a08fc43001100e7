import os
import socket
import subprocess
import sys
from collections.abc import Iterator

import pytest

from caulk.kube.limits import MIB
from caulk.sandbox import processes
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.operator_process import OperatorProcess


class Subject:
    """A Python process that runs the lines it is told to."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self.pid = process.pid

    def run(self, line: str) -> None:
        print(line, file=self._process.stdin, flush=True)
        assert self._process.stdout.readline() == "\n"


@pytest.fixture
def subject() -> Iterator[Subject]:
    command = [sys.executable, "-Suc", "import sys\nfor line in sys.stdin: exec(line); print()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True) as process:
        subject = Subject(process)
        subject.run("import socket, time; open('/proc/self/comm', 'w').write('odd) name (')")
        yield subject


def test_the_peak_outlasts_memory_until_it_is_reset(subject):
    start = processes.resident_bytes(subject.pid)
    idle, loaded = (pytest.approx(start + added, abs=2 * MIB) for added in (0, 64 * MIB))
    subject.run(f"ballast = b'x' * {64 * MIB}")
    assert processes.resident_bytes(subject.pid) == loaded
    subject.run("del ballast")
    assert processes.resident_bytes(subject.pid) == idle
    assert processes.peak_resident_bytes(subject.pid) == loaded
    processes.reset_peak(subject.pid)
    assert processes.peak_resident_bytes(subject.pid) == idle


def test_cpu_time_agrees_with_the_process_itself(subject):
    subject.run("while time.process_time() < 0.3: pass")
    assert processes.cpu_seconds(subject.pid) == pytest.approx(0.3, abs=0.05)


def test_sockets_are_told_from_other_descriptors(subject):
    descriptors = processes.open_descriptors(subject.pid)
    sockets = processes.open_sockets(subject.pid)
    subject.run("held = socket.socketpair(), open('/dev/null')")
    assert processes.open_descriptors(subject.pid) == descriptors + 3
    assert processes.open_sockets(subject.pid) == sockets + 2


def test_a_process_that_has_ended_is_not_measured_as_zero():
    with subprocess.Popen([sys.executable, "-Sc", ""]) as process:
        process.wait()
    for measure in (processes.resident_bytes, processes.cpu_seconds, processes.open_sockets):
        with pytest.raises(SandboxError, match="it has ended"):
            measure(process.pid)


def test_sockets_are_told_by_their_peers():
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        with socket.create_connection(("127.0.0.1", port)):
            table = processes.tcp_sockets(os.getpid())
            held = [table[each] for each in processes.descriptors(os.getpid()) if each in table]
    assert ("127.0.0.1", port, "") in held
    assert [each.peer for each in held].count(f"127.0.0.1:{port}") == 1


def test_a_family_includes_grandchildren_with_their_arguments():
    script = "sh -c 'echo $$; read line' unusual; true"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["sh", "-c", script], **pipes) as parent:
        child = int(parent.stdout.readline())
        assert processes.family_of(parent.pid) == [parent.pid, child]
        assert processes.arguments_of(child)[-1] == "unusual"
        assert len(processes.thread_states(child)) == 1
    assert processes.family_of(child) == [child]


def test_no_command_imports_psutil_until_it_measures():
    script = (
        "import importlib, sys, caulk.cli.main as cli\n"
        "for name in cli.COMMANDS: importlib.import_module(f'caulk.cli.{name}')\n"
        "print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "caulk.sandbox.processes" in imported and "psutil" not in imported


def test_a_missing_psutil_is_reported_before_an_operator_starts(monkeypatch):
    monkeypatch.setitem(sys.modules, "psutil", None)
    with pytest.raises(SandboxError, match=r"psutil.*caulk\[sandbox\]"):
        OperatorProcess(["true"], {})
