"""What the operator's processes hold, as /proc tells it of a program in any language."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from caulk.sandbox import processes
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.processes import TcpSocket
from caulk.soak.signals.python import THREADS, Python
from caulk.soak.signals.source import KIB, Blame, Nature, Reading, Replay, Signal, Source
from caulk.soak.subject import Subject

CONNECTIONS = Signal("connections", "connections", "connections")
DESCRIPTORS = Signal("descriptors", "descriptors", "descriptors")
SUBPROCESSES = Signal("subprocesses", "subprocesses", "processes")
RESIDENT = Signal("resident memory", "heap", "bytes", Nature.NOISY, floor=128 * KIB)
# Beside a heap signal it need only catch what that cannot see, such as a C library's memory.
_RESIDENT_BESIDE_HEAP = replace(RESIDENT, floor=512 * KIB)


def listeners(subject: Subject) -> list[TcpSocket]:
    return [each for _, each in _held(subject, {}) if each and not each.peer]


class System(Source):
    def __init__(
        self,
        subject: Subject,
        name_peer: Callable[[str], str],
        python: Python | None,
        *,
        beside_heap: bool,
    ) -> None:
        self._subject, self._name_peer, self._python = subject, name_peer, python
        self._resident = _RESIDENT_BESIDE_HEAP if beside_heap else RESIDENT
        self._sockets: dict[str, TcpSocket | None] = {}
        self._commands: dict[str, str] = {}

    async def count(self) -> Reading:
        held = list(_held(self._subject, self._sockets))
        serving = {socket.port for _, socket in held if socket and not socket.peer}
        peers = Counter(
            f"clients of port {socket.port}"
            if socket.port in serving
            else self._name_peer(socket.peer)
            for _, socket in held
            if socket and socket.peer
        )
        others = Counter(_sort_of(target) for target, socket in held if not socket)
        threads: Counter[str] = Counter()
        children: Counter[str] = Counter()
        root = self._subject.family[:1]
        for index, pid in enumerate(processes.family_of(*root) if root else ()):
            with suppress(SandboxError):
                name, states = processes.name_of(pid), processes.thread_states(pid)
                if index:
                    key = f"{name} (ended, but never waited for)" if states == ["Z"] else name
                    children[key] += 1
                    self._commands[key] = " ".join(processes.arguments_of(pid))
                threads[f"threads of {name}"] += max(0, len(states) - 1)
        reading: Reading = {CONNECTIONS: peers, DESCRIPTORS: others, SUBPROCESSES: children}
        return reading if self._python else reading | {THREADS: threads}

    async def weigh(self) -> Reading:
        total = 0
        for pid in self._subject.family:
            with suppress(SandboxError):
                total += processes.anonymous_bytes(pid)
        return {self._resident: {"": total}}

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        if signal == self._resident:
            return Blame("resident memory", ["No heap signal shows what holds it."])
        if signal == SUBPROCESSES and self._commands.get(key):
            return Blame(key, [f"The latest: {self._commands[key]}"])
        if signal == CONNECTIONS and self._python:
            return Blame(key, await self._python.diallers(key, replay))
        return Blame(key)


def _held(
    subject: Subject, known: dict[str, TcpSocket | None]
) -> Iterator[tuple[str, TcpSocket | None]]:
    """The kernel's table has every socket of the machine, so it is read only for new ones."""
    for pid in subject.family:
        with suppress(SandboxError):
            targets = processes.descriptors(pid)
            if new := [t for t in targets if t.startswith("socket:") and t not in known]:
                table = processes.tcp_sockets(pid)
                known.update({target: table.get(target) for target in new})
            yield from ((target, known.get(target)) for target in targets)


def _sort_of(target: str) -> str:
    if target.startswith("/"):
        return f"files in {PurePath(target).parent}"
    sort = re.sub(r":\[\d+\]", "", target)
    return "sockets that are closed by their peer, or not TCP" if sort == "socket" else sort
