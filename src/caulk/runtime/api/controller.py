"""The public face of a controller."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeAlias, TypeVar

from caulk.kube.wire import Key
from caulk.runtime.api.context import Context
from caulk.runtime.process.launch import Launcher
from caulk.runtime.spec.controller import ControllerSpec

T = TypeVar("T")
Handler: TypeAlias = Callable[[T, Context], Awaitable[None]]
DaemonFunction: TypeAlias = Callable[[T, Callable[[], None]], Awaitable[None]]


class Controller(Generic[T]):
    """Keeps the objects of one kind reconciled. Made by `Operator.controller`."""

    def __init__(self, spec: ControllerSpec, launcher: Launcher) -> None:
        self._inner = spec
        self._launcher = launcher
        self.kind = spec.kind
        self.name = spec.name

    def reconcile(self, function: Handler[T]) -> Handler[T]:
        """Decorates the function that makes the world match one object."""
        return self._inner.set_handler("reconcile", function)

    def finalize(self, function: Handler[T]) -> Handler[T]:
        """Decorates the function that cleans up after one object, which stays until it returns."""
        return self._inner.set_handler("finalize", function)

    def daemon(self, function: DaemonFunction[T]) -> DaemonFunction[T]:
        """Decorates a long-lived task for each object, which is given the object and `wake`.

        It starts on the leader after the object's first pass. It is restarted after the back-off if
        it raises, and with the new object when the spec changes. It is cancelled before `finalize`,
        and when the object goes or stops matching. Calling `wake` asks for a pass.
        """
        return self._inner.set_handler("daemon", function)

    def forget(self, function: Callable[[str], None]) -> Callable[[str], None]:
        """Decorates a plain function that drops what this process holds for an object, by its UID.

        It is called after the object's last pass: when it has gone, has stopped matching, or the
        operator stops. Unlike `finalize` it needs no finalizer, so it cannot be bypassed.
        """
        self._inner.set_forget(function)
        return function

    def wake(self, name: str, *, namespace: str = "") -> None:
        """Queues an object to be reconciled, for a reason that Kubernetes cannot see.

        Does nothing if there is no such object, or the operator is not running.
        """
        self._launcher.wake(self._inner, Key(namespace, name))
