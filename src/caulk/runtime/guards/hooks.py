"""Hearing of each new task and socket.

Audit hooks would miss uvloop's connections, and slow everything else. So these are three narrow
taps: the loop's task factory, its ``create_connection``, and Python's own socket class. They are
in place only while an operator runs, and do nothing in a context that has no `Maker`.
"""

import asyncio
import socket
import sys
from collections.abc import Callable, Coroutine, Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, Protocol

from caulk.runtime.guards.sites import Site

_CONNECTORS = ("create_connection", "create_unix_connection", "create_datagram_endpoint")


class Maker(Protocol):
    def site(self, frame: FrameType) -> Site | None: ...

    def made(self, thing: object, site: Site | None) -> None: ...


current_maker: ContextVar[Maker | None] = ContextVar("current_maker", default=None)

_installed: dict[Hashable, tuple[ExitStack, set[object]]] = {}


@contextmanager
def installed(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    with shared(socket, _tap_sockets), shared(loop, lambda: _tap_loop(loop)):
        yield


@contextmanager
def shared(key: Hashable, tap: Callable[[], AbstractContextManager[None]]) -> Iterator[None]:
    """Operators in one process share each tap, and may stop in any order."""
    if key not in _installed:
        _installed[key] = ExitStack(), set()
        _installed[key][0].enter_context(tap())
    stack, users = _installed[key]
    users.add(me := object())
    try:
        yield
    finally:
        users.remove(me)
        if not users:
            del _installed[key]
            stack.close()


@contextmanager
def _tap_sockets() -> Iterator[None]:
    original = socket.socket.__init__

    def __init__(self: socket.socket, *args: Any, **options: Any) -> None:
        original(self, *args, **options)
        if maker := current_maker.get():
            maker.made(self, maker.site(sys._getframe(1)))

    socket.socket.__init__ = __init__  # type: ignore[method-assign]
    try:
        yield
    finally:
        socket.socket.__init__ = original  # type: ignore[method-assign]


@contextmanager
def _tap_loop(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    original = loop.get_task_factory()

    def factory(loop: Any, work: Any, **options: Any) -> Any:
        task = (
            original(loop, work, **options)
            if original
            else asyncio.Task(work, loop=loop, **options)
        )
        context = options.get("context")
        if maker := current_maker.get() if context is None else context.get(current_maker):
            maker.made(task, maker.site(sys._getframe(1)))
        return task

    loop.set_task_factory(factory)
    # asyncio's own loops make Python sockets, which are tapped already.
    names = () if isinstance(loop, asyncio.BaseEventLoop) else _CONNECTORS
    for name in names:
        setattr(loop, name, _tapped(getattr(loop, name)))
    try:
        yield
    finally:
        loop.set_task_factory(original)
        for name in names:
            delattr(loop, name)


def _tapped(connect: Callable[..., Any]) -> Callable[..., Coroutine[Any, Any, Any]]:
    async def tapped(*args: Any, **options: Any) -> Any:
        if (maker := current_maker.get()) is None or options.get("sock"):
            return await connect(*args, **options)
        site = maker.site(sys._getframe(1))
        transport, protocol = await connect(*args, **options)
        maker.made(transport, site)
        return transport, protocol

    return tapped
