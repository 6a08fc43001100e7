"""The hooks that tell the guards of each new task and socket.

Audit hooks would miss uvloop's connections, and slow everything else. So there are three narrow
hooks: the loop's task factory, its methods that connect, and Python's socket class. They are in
place only while an operator runs, and do nothing in a context that has no `Tracker`.
"""

import asyncio
import socket
from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, Protocol

from caulk.runtime.guards.internals import caller_frame, connectors
from caulk.runtime.guards.locations import CodeLocation
from caulk.runtime.state.shared_patch import shared_patch


class Tracker(Protocol):
    def location(self, frame: FrameType | None) -> CodeLocation | None: ...

    def made(self, thing: object, location: CodeLocation | None) -> None: ...


current_tracker: ContextVar[Tracker | None] = ContextVar("current_tracker", default=None)


@contextmanager
def installed(loop: asyncio.AbstractEventLoop, *, sockets: bool) -> Iterator[None]:
    """Installs the hook for tasks and, if `sockets` is true, the two hooks for sockets."""
    with ExitStack() as stack:
        stack.enter_context(shared_patch((_hook_tasks, loop), lambda: _hook_tasks(loop)))
        if sockets:
            stack.enter_context(shared_patch(socket, _hook_sockets))
            stack.enter_context(
                shared_patch((_hook_connectors, loop), lambda: _hook_connectors(loop))
            )
        yield


@contextmanager
def _hook_sockets() -> Iterator[None]:
    original = socket.socket.__init__

    def __init__(self: socket.socket, *args: Any, **options: Any) -> None:
        original(self, *args, **options)
        if tracker := current_tracker.get():
            tracker.made(self, tracker.location(caller_frame()))

    socket.socket.__init__ = __init__  # type: ignore[method-assign]
    try:
        yield
    finally:
        socket.socket.__init__ = original  # type: ignore[method-assign]


@contextmanager
def _hook_tasks(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    original = loop.get_task_factory()

    def factory(loop: Any, work: Any, **options: Any) -> Any:
        task = (
            original(loop, work, **options)
            if original
            else asyncio.Task(work, loop=loop, **options)
        )
        context = options.get("context")
        if tracker := current_tracker.get() if context is None else context.get(current_tracker):
            tracker.made(task, tracker.location(caller_frame()))
        return task

    loop.set_task_factory(factory)
    try:
        yield
    finally:
        loop.set_task_factory(original)


@contextmanager
def _hook_connectors(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    names = connectors(loop)
    for name in names:
        setattr(loop, name, _hooked(getattr(loop, name)))
    try:
        yield
    finally:
        for name in names:
            delattr(loop, name)


def _hooked(connect: Callable[..., Any]) -> Callable[..., Coroutine[Any, Any, Any]]:
    async def hooked(*args: Any, **options: Any) -> Any:
        if (tracker := current_tracker.get()) is None or options.get("sock"):
            return await connect(*args, **options)
        location = tracker.location(caller_frame())
        transport, protocol = await connect(*args, **options)
        tracker.made(transport, location)
        return transport, protocol

    return hooked
