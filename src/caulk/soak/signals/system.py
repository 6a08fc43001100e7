"""Reads the connections, descriptors, processes and memory of an operator in any language."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from caulk.sandbox import processes
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.operator_process import OperatorProcess
from caulk.sandbox.processes import TcpSocket
from caulk.soak.signals.python import THREADS, Python
from caulk.soak.signals.source import KIB, Blame, Nature, Reading, Replay, Signal, SignalSource

CONNECTIONS = Signal("connections", "connections", "connections")
DESCRIPTORS = Signal("descriptors", "descriptors", "descriptors")
SUBPROCESSES = Signal("subprocesses", "subprocesses", "processes")
RESIDENT = Signal("resident memory", "heap", "bytes", Nature.NOISY, floor=128 * KIB)
# With a heap signal, this need only catch what that misses, such as a C library's memory.
_RESIDENT_BESIDE_HEAP = replace(RESIDENT, floor=512 * KIB)
_MADE_UP = re.compile(r"caulk-sandbox-.*|tmp.+|.*\d.*")
"""Matches the name of a temporary folder, or a pid, which will differ in the next run."""


def listeners(operator: OperatorProcess) -> list[TcpSocket]:
    held = (each for pid in operator.process_tree for _, each in _held(pid, {}))
    return [each for each in held if each and not each.peer]


class System(SignalSource):
    def __init__(
        self,
        operator: OperatorProcess,
        name_peer: Callable[[str], str],
        python: Python | None,
        *,
        beside_heap: bool,
    ) -> None:
        self._operator, self._name_peer, self._python = operator, name_peer, python
        self._resident = _RESIDENT_BESIDE_HEAP if beside_heap else RESIDENT
        self._sockets: dict[str, TcpSocket | None] = {}
        self._commands: dict[str, str] = {}
        self._files: dict[str, str] = {}
        self._marked_pids = set(operator.process_tree)

    async def count(self) -> Reading:
        held = {pid: list(_held(pid, self._sockets)) for pid in self._operator.process_tree}
        serving = {each.port for its in held.values() for _, each in its if each and not each.peer}
        peers = {pid: Counter[str]() for pid in held}
        others = {pid: Counter[str]() for pid in held}
        for pid, its in held.items():
            for target, socket in its:
                if not socket:
                    others[pid][sort := _sort_of(target)] += 1
                    self._files[sort] = target
                elif socket.peer and socket.port in serving:
                    peers[pid][f"clients of port {socket.port}"] += 1
                elif socket.peer:
                    peers[pid][self._name_peer(socket.peer)] += 1
        threads: dict[int, Counter[str]] = {}
        children: Counter[str] = Counter()
        for index, pid in enumerate(self._operator.all_processes):
            with suppress(SandboxError):
                name, states = processes.name_of(pid), processes.thread_states(pid)
                if index:
                    key = f"{name} (ended, but never waited for)" if states == ["Z"] else name
                    children[key] += 1
                    self._commands[key] = " ".join(processes.arguments_of(pid))
                threads[pid] = Counter({f"threads of {name}": max(0, len(states) - 1)})
        reading: Reading = {
            CONNECTIONS: self._total(peers),
            DESCRIPTORS: self._total(others),
            SUBPROCESSES: children,
        }
        return reading if self._python else reading | {THREADS: self._total(threads)}

    async def read_memory(self) -> Reading:
        memory = {}
        for pid in self._operator.process_tree:
            with suppress(SandboxError):
                memory[pid] = Counter({"": processes.anonymous_bytes(pid)})
        return {self._resident: {"": self._total(memory)[""]}}

    async def mark(self) -> None:
        self._marked_pids = set(self._operator.process_tree)

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        if signal == self._resident:
            return Blame("resident memory", ["No heap signal shows what holds it."])
        if signal == SUBPROCESSES and self._commands.get(key):
            return Blame(key, [f"The latest: {self._commands[key]}"])
        if signal == DESCRIPTORS and self._files[key].startswith("/"):
            return Blame(key, [f"The latest: {self._files[key]}"])
        if signal == CONNECTIONS and self._python:
            return Blame(key, await self._python.diallers(key, replay))
        return Blame(key)

    def _total(self, counts: Mapping[int, Counter[str]]) -> Counter[str]:
        """Sums the counts. Of the processes started since `mark`, only the largest is included.

        Processes that pile up are a finding of their own, and what each of them holds is not
        another.
        """
        earlier, later = Counter[str](), Counter[str]()
        for pid, its in counts.items():
            if pid in self._marked_pids:
                earlier += its
            else:
                later |= its
        return earlier + later


def _held(pid: int, known: dict[str, TcpSocket | None]) -> Iterator[tuple[str, TcpSocket | None]]:
    """Pairs descriptors with TCP sockets. The slow socket table is read only for new sockets."""
    with suppress(SandboxError):
        targets = processes.descriptors(pid)
        if new := [t for t in targets if t.startswith("socket:") and t not in known]:
            table = processes.tcp_sockets(pid)
            known.update({target: table.get(target) for target in new})
        yield from ((target, known.get(target)) for target in targets)


def _sort_of(target: str) -> str:
    if target.startswith("/"):
        folder = Path(target).parent
        roots = (tempfile.gettempdir(), "/tmp", "/proc")  # A confined operator has its own /tmp.
        if root := next(filter(folder.is_relative_to, roots), None):
            steps = folder.relative_to(root).parts
            folder = Path(root, *("*" if _MADE_UP.fullmatch(each) else each for each in steps))
        return f"files in {folder}"
    sort = re.sub(r":\[\d+\]", "", target)
    return "sockets that are closed by their peer, or not TCP" if sort == "socket" else sort
