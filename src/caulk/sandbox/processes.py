"""What a process costs, as Linux's /proc tells it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from caulk.sandbox.errors import SandboxError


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
    children: list[int] = []
    with _proc(pid) as folder:
        for thread in list((folder / "task").iterdir()):
            with suppress(FileNotFoundError, ProcessLookupError):  # it has ended meanwhile
                children += map(int, (thread / "children").read_text().split())
    return children


def name_of(pid: int) -> str:
    with _proc(pid) as folder:
        return (folder / "comm").read_text(errors="replace").strip()


def reset_peak(pid: int) -> None:
    with _proc(pid) as folder:
        (folder / "clear_refs").write_text("5")


def cpu_seconds(pid: int) -> float:
    """User and system time of all its threads, without its children's. Counted in 10 ms ticks."""
    with _proc(pid) as folder:
        # The name comes second, in brackets, and may itself hold spaces and brackets.
        after_name = (folder / "stat").read_bytes().rpartition(b")")[2].split()
    user, system = after_name[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def open_descriptors(pid: int) -> int:
    return len(_descriptors(pid))


def open_sockets(pid: int) -> int:
    return sum(target.startswith("socket:") for target in _descriptors(pid))


def _descriptors(pid: int) -> list[str]:
    targets = []
    with _proc(pid) as folder:
        for link in list((folder / "fd").iterdir()):
            with suppress(FileNotFoundError):  # closed meanwhile, as the listing's own is
                targets.append(str(link.readlink()))
    return targets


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
