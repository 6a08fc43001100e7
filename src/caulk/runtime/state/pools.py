"""Connections to anything outside Kubernetes: opened once, lent to passes, closed when idle.

Each connection is opened and closed in one task of its own, because some libraries require that.
The task has an empty context, so that no connection keeps a pass alive.
"""

import asyncio
import contextvars
import logging
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from caulk.kube.errors import Unreachable, UsageError
from caulk.kube.wire import Key
from caulk.runtime.spec.pool import PoolSpec
from caulk.runtime.state.handle import PassHandle, current_pass
from caulk.runtime.state.secrets import SeenSecrets

log = logging.getLogger("caulk")

CLOSE_LIMIT = 10.0


# There is no repr, because the arguments hold passwords.
@dataclass(eq=False, slots=True, repr=False)
class PooledConnection:
    args: Hashable
    opened: asyncio.Event = field(default_factory=asyncio.Event)
    closing: asyncio.Event = field(default_factory=asyncio.Event)
    value: Any = None
    error: BaseException | None = None
    borrowers: int = 0
    retired: bool = False
    timer: asyncio.TimerHandle | None = None
    task: asyncio.Task[None] | None = None


class RunningPool:
    """One pool's connections while the operator runs."""

    def __init__(
        self,
        pool: PoolSpec,
        tasks: asyncio.TaskGroup,
        guarded: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """`guarded` gives the block in which the leak guards watch one connection's task."""
        self.pool = pool
        self.connections: dict[PooledConnection, None] = {}
        """The open connections, with the least recently returned first."""
        self._tasks = tasks
        self._guarded = guarded
        self._freed = asyncio.Event()
        self._waiting: list[Borrowed] = []

    async def borrow(self, args: tuple[Hashable, ...], borrower: "Borrowed") -> PooledConnection:
        """Returns a connection that may still be opening. The borrower must `give_back` it."""
        while (connection := self._reuse(args)) is None:
            if len(self.connections) < self.pool.limit:
                connection = PooledConnection(args)
                self.connections[connection] = None
                connection.task = self._tasks.create_task(
                    self._hold(connection, args, borrower.secrets.copy()),
                    name=f"caulk: pool {self.pool.name}",
                    context=contextvars.Context(),
                )
                connection.task.add_done_callback(
                    lambda _, ended=connection: self._ended(ended),  # type: ignore[misc]
                    context=contextvars.Context(),
                )
                break
            idle = next((each for each in self.connections if not each.borrowers), None)
            if idle and not any(each.closing.is_set() for each in self.connections):
                self._close(idle)  # An idle connection with other arguments makes room.
            self._waiting.append(borrower)
            try:
                self._refuse_deadlock()
                self._freed.clear()
                await self._freed.wait()
            finally:
                self._waiting.remove(borrower)
        connection.borrowers += 1
        if connection.timer:
            connection.timer.cancel()
        return connection

    def give_back(self, connection: PooledConnection, *, suspect: bool) -> None:
        """Takes a connection back.

        A `suspect` one may be broken or in mid-request, so it is closed.
        """
        connection.borrowers -= 1
        connection.retired |= suspect
        if connection.borrowers or connection not in self.connections:
            return
        if connection.retired or not connection.opened.is_set():
            self._close(connection)
        else:
            self.connections[connection] = self.connections.pop(connection)
            connection.timer = asyncio.get_running_loop().call_later(
                self.pool.idle, self._close, connection, context=contextvars.Context()
            )
            self._freed.set()

    def retire(self, outdated: Callable[[Any], bool]) -> None:
        """Closes the connections whose arguments are outdated, once each has been given back."""
        for connection in self.connections:
            if outdated(connection.args):
                connection.retired = True
                if not connection.borrowers:
                    self._close(connection)

    async def close(self) -> None:
        for connection in self.connections:
            self._close(connection)
        if tasks := [each.task for each in self.connections if each.task]:
            await asyncio.wait(tasks)

    def _refuse_deadlock(self) -> None:
        stuck = Counter(each for borrowed in {*self._waiting} for each in borrowed.from_pool(self))
        if all(0 < each.borrowers == stuck[each] for each in self.connections):
            raise UsageError(
                f"all {self.pool.limit} of {self.pool} are held by passes that want more: "
                "raise its limit="
            )

    def _reuse(self, args: Hashable) -> PooledConnection | None:
        # The most recently used connection is preferred, so that any surplus stays idle for long
        # enough to be closed.
        for each in reversed(self.connections):
            if each.args == args and not each.retired and (self.pool.shared or not each.borrowers):
                return each
        return None

    def _close(self, connection: PooledConnection) -> None:
        connection.retired = True
        connection.closing.set()
        if connection.timer:
            connection.timer.cancel()
        if connection.task and not connection.opened.is_set():
            connection.task.cancel()

    async def _hold(
        self, connection: PooledConnection, args: tuple[Hashable, ...], secrets: SeenSecrets
    ) -> None:
        # Drivers log what they connect with, which came from the Secrets that the pass had read.
        current_pass.set(handle := PassHandle("", "Pool", Key("", self.pool.name), secrets=secrets))
        try:
            with self._guarded():
                async with (
                    asyncio.timeout(None) as limit,
                    self.pool.open(*args) as connection.value,
                ):
                    connection.opened.set()
                    await connection.closing.wait()
                    limit.reschedule(asyncio.get_running_loop().time() + CLOSE_LIMIT)
        except Exception as error:
            connection.error = error
            # Only the error's type is logged, because its text may quote the arguments.
            if connection.opened.is_set():
                log.warning("A connection of %s ended badly: %s", self.pool, type(error).__name__)
        finally:
            connection.retired = True
            handle.end()

    def _ended(self, connection: PooledConnection) -> None:
        del self.connections[connection]
        if connection.timer:
            connection.timer.cancel()
        connection.error = connection.error or Unreachable(f"{self.pool} closed the connection")
        connection.value = connection.task = connection.timer = None
        connection.opened.set()
        self._freed.set()


class Borrowed:
    """The connections that one pass has borrowed."""

    def __init__(self, pools: Mapping[PoolSpec, RunningPool], secrets: SeenSecrets) -> None:
        self.secrets = secrets
        self._pools = pools
        self._held: list[tuple[RunningPool, PooledConnection]] = []
        self._ended = False
        self.used = False

    async def use(self, pool: PoolSpec | None, args: tuple[Any, ...]) -> Any:
        if pool is None or (running := self._pools.get(pool)) is None:
            raise UsageError("ctx.use takes a function that this operator's @app.pool decorates")
        self.used = True
        connection = next((each for each in self.from_pool(running) if each.args == args), None)
        if connection is None:
            connection = await running.borrow(args, self)
            self._held.append((running, connection))
            if self._ended:
                self.end(suspect=False)
                raise UsageError(f"the pass that asked for {pool} has ended")
        await connection.opened.wait()
        if connection.error:
            raise connection.error
        return connection.value

    def from_pool(self, running: RunningPool) -> list[PooledConnection]:
        return [each for by, each in self._held if by is running and not each.error]

    def end(self, *, suspect: bool) -> None:
        self._ended = True
        while self._held:
            running, connection = self._held.pop()
            running.give_back(connection, suspect=suspect)
