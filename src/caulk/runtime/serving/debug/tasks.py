"""Tasks grouped by where they wait. A leak shows as one group that keeps growing."""

import asyncio
import gc
import inspect
from collections.abc import Iterator
from types import FrameType
from typing import Any

NAMED = 5
"""The most tasks that are named in each group."""
DEEPEST = 200


def report() -> str:
    groups: dict[tuple[str, ...], list[str]] = {}
    for task in asyncio.all_tasks():
        stack = tuple(
            f"{frame.f_code.co_filename}:{frame.f_lineno} in {frame.f_code.co_qualname}"
            for frame in _frames(task.get_coro())
        )
        groups.setdefault(stack, []).append(task.get_name())
    lines = [f"{sum(map(len, groups.values()))} tasks"]
    for stack, names in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        shown = ", ".join(sorted(names)[:NAMED]) + (", ..." if len(names) > NAMED else "")
        lines += ["", f"{len(names)} of: {shown}", *(f"  {place}" for place in stack)]
    return "\n".join(lines) + "\n"


def _frames(awaited: Any) -> Iterator[FrameType]:
    """Yields the frames of a chain of awaits, outermost first. `Task.get_stack` gives only one."""
    for _ in range(DEEPEST):
        if inspect.iscoroutine(awaited):
            frame, awaited = awaited.cr_frame, awaited.cr_await
        elif inspect.isasyncgen(awaited):
            frame, awaited = awaited.ag_frame, awaited.ag_await
        elif inspect.isgenerator(awaited):
            frame, awaited = awaited.gi_frame, awaited.gi_yieldfrom
        else:
            # The awaitables that `async for` and `__await__` make have no attribute for the
            # coroutine that they drive, but the garbage collector knows it.
            inside = gc.get_referents(awaited)
            awaited = next(
                (x for x in inside if inspect.isasyncgen(x) or inspect.iscoroutine(x)), None
            )
            if awaited is None:
                return
            continue
        if frame:
            yield frame
