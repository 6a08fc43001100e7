"""A script that gives itself a container's file system, and then becomes the container's command.

Usage: launcher.py LAUNCH.json, as `container.py` writes it. It uses only the standard library, and
`namespaces.py` shares its system calls.
"""

import ctypes
import json
import os
import signal
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

NEWNS, NEWUTS, NEWIPC = 0x20000, 0x4000000, 0x8000000
NEWUSER, NEWPID, NEWNET = 0x10000000, 0x20000000, 0x40000000
NOSUID, NODEV, NOEXEC, _BIND, _RECURSIVE, _PRIVATE = 2, 4, 8, 0x1000, 0x4000, 0x40000
_DETACH = 2
_NO_NEW_PRIVILEGES = 38
_MOUNT_SETATTR, _AT_FDCWD, _AT_RECURSIVE, _ATTR_READ_ONLY = 442, -100, 0x8000, 1
_CANNOT_RUN = 127

_libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | str | bytes | Path | None, about: object = None) -> None:
    """Calls a function of the C library that Python lacks. Raises `OSError` if it fails."""
    converted = [
        ctypes.c_long(each) if isinstance(each, int) else each and os.fsencode(each)
        for each in arguments
    ]
    if getattr(_libc, function)(*converted) == -1:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number), str(about or function))


def unshare(namespaces: int, user: int, group: int) -> None:
    """Moves into a new user namespace, with these ids there, and into the other `namespaces`."""
    maps = {
        "setgroups": "deny",
        "uid_map": f"{user} {os.geteuid()} 1",
        "gid_map": f"{group} {os.getegid()} 1",
    }
    call("unshare", NEWUSER | NEWNS | namespaces)
    for name, content in maps.items():
        Path("/proc/self", name).write_text(content)
    mount(None, "/", None, _RECURSIVE | _PRIVATE)


def mount(
    source: str | None, target: str, kind: str | None, flags: int, options: str | None = None
) -> None:
    call("mount", source, target, kind, flags, options, about=f"mounting {target}")


def _make_read_only(target: str, *, recursive: bool) -> None:
    attributes = struct.pack("4Q", _ATTR_READ_ONLY, 0, 0, 0)
    flags = _AT_RECURSIVE if recursive else 0
    arguments = (_MOUNT_SETATTR, _AT_FDCWD, target, flags, attributes, len(attributes))
    call("syscall", *arguments, about=f"making {target} read-only, which needs Linux 5.12")


def _source(step: dict[str, Any]) -> Path:
    """Resolves links while the machine's root is still the root."""
    source = Path(step["source"]).resolve()
    if (volume := step["within"]) and not source.is_relative_to(Path(volume).resolve()):
        raise OSError(0, "its subPath leads out of the volume", step["target"])
    return source


def _build_root(launch: dict[str, Any]) -> None:
    steps = [
        (step, step["source"] if step["how"] == "link" else _source(step))
        for step in launch["mounts"]
    ]
    # The name is random, so that no mountPath can lead into the machine's files.
    machine, empty = f"/.{os.urandom(8).hex()}", f"/.{os.urandom(8).hex()}"
    mount("tmpfs", launch["root"], "tmpfs", NOSUID | NODEV, "mode=755")
    os.chdir(launch["root"])
    for folder in (machine, empty):
        Path(f".{folder}").mkdir()
    call("pivot_root", ".", f".{machine}")
    os.chdir("/")
    for step, source in steps:
        target, how = Path(step["target"]), step["how"]
        target.parent.mkdir(parents=True, exist_ok=True)
        outside = f"{machine}{source}"
        if how == "link":
            with suppress(FileExistsError):
                target.symlink_to(source)
            continue
        if step["source"] and not (step["within"] or Path(outside).exists()):
            step["read_only"] = False  # The file has gone since the steps were written down.
            continue
        if how in ("folder", "memory") or Path(outside).is_dir():
            target.mkdir(exist_ok=True)
        elif not target.exists():
            target.touch()
        if how == "memory":
            mount("tmpfs", str(target), "tmpfs", NOSUID | NODEV)
        elif how == "overlay":
            # Unlike a bind mount, an overlay shows a Unix socket without leading to its listener.
            os.chdir(outside)  # The options cannot hold every path.
            mount("overlay", str(target), "overlay", NOSUID | NODEV, f"lowerdir=.:{empty}")
        elif how == "bind":
            mount(outside, str(target), None, _BIND | _RECURSIVE)
    # This comes last, since one mount may need a mount point inside another.
    for step, _ in steps:
        if step["read_only"]:
            _make_read_only(step["target"], recursive=not step["within"])
    os.chdir("/")
    call("umount2", machine, _DETACH)
    Path(machine).rmdir()
    Path(launch["folder"]).mkdir(parents=True, exist_ok=True)
    if launch["read_only_root"]:
        _make_read_only("/", recursive=False)


def main(path: str) -> None:
    launch = json.loads(Path(path).read_bytes())
    environment = launch["environment"] | {name: os.environ[name] for name in launch["inherited"]}
    os.umask(0o022)
    # The user is not root, so the command has no capabilities with which to undo the mounts.
    unshare(NEWUTS | NEWIPC, launch["user"], launch["user"])
    call("sethostname", launch["hostname"], len(launch["hostname"]))
    _build_root(launch)
    os.chdir(launch["folder"])
    call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(launch["command"][0], launch["command"], environment)


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except OSError as error:
        print(f"caulk cannot start the container: {error.filename}: {error.strerror}", flush=True)
        os._exit(_CANNOT_RUN)
