"""What is kept for one object's daemon."""

import asyncio
from dataclasses import dataclass

from caulk.kube.wire import Key


@dataclass(eq=False, slots=True)
class Daemon:
    key: Key
    uid: str
    digest: bytes
    """A digest of the spec that the daemon was started for."""
    task: asyncio.Task[None] | None = None
    """This is `None` once the daemon has ended."""
    cancelled: asyncio.TimerHandle | None = None
    """Once the daemon has been cancelled, the timer that reports it if it does not end."""
    last_problem: str = ""
