"""The public face of a pass."""

import logging
from collections.abc import Callable, Coroutine, Hashable, Mapping, Sequence
from subprocess import CompletedProcess
from typing import Any, AnyStr, Literal, TypeVar, TypeVarTuple, cast, overload

from caulk.kube.codec import Json
from caulk.kube.kinds import Kind, KindLike
from caulk.kube.selectors import Labels
from caulk.runtime.api.pool import Pool
from caulk.runtime.spec.checks import check_reason
from caulk.runtime.spec.faces import unwrap
from caulk.runtime.state.logs import PassLog
from caulk.runtime.verbs.children import ChildOptions
from caulk.runtime.verbs.listing import Listing
from caulk.runtime.verbs.pass_scope import Binding
from caulk.runtime.verbs.readiness import require_ready

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Context:
    """The actions that a pass may take. A context is valid only during its own pass.

    Wherever a namespace can be left out, it is that of the pass's object.
    """

    def __init__(self, binding: Binding) -> None:
        self._inner = binding

    @property
    def log(self) -> logging.LoggerAdapter[logging.Logger]:
        """A logger whose records name this object, and hide the credentials in Secrets."""
        return PassLog(self._inner.handle)

    @overload
    async def get(
        self, kind: type[T], name: str, *, namespace: str | None = None, live: bool = False
    ) -> T | None: ...
    @overload
    async def get(
        self, kind: Kind, name: str, *, namespace: str | None = None, live: bool = False
    ) -> Json | None: ...
    async def get(
        self, kind: KindLike, name: str, *, namespace: str | None = None, live: bool = False
    ) -> Any:
        """The object, or `None`. A change to it, or its appearing, wakes this object.

        With `live` the server is asked, which is wise before acting on an absence for good.
        """
        verbs = self._inner.verbs
        return await verbs.run(verbs.reads.get(kind, name, namespace, live))

    @overload
    async def list(
        self,
        kind: type[T],
        *,
        namespace: str | None = None,
        labels: Labels = None,
        index: tuple[str, Hashable] | None = None,
    ) -> Listing[T]: ...
    @overload
    async def list(
        self,
        kind: Kind,
        *,
        namespace: str | None = None,
        labels: Labels = None,
        index: tuple[str, Hashable] | None = None,
    ) -> Listing[Json]: ...
    async def list(
        self,
        kind: KindLike,
        *,
        namespace: str | None = None,
        labels: Labels = None,
        index: tuple[str, Hashable] | None = None,
    ) -> Listing[Any]:
        """Objects of a kind in ``watches=``. ``namespace="*"`` means every namespace."""
        verbs = self._inner.verbs
        return await verbs.run(verbs.reads.list(kind, namespace, labels, index))

    @overload
    async def children(self, kind: type[T]) -> Listing[T]: ...
    @overload
    async def children(self, kind: Kind) -> Listing[Json]: ...
    async def children(self, kind: KindLike) -> Listing[Any]:
        """This object's children of one kind, in any namespace."""
        verbs = self._inner.verbs
        return await verbs.run(verbs.children.list(kind))

    def apply(
        self,
        obj: T,
        *,
        adopt: bool | Callable[[T], bool] = False,
        retain: bool = False,
        controlling: bool = True,
        recreate: bool | Literal["orphan"] = False,
        initial: Sequence[str] = (),
    ) -> Coroutine[Any, Any, T]:
        """Makes a child and keeps it so. Returns it as the server has it.

        Say all that you want of it each time: what you stop saying is removed. Nothing is sent
        if neither that nor those parts of the child have changed.

        adopt
            Take over a namesake that nobody else controls, which otherwise raises `NotOurs`.
            A function is given the namesake, and says whether to.
        retain
            The child outlives its owner, and `prune` spares it.
        controlling
            `False` leaves the controlling owner reference for another controller to take.
        recreate
            Replace the child if an immutable field has changed. With "orphan" its dependents stay.
        initial
            Paths such as "spec.replicas", which are set at creation and then left to others.
        """
        options = ChildOptions(False, adopt, retain, controlling, recreate, initial)
        return self._inner.verbs.children.put(obj, options)

    def create(
        self, obj: T, *, adopt: bool | Callable[[T], bool] = False, retain: bool = False
    ) -> Coroutine[Any, Any, T]:
        """Makes a child if it is not there, and otherwise returns it untouched.

        Adopting a namesake only marks it as this object's. `retain` follows the latest call.
        """
        return self._inner.verbs.children.put(
            obj, ChildOptions(True, adopt, retain, controlling=True)
        )

    def require_ready(self, *objects: object) -> None:
        """Raises `Wait` until all these objects are ready, and `Fail` if one has failed.

        Give it what `apply` or `get` has returned. A change to any of them wakes this object.
        """
        require_ready(self._inner.verbs.scope, objects)

    async def patch(
        self, obj: T, patch: Mapping[str, Any], *, if_unchanged: bool = False, subresource: str = ""
    ) -> T:
        """Edits an object without owning or creating it. In `patch`, `None` removes a field.

        Nothing is sent if nothing would change. With `if_unchanged`, a change since `obj` was
        read raises `Conflict`. A `subresource` is declared as in ``edits=[(Deployment, "scale")]``.
        """
        verbs = self._inner.verbs
        return cast(T, await verbs.run(verbs.edits.patch(obj, patch, if_unchanged, subresource)))

    async def delete(self, obj: object, *, if_unchanged: bool = False) -> None:
        """Deletes that very object, if it is still there, and never a later namesake.

        With `if_unchanged`, raises `Conflict` if it has changed since it was read.
        """
        verbs = self._inner.verbs
        await verbs.run(verbs.edits.delete(obj, if_unchanged))

    async def prune(self, *kinds: KindLike) -> None:
        """Deletes the children of these kinds that this pass has neither applied nor created.

        It deletes nothing if an apply has failed, or this object has changed, during the pass.
        """
        verbs = self._inner.verbs
        await verbs.run(verbs.children.prune(kinds))

    async def exec(
        self,
        pod: object,
        command: Sequence[str],
        *,
        container: str | None = None,
        stdin: str | bytes | None = None,
    ) -> CompletedProcess[str]:
        """Runs a program in that very pod, with no shell, and returns its `stdout` and `stderr`.

        An exit code other than 0 raises `CommandFailed`. Pass credentials in `stdin`, because the
        arguments are part of a URL, which audit logs keep.
        """
        verbs = self._inner.verbs
        return await verbs.run(verbs.pods.exec(pod, command, container, stdin), timed=False)

    async def logs(
        self,
        pod: object,
        *,
        container: str | None = None,
        tail: int | None = None,
        previous: bool = False,
    ) -> str:
        """That very pod's log, or its last `tail` lines. `previous` is from before a restart."""
        verbs = self._inner.verbs
        return await verbs.run(verbs.pods.logs(pod, container, tail, previous))

    async def evict(self, pod: object) -> None:
        """Deletes that very pod, unless a disruption budget forbids it, which raises `Wait`."""
        verbs = self._inner.verbs
        await verbs.run(verbs.pods.evict(pod))

    async def port_forward(self, pod: object, port: int) -> int:
        """Returns a port on 127.0.0.1 that leads to that very pod's port until the pass ends."""
        verbs = self._inner.verbs
        return await verbs.run(verbs.pods.port_forward(pod, port, self._inner.scope.forwards))

    async def use(self, pool: Pool[T, *Args], *args: *Args) -> T:
        """Borrows a connection that was opened with these arguments, until the pass ends."""
        spec = unwrap(pool) if isinstance(pool, Pool) else None
        return cast(T, await self._inner.scope.borrowed.use(spec, args))

    def name(self, *parts: str | int) -> str:
        """A name for a child, valid for any kind: the same for this object and these parts."""
        return self._inner.scope.owner.names.generate(parts)

    def condition(
        self, type: str, status: bool | None, reason: str = "", message: str = ""
    ) -> None:
        """Sets a condition in this object's status; `None` is Unknown. Others' are kept."""
        self._inner.scope.set_condition(type, status, reason, message)

    def event(self, reason: str, message: str, *, warning: bool = False) -> None:
        """Records a Kubernetes Event about this object. Repeats are counted and rationed."""
        self._inner.scope.event(check_reason(reason), str(message), warning=warning)

    def reveal(self, value: AnyStr) -> AnyStr:
        """Marks a text as public for this pass, and returns it.

        Wherever it stands whole, in the status or in a message, nothing in it is hidden.
        """
        self._inner.scope.handle.secrets.reveal(value)
        return value

    def again(self, after: float) -> None:
        """Asks for this object to be reconciled again within `after` seconds."""
        self._inner.scope.repeat_within(after)
