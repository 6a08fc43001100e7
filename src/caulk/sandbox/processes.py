"""Measures a process, with psutil.

Linux's /proc is read directly only for what psutil does not give: the peak of memory, the state of
each thread, the targets of all descriptors, and children without a scan of the whole machine.
"""

import io
import os
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from caulk.sandbox.errors import SandboxError, needs_extra

if TYPE_CHECKING:
    from psutil import Process


def import_psutil() -> ModuleType:
    """psutil is imported on first use, so that `caulk --help` works without the sandbox extra."""
    with needs_extra():
        import psutil
    return psutil


def resident_bytes(pid: int) -> int:
    return _memory(pid)[0]


def anonymous_bytes(pid: int) -> int:
    """The part of the resident size that no file backs, which a memory limit cannot reclaim."""
    resident, shared = _memory(pid)
    return resident - shared


def peak_resident_bytes(pid: int) -> int:
    """The largest resident size since the process started, or since `reset_peak`."""
    with _proc(pid) as folder:
        for line in (folder / "status").read_bytes().splitlines():
            if line.startswith(b"VmHWM:"):
                return int(line.split()[1]) * 1024
        raise ProcessLookupError  # A zombie's status has no memory figures.


def reset_peak(pid: int) -> None:
    with _proc(pid) as folder:
        (folder / "clear_refs").write_text("5")


def cpu_seconds(pid: int, *, reaped: bool = False) -> float:
    """User and system time, in ticks of 10 ms. `reaped` adds that of children that have ended."""
    with _process(pid) as process:
        times = process.cpu_times()
    children = times.children_user + times.children_system if reaped else 0
    return times.user + times.system + children


def name_of(pid: int) -> str:
    with _process(pid) as process:
        return _text(process.name())


def arguments_of(pid: int) -> list[str]:
    """The command line of a process, which is empty for a zombie."""
    with _process(pid) as process, suppress(import_psutil().ZombieProcess):
        return [_text(each) for each in process.cmdline()]
    return []


def children_of(pid: int) -> list[int]:
    """The processes that this one has started and not reaped."""
    return [int(child) for listed in _of_each_thread(pid, "children") for child in listed.split()]


def family_of(pid: int, *, without: Container[int] = ()) -> list[int]:
    """A process and all its descendants, parents first. One that has ended has no descendants."""
    family = [pid]
    for member in family:
        with suppress(SandboxError):
            family += (child for child in children_of(member) if child not in without)
    return family


def marked(variable: str, value: str, group: int | None) -> list[int]:
    """The living processes that have this environment variable, or are in this process group.

    Children inherit both, and keep them when their parent ends. The group's leader is left out.
    """
    psutil, found = import_psutil(), []
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):  # The process has ended, or is another user's.
            process = psutil.Process(pid)
            if pid == group or process.status() in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD):
                continue
            if os.getpgid(pid) == group or process.environ().get(variable) == value:
                found.append(pid)
    return found


def thread_states(pid: int) -> list[str]:
    """A letter for each thread: R if it runs or waits for a core, Z if it was not reaped."""
    # The state follows the name, which is in brackets and may itself hold spaces and brackets.
    return [stat.rpartition(b")")[2].split()[0].decode() for stat in _of_each_thread(pid, "stat")]


def open_descriptors(pid: int) -> int:
    return len(descriptors(pid))


def open_sockets(pid: int) -> int:
    return sum(target.startswith("socket:") for target in descriptors(pid))


def descriptors(pid: int) -> list[str]:
    """What each descriptor is open on: a path, or something like ``socket:[4711]``."""
    return list(_targets(pid).values())


class TcpSocket(NamedTuple):
    host: str
    port: int
    peer: str
    """The other end as ``host:port``, or empty if the socket is listening."""


def tcp_sockets(pid: int) -> dict[str, TcpSocket]:
    """The TCP sockets of a process, by their names in `descriptors`."""
    before = _targets(pid)
    with _process(pid) as process:
        connections = process.net_connections("tcp")
    # A descriptor that was closed and reused meanwhile would get another socket's addresses.
    unchanged = dict(before.items() & _targets(pid).items())
    return {
        unchanged[each.fd]: TcpSocket(
            _host(each.laddr[0]),
            each.laddr[1],
            f"{_host(each.raddr[0])}:{each.raddr[1]}" if each.raddr else "",
        )
        for each in connections
        if each.fd in unchanged and each.laddr
    }


def _host(address: str) -> str:
    """Writes an address as in a URL, and one that maps IPv4 into IPv6 as plain IPv4."""
    return address.rpartition(":")[2] if "." in address else f"[{address}]"


def _text(name: str) -> str:
    """psutil keeps undecodable bytes as surrogates, which a JSON report cannot hold."""
    return os.fsencode(name).decode(errors="replace")


def _memory(pid: int) -> tuple[int, int]:
    with _process(pid) as process:
        memory = process.memory_info()
        if not memory.vms:  # A zombie has no memory, and must not be measured as zero.
            raise ProcessLookupError
    return memory.rss, memory.shared


def _targets(pid: int) -> dict[int, str]:
    targets = {}
    with _proc(pid) as folder:
        for link in list((folder / "fd").iterdir()):
            with suppress(FileNotFoundError):  # The descriptor was closed after the listing.
                targets[int(link.name)] = str(link.readlink())
    return targets


def _of_each_thread(pid: int, file: str) -> list[bytes]:
    """Avoids pathlib, which would treble the cost of what a soak asks many times a second."""
    contents = []
    with _proc(pid):
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
            with (
                suppress(FileNotFoundError, ProcessLookupError),  # The thread has just ended.
                io.FileIO(f"/proc/{pid}/task/{thread}/{file}") as opened,
            ):
                contents.append(opened.readall())
    return contents


@contextmanager
def _process(pid: int) -> Iterator["Process"]:
    psutil = import_psutil()
    with _proc(pid):
        try:
            yield psutil.Process(pid)
        except psutil.NoSuchProcess:
            raise ProcessLookupError from None
        except psutil.AccessDenied:
            raise PermissionError from None


@contextmanager
def _proc(pid: int) -> Iterator[Path]:
    try:
        yield Path("/proc", str(pid))
    except (FileNotFoundError, ProcessLookupError):
        why = "it has ended" if Path("/proc/self").exists() else "this system has no /proc"
        raise SandboxError(f"cannot measure process {pid}: {why}") from None
    except PermissionError:
        raise SandboxError(f"cannot measure process {pid}: it is another user's") from None
