"""Hearing of each new task and socket.

Audit hooks would miss uvloop's connections, and slow everything else. So these are three narrow
taps: the loop's task factory, its ``create_connection``, and Python's own socket class. They are
in place only while an operator runs, and do nothing in a context that has no `Tracker`.
"""

import asyncio
import socket
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, Protocol

from caulk.runtime.guards.locations import CodeLocation
from caulk.runtime.state.shared_patch import shared_patch

_CONNECTORS = ("create_connection", "create_unix_connection", "create_datagram_endpoint")


class Tracker(Protocol):
    def location(self, frame: FrameType) -> CodeLocation | None: ...

    def made(self, thing: object, location: CodeLocation | None) -> None: ...


current_tracker: ContextVar[Tracker | None] = ContextVar("current_tracker", default=None)


@contextmanager
def installed(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    with shared_patch(socket, _hook_sockets), shared_patch(loop, lambda: _hook_loop(loop)):
        yield


@contextmanager
def _hook_sockets() -> Iterator[None]:
    original = socket.socket.__init__

    def __init__(self: socket.socket, *args: Any, **options: Any) -> None:
        original(self, *args, **options)
        if tracker := current_tracker.get():
            tracker.made(self, tracker.location(sys._getframe(1)))

    socket.socket.__init__ = __init__  # type: ignore[method-assign]
    try:
        yield
    finally:
        socket.socket.__init__ = original  # type: ignore[method-assign]


@contextmanager
def _hook_loop(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    original = loop.get_task_factory()

    def factory(loop: Any, work: Any, **options: Any) -> Any:
        task = (
            original(loop, work, **options)
            if original
            else asyncio.Task(work, loop=loop, **options)
        )
        context = options.get("context")
        if tracker := current_tracker.get() if context is None else context.get(current_tracker):
            tracker.made(task, tracker.location(sys._getframe(1)))
        return task

    loop.set_task_factory(factory)
    # asyncio's own loops make Python sockets, which are tapped already.
    names = () if isinstance(loop, asyncio.BaseEventLoop) else _CONNECTORS
    for name in names:
        setattr(loop, name, _hooked(getattr(loop, name)))
    try:
        yield
    finally:
        loop.set_task_factory(original)
        for name in names:
            delattr(loop, name)


def _hooked(connect: Callable[..., Any]) -> Callable[..., Coroutine[Any, Any, Any]]:
    async def hooked(*args: Any, **options: Any) -> Any:
        if (tracker := current_tracker.get()) is None or options.get("sock"):
            return await connect(*args, **options)
        location = tracker.location(sys._getframe(1))
        transport, protocol = await connect(*args, **options)
        tracker.made(transport, location)
        return transport, protocol

    return hooked
