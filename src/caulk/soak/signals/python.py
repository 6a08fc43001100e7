"""Reads a Python program's tasks, threads and heap from the probe that runs inside it."""

import asyncio
import json
import os
import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from caulk.soak.signals import stacks
from caulk.soak.signals.frames import Frame, Ownership
from caulk.soak.signals.source import (
    KIB,
    Blame,
    Nature,
    Reading,
    Replay,
    Signal,
    SignalSource,
    SignalUnreadable,
)
from caulk.soak.signals.stacks import Stack

TASKS = Signal("tasks", "tasks", "tasks")
THREADS = Signal("threads", "threads", "threads")
HEAP = Signal("heap", "heap", "bytes", Nature.NOISY, floor=8 * KIB)

_PROBE = Path(__file__).with_name("probe") / "sitecustomize.py"
_TIMEOUT = 120


def variables(folder: Path) -> dict[str, str]:
    """Variables that make each Python process listen in the folder, on a socket named by pid."""
    folder.mkdir()
    shutil.copy(_PROBE, folder)
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return {"PYTHONPATH": path, "CAULK_PROBES": str(folder)}


class Python(SignalSource):
    def __init__(self, sockets: Sequence[Path]) -> None:
        self._sockets = sockets
        self._marked: dict[Signal, stacks.Stacks] = {}

    @classmethod
    async def attach(cls, folder: Path, pids: Sequence[int]) -> "Python | None":
        """Attaches to those of the processes that have a probe, or gives `None` if none has."""
        answering = []
        for socket in (folder / str(pid) for pid in pids):
            try:
                await _ask(socket, "attach")
            except SignalUnreadable:
                continue
            answering.append(socket)
        return cls(answering) if answering else None

    async def count(self) -> Reading:
        return {each: stacks.by_entry(await self._stacks(each.name)) for each in (TASKS, THREADS)}

    async def read_memory(self) -> Reading:
        return {HEAP: {"": sum(await self._ask("heap"))}}

    async def mark(self) -> None:
        self._marked = {each: await self._stacks(each.name) for each in (TASKS, THREADS)}

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        if signal == HEAP:
            return await self._blame_heap(replay)
        growth = stacks.grown(self._marked[signal], await self._stacks(signal.name))
        growth = {stack: count for stack, count in growth.items() if stacks.entry(stack) == key}
        return await self._blame(growth, signal.unit) or Blame(key)

    async def diallers(self, peer: str, replay: Replay) -> list[str]:
        """The stacks that connect to a peer. uvloop raises no audit event, so it shows none."""
        await self._ask("note_diallers")
        await replay()
        noted = [each for answer in await self._ask("diallers") for each in answer]
        counts = {_stack(frames): n for port, frames, n in noted if peer.endswith(f":{port}")}
        blame = await self._blame(counts, "connections")
        return blame.evidence if blame else []

    async def _blame_heap(self, replay: Replay) -> Blame:
        """Traces whole stacks only to find a culprit, since that slows a program severalfold."""
        await self._ask("trace_deeply")
        await replay()
        before = await self._stacks("allocations")
        await replay()
        growth = stacks.grown(before, await self._stacks("allocations"))
        await self._ask("trace_cheaply")
        return await self._blame(growth, "bytes") or Blame("the Python heap")

    async def _blame(self, growth: stacks.Stacks, unit: str) -> Blame | None:
        """Blames a frame, after giving each the full name of its function."""
        growth = {stack: amount for stack, amount in growth.items() if amount}
        frames = list({frame for stack in growth for frame in stack})
        names = (await self._ask(f"full_names {json.dumps(frames)}"))[0]
        named = {f: f._replace(function=name) for f, name in zip(frames, names, strict=True)}
        own = {package for answer in await self._ask("own_packages") for package in answer}
        growth = {tuple(map(named.__getitem__, stack)): n for stack, n in growth.items()}
        return stacks.blame(growth, unit, Ownership(own))

    async def _stacks(self, question: str) -> dict[Stack, float]:
        counts: dict[Stack, float] = {}
        for answer in await self._ask(question):
            for frames, count in answer:
                counts[_stack(frames)] = counts.get(_stack(frames), 0) + count
        return counts

    async def _ask(self, question: str) -> list[Any]:
        """Asks every probe. Only the main process must answer, since its helpers may have ended."""
        answers = []
        for socket in self._sockets:
            try:
                answers.append(await _ask(socket, question))
            except SignalUnreadable:
                if socket == self._sockets[0]:
                    raise
        return answers


def _stack(frames: list[list[Any]]) -> Stack:
    return tuple(Frame(*frame) for frame in frames)


async def _ask(socket: Path, question: str) -> Any:
    try:
        async with asyncio.timeout(_TIMEOUT):
            reader, writer = await asyncio.open_unix_connection(str(socket))
            with closing(writer):
                writer.write(f"{question}\n".encode())
                reply = json.loads(await reader.read())
    except (OSError, ValueError) as error:
        raise SignalUnreadable(f"the Python probe does not answer: {error!r}") from None
    if "error" in reply:
        raise SignalUnreadable(f"the Python probe failed: {reply['error']}")
    return reply["answer"]
