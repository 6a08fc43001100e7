"""The parts of the interpreter and of the event loop that the guards use, but nobody promises.

A later Python or uvloop may take one away. The guards that need it are then turned off with a
warning, because a leak check is no reason to stop an operator.
"""

import asyncio
import logging
import socket
import sys
from types import FrameType

from caulk.runtime.spec.controller import Guard
from caulk.runtime.state.shared_patch import is_replaceable

log = logging.getLogger("caulk")

_CONNECTORS = ("create_connection", "create_unix_connection", "create_datagram_endpoint")


def caller_frame() -> FrameType | None:
    """Returns the frame that called the calling function, if the interpreter shows frames."""
    return sys._getframe(2) if hasattr(sys, "_getframe") else None  # noqa: SLF001


def thread_frame(thread: int) -> FrameType | None:
    """Returns the frame that another thread is executing at this moment."""
    return sys._current_frames().get(thread)  # noqa: SLF001


def connectors(loop: asyncio.AbstractEventLoop) -> tuple[str, ...]:
    """Names the loop's methods that connect without making a Python socket.

    asyncio's own loops have none, whereas uvloop makes its sockets in C.
    """
    return () if isinstance(loop, asyncio.BaseEventLoop) else _CONNECTORS


def unsupported_guards(loop: asyncio.AbstractEventLoop) -> frozenset[Guard]:
    """Returns the guards that cannot work on this interpreter and loop, and warns once of each."""
    causes: dict[Guard, str] = {}
    if not is_replaceable(socket.socket, "__init__"):
        causes["socket"] = "socket.socket.__init__ cannot be replaced"
    for name in connectors(loop):
        if not is_replaceable(loop, name):
            causes.setdefault("socket", f"the event loop's {name} cannot be replaced")
    if not hasattr(sys, "_getframe"):
        causes["task"] = causes["socket"] = "this Python has no sys._getframe"
    if not hasattr(sys, "_current_frames"):
        causes["blocking"] = "this Python has no sys._current_frames"
    for guard, cause in causes.items():
        log.warning("The %s guard is off, because %s", guard, cause)
    return frozenset(causes)
