"""What a process costs, as Linux's /proc tells it."""

import io
import os
import socket
import struct
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from caulk.sandbox.errors import SandboxError

_LISTENING = "0A"
_IPV4_IN_IPV6 = bytes(10) + b"\xff\xff"


def resident_bytes(pid: int) -> int:
    return _memory(pid, "VmRSS")


def peak_resident_bytes(pid: int) -> int:
    """The most since it started, or since `reset_peak`."""
    return _memory(pid, "VmHWM")


def anonymous_bytes(pid: int) -> int:
    """The part of its resident size that no file backs, and that a memory limit cannot reclaim."""
    return _memory(pid, "RssAnon")


def children_of(pid: int) -> list[int]:
    """Those that it has started and not reaped."""
    return [int(child) for listed in _of_each_thread(pid, "children") for child in listed.split()]


def family_of(pid: int, *, without: Container[int] = ()) -> list[int]:
    """It and all its descendants, parents first. One that has ended has none."""
    family = [pid]
    for member in family:
        with suppress(SandboxError):
            family += (child for child in children_of(member) if child not in without)
    return family


def marked(variable: str, group: int | None) -> list[int]:
    """The living that were started with this ``NAME=value``, or that this `group` has taken in.

    Both pass to a process's offspring, and stay when it ends. A group's leader is not counted.
    """
    found = []
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):  # noqa: PTH208
        with suppress(OSError, ValueError):  # it has ended, or is another user's
            with io.FileIO(f"/proc/{pid}/stat") as stat:
                state, _, its_group, *_ = _after_name(stat.readall())
            if state in b"ZX" or pid == group:
                continue
            if int(its_group) == group or variable.encode() in _variables(pid):
                found.append(pid)
    return found


def thread_states(pid: int) -> list[str]:
    """A letter for each thread: R if it runs or waits for a core, Z if it was not reaped."""
    return [_after_name(stat)[0].decode() for stat in _of_each_thread(pid, "stat")]


def arguments_of(pid: int) -> list[str]:
    """Its command line, which is empty once it has ended."""
    with _proc(pid) as folder:
        return (folder / "cmdline").read_text(errors="replace").split("\0")[:-1]


def name_of(pid: int) -> str:
    with _proc(pid) as folder:
        return (folder / "comm").read_text(errors="replace").strip()


def reset_peak(pid: int) -> None:
    with _proc(pid) as folder:
        (folder / "clear_refs").write_text("5")


def cpu_seconds(pid: int, *, reaped: bool = False) -> float:
    """User and system time of all its threads, and if asked of the children that it has reaped.

    Counted in 10 ms ticks.
    """
    with _proc(pid) as folder:
        ticks = _after_name((folder / "stat").read_bytes())[11 : 15 if reaped else 13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def open_descriptors(pid: int) -> int:
    return len(descriptors(pid))


def open_sockets(pid: int) -> int:
    return sum(target.startswith("socket:") for target in descriptors(pid))


def descriptors(pid: int) -> list[str]:
    """What each is open on: a path, or something like ``socket:[4711]``."""
    targets = []
    with _proc(pid) as folder:
        for link in list((folder / "fd").iterdir()):
            with suppress(FileNotFoundError):  # closed meanwhile, as the listing's own is
                targets.append(str(link.readlink()))
    return targets


class TcpSocket(NamedTuple):
    host: str
    port: int
    peer: str
    """As ``host:port``, or empty if it is listening."""


def tcp_sockets(pid: int) -> dict[str, TcpSocket]:
    """All in its network namespace that some process holds, by their names in `descriptors`."""
    sockets = {}
    with _proc(pid) as folder:
        tables = [path for name in ("tcp", "tcp6") if (path := folder / "net" / name).exists()]
        for line in (line for table in tables for line in table.read_text().splitlines()[1:]):
            _, local, remote, state, _, _, _, _, _, inode, _ = line.split(maxsplit=10)
            if inode != "0":
                peer = "" if state == _LISTENING else "{}:{}".format(*_address(remote))
                sockets[f"socket:[{inode}]"] = TcpSocket(*_address(local), peer)
    return sockets


def _address(written: str) -> tuple[str, int]:
    """The kernel prints an address as 32-bit words in the machine's own byte order."""
    host, _, port = written.partition(":")
    words = [int(host[at : at + 8], 16) for at in range(0, len(host), 8)]
    packed = struct.pack(f"={len(words)}I", *words).removeprefix(_IPV4_IN_IPV6)
    if len(packed) == 4:
        return socket.inet_ntoa(packed), int(port, 16)
    return f"[{socket.inet_ntop(socket.AF_INET6, packed)}]", int(port, 16)


def _of_each_thread(pid: int, file: str) -> list[bytes]:
    """Without pathlib, which would treble the cost of what a soak asks many times a second."""
    contents = []
    with _proc(pid):
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
            with (
                suppress(FileNotFoundError, ProcessLookupError),  # it has ended meanwhile
                io.FileIO(f"/proc/{pid}/task/{thread}/{file}") as opened,
            ):
                contents.append(opened.readall())
    return contents


def _variables(pid: int) -> list[bytes]:
    with io.FileIO(f"/proc/{pid}/environ") as opened:
        return opened.readall().split(b"\0")


def _after_name(stat: bytes) -> list[bytes]:
    """The name comes second in ``stat``, in brackets, and may itself hold spaces and brackets."""
    return stat.rpartition(b")")[2].split()


def _memory(pid: int, field: str) -> int:
    with _proc(pid) as folder:
        for line in (folder / "status").read_text(errors="replace").splitlines():
            if line.startswith(f"{field}:"):
                return int(line.split()[1]) * 1024
    raise SandboxError(f"cannot measure process {pid}: it has ended")


@contextmanager
def _proc(pid: int) -> Iterator[Path]:
    try:
        yield Path("/proc", str(pid))
    except (FileNotFoundError, ProcessLookupError):
        why = "it has ended" if Path("/proc/self").exists() else "this system has no /proc"
        raise SandboxError(f"cannot measure process {pid}: {why}") from None
    except PermissionError:
        raise SandboxError(f"cannot measure process {pid}: it is another user's") from None
