"""What the sandbox's tests share. None of it goes through caulk's client."""

import base64
import json
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

LOOPBACK = "0100007F"
"""127.0.0.1 as the kernel prints it."""


def eventually(condition: Callable[[], object], timeout: float = 30) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"still false after {timeout} s"
        time.sleep(0.02)


def login(kubeconfig: Path) -> tuple[str, ssl.SSLContext, str]:
    """The server, trust and token that the file alone provides."""
    config = json.loads(kubeconfig.read_text())
    cluster = config["clusters"][0]["cluster"]
    authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
    trust = ssl.create_default_context(cadata=authority)
    return cluster["server"], trust, config["users"][0]["user"]["token"]


def processes_naming(text: str | Path) -> list[int]:
    """Live processes with this on their command line."""
    found = []
    for cmdline in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if str(text).encode() in cmdline.read_bytes():
                found.append(int(cmdline.parent.name))
    return found


def listening_addresses(pid: int) -> list[tuple[str, int]]:
    return [_address(row[1]) for row in _tcp_sockets(pid) if row[3] == "0A"]


def peer_addresses(pid: int) -> list[tuple[str, int]]:
    return [_address(row[2]) for row in _tcp_sockets(pid) if row[3] != "0A"]


def _tcp_sockets(pid: int) -> list[list[str]]:
    own = set()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            own.add(str(link.readlink()))
    tables = [table.read_text().splitlines()[1:] for table in Path(f"/proc/{pid}/net").glob("tcp*")]
    rows = {row[9]: row for table in tables for row in map(str.split, table)}
    return [row for inode, row in rows.items() if f"socket:[{inode}]" in own]


def _address(text: str) -> tuple[str, int]:
    address, port = text.split(":")
    return address, int(port, 16)
