"""Connections to anything outside Kubernetes: opened once, lent to passes, closed when idle.

Each connection lives in a task of its own, from its opening to its closing, in an empty context.
So libraries that tie a connection to a task are content, and no connection pins a pass.
"""

import asyncio
import contextvars
import inspect
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, TypeVarTuple

from caulk.kube.errors import Unreachable, UsageError
from caulk.kube.wire import Key
from caulk.runtime.controller import check_seconds
from caulk.runtime.current import Token, current_pass
from caulk.runtime.guards.guards import Guards
from caulk.runtime.secrets import Secrets

log = logging.getLogger("caulk")

T = TypeVar("T")
Args = TypeVarTuple("Args")

CLOSE_LIMIT = 10.0


class Pool(Generic[T, *Args]):
    """How to open and close one sort of connection. Made by `Operator.pool`."""

    def __init__(
        self, function: Callable[[*Args], AsyncIterator[T]], idle: float, limit: int, shared: bool
    ) -> None:
        self.name = function.__name__
        if not inspect.isasyncgenfunction(function):
            raise UsageError(f"{self.name} must be an `async def` that yields its connection once")
        if not isinstance(limit, int) or limit < 1:
            raise UsageError(f"limit= is a whole number, one or more, not {limit!r}")
        self._open = asynccontextmanager(function)
        self._idle = check_seconds("idle=", idle, zero=True)
        self._limit = limit
        self._shared = shared

    def __repr__(self) -> str:
        return f"<pool {self.name}>"


@dataclass(eq=False, slots=True, repr=False)  # the arguments hold passwords
class Connection:
    args: Hashable
    opened: asyncio.Event = field(default_factory=asyncio.Event)
    closing: asyncio.Event = field(default_factory=asyncio.Event)
    value: Any = None
    error: BaseException | None = None
    borrowers: int = 0
    retired: bool = False
    timer: asyncio.TimerHandle | None = None
    task: asyncio.Task[None] | None = None


class Lender:
    """One pool's connections while the operator runs."""

    def __init__(
        self, pool: Pool[Any, *tuple[Any, ...]], tasks: asyncio.TaskGroup, guards: Guards
    ) -> None:
        self.pool = pool
        self.connections: dict[Connection, None] = {}
        """The least recently returned comes first."""
        self._tasks = tasks
        self._guards = guards
        self._freed = asyncio.Event()
        self._waiting: list[Loans] = []

    async def borrow(self, args: tuple[Hashable, ...], borrower: "Loans") -> Connection:
        """The borrower must `give_back` the connection, which may still be opening."""
        while (connection := self._reuse(args)) is None:
            if len(self.connections) < self.pool._limit:
                connection = Connection(args)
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
                self._close(idle)  # to make room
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

    def give_back(self, connection: Connection, *, suspect: bool) -> None:
        """A `suspect` connection may be broken or mid-conversation, and is not lent again."""
        connection.borrowers -= 1
        connection.retired |= suspect
        if connection.borrowers or connection not in self.connections:
            return
        if connection.retired or not connection.opened.is_set():
            self._close(connection)
        else:
            self.connections[connection] = self.connections.pop(connection)
            connection.timer = asyncio.get_running_loop().call_later(
                self.pool._idle, self._close, connection, context=contextvars.Context()
            )
            self._freed.set()

    def retire(self, outdated: Callable[[Any], bool]) -> None:
        """Closes the connections with such arguments, each once its borrowers have finished."""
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
        stuck = Counter(each for loans in {*self._waiting} for each in loans.from_lender(self))
        if all(0 < each.borrowers == stuck[each] for each in self.connections):
            raise UsageError(
                f"all {self.pool._limit} of {self.pool} are held by passes that want more: "
                "raise its limit="
            )

    def _reuse(self, args: Hashable) -> Connection | None:
        # The most recently used, so that a surplus stays idle for long enough to be closed.
        for each in reversed(self.connections):
            if each.args == args and not each.retired and (self.pool._shared or not each.borrowers):
                return each
        return None

    def _close(self, connection: Connection) -> None:
        connection.retired = True
        connection.closing.set()
        if connection.timer:
            connection.timer.cancel()
        if connection.task and not connection.opened.is_set():
            connection.task.cancel()

    async def _hold(
        self, connection: Connection, args: tuple[Hashable, ...], secrets: Secrets
    ) -> None:
        # Drivers log what they connect with, which came from the Secrets that the pass had read.
        current_pass.set(token := Token("", "Pool", Key("", self.pool.name), secrets=secrets))
        try:
            with self._guards.around(f"pool {self.pool.name}", self.pool._open, lasting=True):
                async with (
                    asyncio.timeout(None) as limit,
                    self.pool._open(*args) as connection.value,
                ):
                    connection.opened.set()
                    await connection.closing.wait()
                    limit.reschedule(asyncio.get_running_loop().time() + CLOSE_LIMIT)
        except Exception as error:
            connection.error = error
            if connection.opened.is_set():  # only its type: the text may quote the arguments
                log.warning("A connection of %s ended badly: %s", self.pool, type(error).__name__)
        finally:
            connection.retired = True
            token.end()

    def _ended(self, connection: Connection) -> None:
        del self.connections[connection]
        if connection.timer:
            connection.timer.cancel()
        connection.error = connection.error or Unreachable(f"{self.pool} closed the connection")
        connection.value = connection.task = connection.timer = None
        connection.opened.set()
        self._freed.set()


class Loans:
    """What one pass has borrowed."""

    def __init__(self, lenders: Mapping[Any, Lender], secrets: Secrets) -> None:
        self.secrets = secrets
        self._lenders = lenders
        self._held: list[tuple[Lender, Connection]] = []
        self._ended = False
        self.used = False

    async def use(self, pool: Pool[Any, *tuple[Any, ...]], args: tuple[Any, ...]) -> Any:
        if not isinstance(pool, Pool) or (lender := self._lenders.get(pool)) is None:
            raise UsageError("ctx.use takes a function that this operator's @app.pool decorates")
        self.used = True
        connection = next((each for each in self.from_lender(lender) if each.args == args), None)
        if connection is None:
            connection = await lender.borrow(args, self)
            self._held.append((lender, connection))
            if self._ended:
                self.end(suspect=False)
                raise UsageError(f"the pass that asked for {pool} has ended")
        await connection.opened.wait()
        if connection.error:
            raise connection.error
        return connection.value

    def from_lender(self, lender: Lender) -> list[Connection]:
        return [each for by, each in self._held if by is lender and not each.error]

    def end(self, *, suspect: bool) -> None:
        self._ended = True
        while self._held:
            lender, connection = self._held.pop()
            lender.give_back(connection, suspect=suspect)
