"""The event loop on which caulk's own programs run."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

import uvloop

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        return runner.run(main)


def _new_loop() -> asyncio.AbstractEventLoop:
    loop = uvloop.new_event_loop()
    loop.set_exception_handler(_report)
    return loop


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Logs the loop's errors, except a harmless one from uvloop.

    uvloop finishes a TLS handshake one loop iteration late. If connecting was cancelled in between,
    it writes to the socket that it has closed, and reports a fatal error although nothing is lost.
    """
    message, error = context["message"], str(context.get("exception"))
    if not (message == "Fatal error on SSL protocol" and error.endswith("the handler is closed")):
        loop.default_exception_handler(context)
