"""Connections to anything outside Kubernetes: opened once, lent to passes, closed when idle.

Each connection is opened, reset, checked and closed in one task of its own, because some libraries
require that. The task has an empty context, so that no connection keeps a pass alive.
"""

import asyncio
import contextvars
import inspect
import logging
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from caulk.kube.errors import Unreachable, UsageError
from caulk.kube.http.transport import Transport
from caulk.kube.wire import Key
from caulk.runtime.spec.pool import PoolSpec
from caulk.runtime.state.handle import PassHandle, current_pass
from caulk.runtime.state.mistakes import Mistakes
from caulk.runtime.state.secrets import SeenSecrets
from caulk.runtime.state.threads import Threads

if TYPE_CHECKING:
    from caulk.runtime.state.blocking_connection import BlockingConnection

log = logging.getLogger("caulk")

CLOSE_LIMIT = 10.0
"""The seconds that closing a connection may take, and likewise resetting or checking it."""


# There is no repr, because the arguments hold passwords.
@dataclass(eq=False, slots=True, repr=False)
class PooledConnection:
    args: Hashable
    opened: asyncio.Event = field(default_factory=asyncio.Event)
    """This is set while the connection can be used, or once it has ended."""
    called: asyncio.Event = field(default_factory=asyncio.Event)
    """This tells the connection's task that there is something to do."""
    was_opened: bool = False
    closing: bool = False
    overdue: bool = False
    """Whether its thread has taken too long to close it."""
    dirty: bool = False
    """Whether a pass has had it since it was last reset."""
    needs_check: bool = False
    unfit: bool = False
    """Whether it ended while a pass was waiting for it to be reset or checked."""
    thread: "BlockingConnection | None" = None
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
        threads: Threads,
        mistakes: Mistakes,
    ) -> None:
        """`guarded` gives the block in which the leak guards watch one connection's task."""
        self.pool = pool
        self.connections: dict[PooledConnection, None] = {}
        """The open connections, with the least recently returned first."""
        self._tasks = tasks
        self._guarded = guarded
        self._threads = threads
        self._mistakes = mistakes
        self._warned = False
        self._abandoned: asyncio.Future[None] = asyncio.get_running_loop().create_future()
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
            idle = next((c for c in self.connections if not (c.borrowers or c.closing)), None)
            if idle and not any(c.closing and not c.overdue for c in self.connections):
                self._close(idle)  # An idle connection with other arguments makes room.
            self._waiting.append(borrower)
            try:
                self._refuse_deadlock()
                self._freed.clear()
                await self._freed.wait()
            finally:
                self._waiting.remove(borrower)
        if self.pool.check and connection.was_opened and not connection.borrowers:
            connection.needs_check = True
            self._call(connection)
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
        if connection.retired or not connection.was_opened:
            self._close(connection)
        else:
            if connection.dirty:
                self._call(connection)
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
            await asyncio.wait(tasks, timeout=CLOSE_LIMIT if self.pool.blocking else None)
            self._abandoned.set_result(None)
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

    def _call(self, connection: PooledConnection) -> None:
        """Has the connection's task reset or check it. Borrowers wait until that is done."""
        connection.opened.clear()
        connection.called.set()

    def _close(self, connection: PooledConnection) -> None:
        if connection.closing:
            return
        connection.retired = connection.closing = True
        connection.called.set()
        if connection.timer:
            connection.timer.cancel()
        if self.pool.blocking:
            connection.timer = asyncio.get_running_loop().call_later(
                CLOSE_LIMIT, self._overdue, connection, context=contextvars.Context()
            )
        if connection.task and not connection.was_opened:
            connection.task.cancel()

    def _overdue(self, connection: PooledConnection) -> None:
        log.warning(
            "A connection of %s is still in its thread after %g s, and counts against the limit "
            "until it is closed: give the client a time-out",
            self.pool,
            CLOSE_LIMIT,
        )
        connection.overdue = True
        self._freed.set()

    def _open(self, connection: PooledConnection, args: tuple[Hashable, ...]) -> Any:
        if not self.pool.blocking:
            return self.pool.open(*args)
        from caulk.runtime.state import blocking_connection

        connection.thread = blocking_connection.BlockingConnection(self._threads, self._abandoned)
        return connection.thread.open(self.pool.open(*args))

    async def _serve(self, connection: PooledConnection) -> None:
        """Resets and checks an open connection when asked, until it is to be closed."""
        connection.was_opened = True
        self._warn_of_transactions(connection.value)
        try:
            while not connection.closing:
                if not connection.called.is_set():
                    connection.opened.set()
                await connection.called.wait()
                connection.called.clear()
                await self._reset(connection)
                if connection.needs_check and not connection.closing:
                    connection.needs_check = False
                    await self._step(connection, "check", self.pool.check)
        finally:
            # Some clients commit as they close, so what a failed pass left is undone first.
            await self._reset(connection)

    async def _reset(self, connection: PooledConnection) -> None:
        if connection.dirty:
            connection.dirty = False
            await self._step(connection, "reset", self.pool.reset)

    async def _step(self, connection: PooledConnection, name: str, function: Any) -> None:
        try:
            async with asyncio.timeout(CLOSE_LIMIT):
                if connection.thread and not inspect.iscoroutinefunction(function):
                    result = await connection.thread.call(function, connection.value)
                else:
                    result = function(connection.value)
                if inspect.isawaitable(result):
                    result = await result
            if result is not False or name == "reset":
                return
            reason = "it gave False"
        except Exception as error:
            reason = type(error).__name__  # The error's text may quote the arguments.
        log.warning("Closing a connection of %s, whose %s failed: %s", self.pool, name, reason)
        self._close(connection)
        # A pass that is waiting for this connection asks for another.
        connection.unfit, connection.error = True, Unreachable(f"{name} failed")
        connection.opened.set()

    def _warn_of_transactions(self, value: object) -> None:
        pool = self.pool
        if not (self._warned or pool.reset or pool.shared) and hasattr(type(value), "rollback"):
            self._warned = True
            self._mistakes.warn(
                f"{pool} has no reset=, so a transaction that one pass leaves open goes on in the "
                "next: give it reset=lambda connection: connection.rollback()"
            )

    async def _hold(
        self, connection: PooledConnection, args: tuple[Hashable, ...], secrets: SeenSecrets
    ) -> None:
        # Drivers log what they connect with, which came from the Secrets that the pass had read.
        current_pass.set(handle := PassHandle("", "Pool", Key("", self.pool.name), secrets=secrets))
        try:
            with self._guarded():
                async with (
                    asyncio.timeout(None) as limit,
                    self._open(connection, args) as connection.value,
                ):
                    await self._serve(connection)
                    limit.reschedule(asyncio.get_running_loop().time() + CLOSE_LIMIT)
        except Exception as error:
            connection.error = error
            # Only the error's type is logged, because its text may quote the arguments.
            if connection.was_opened:
                log.warning("A connection of %s ended badly: %s", self.pool, type(error).__name__)
        finally:
            connection.retired = True
            handle.end()

    def _ended(self, connection: PooledConnection) -> None:
        del self.connections[connection]
        if connection.timer:
            connection.timer.cancel()
        connection.error = connection.error or Unreachable(f"{self.pool} closed the connection")
        connection.value = connection.task = connection.timer = connection.thread = None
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
        if Transport.dry_run and not pool.dry_run:
            Transport.dry_run.stop(f"pool {pool.name} is not declared safe with dry_run=True")
        self.used = True
        while True:
            connection = next((each for each in self.from_pool(running) if each.args == args), None)
            if connection is None:
                connection = await running.borrow(args, self)
                self._held.append((running, connection))
                if self._ended:
                    self.end(suspect=False)
                    raise UsageError(f"the pass that asked for {pool} has ended")
            await connection.opened.wait()
            if not connection.unfit:
                break
        if connection.error:
            raise connection.error
        connection.dirty = pool.reset is not None
        return connection.value

    def from_pool(self, running: RunningPool) -> list[PooledConnection]:
        return [each for by, each in self._held if by is running and not each.error]

    def end(self, *, suspect: bool) -> None:
        self._ended = True
        while self._held:
            running, connection = self._held.pop()
            running.give_back(connection, suspect=suspect)
