"""A controller as its author declares it. `engine` is the same thing at work."""

import inspect
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from caulk.kube.errors import UsageError
from caulk.kube.kinds import KindLike, kind_of
from caulk.kube.selectors import Labels, LabelSelector, is_label_key
from caulk.kube.wire import Key
from caulk.runtime.declarations import Declarations
from caulk.runtime.guards.findings import Guard

if TYPE_CHECKING:
    from caulk.runtime.remotes import Reach
    from caulk.runtime.verbs.context import Context

T = TypeVar("T")
Handler: TypeAlias = Callable[[T, "Context"], Awaitable[None]]

_TOLERABLE = ("task", "socket", "write-loop", "stray", "orphans", "blocking")
_LONGEST_NAME = 63 - len(".children")


def check_name(what: str, name: str, longest: int = 63) -> str:
    valid = isinstance(name, str) and re.fullmatch(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?", name)
    if not valid or len(name) > longest:
        raise UsageError(
            f"{name!r} cannot name {what}: use up to {longest} lower-case letters, digits and '-'"
        )
    return name


def check_seconds(argument: str, value: float, *, zero: bool = False) -> float:
    number = isinstance(value, (int, float)) and not isinstance(value, bool)
    if not number or not 0 <= value < float("inf") or (value == 0 and not zero):
        least = "zero or more" if zero else "more than zero"
        raise UsageError(f"{argument} is a number of seconds, {least}, not {value!r}")
    return value


class Controller(Generic[T]):
    """Keeps the objects of one kind reconciled. Made by `Operator.controller`."""

    def __init__(
        self,
        operator: str,
        model: KindLike,
        declared: Declarations,
        *,
        name: str | None,
        labels: Labels,
        workers: int,
        timeout: float,
        backoff: tuple[float, float],
        every: float | None,
        finalizer: str | Sequence[str] | None,
        field_manager: str | None,
        tolerate: Iterable[Guard],
    ) -> None:
        self._model = model
        self.kind = kind_of(model)
        if self.kind._wildcard:
            raise UsageError(f"a controller is for one kind, not for {self.kind}")
        if not isinstance(workers, int) or workers < 1:
            raise UsageError(f"workers= is a whole number, one or more, not {workers!r}")
        if not isinstance(backoff, (tuple, list)) or len(backoff) != 2:
            raise UsageError(f"backoff= is the first and the longest delay, not {backoff!r}")
        self._operator = operator
        self.name = check_name("a controller", name or self.kind.kind.lower(), _LONGEST_NAME)
        self._defines = getattr(model, "__definition__", None) is not None
        self._judges = self._defines
        """It writes ``Ready`` and ``observedGeneration``."""
        self._failure_condition: tuple[str, str] | None = None
        """For a library that sets conditions itself: the type and status that report a failure
        which it cannot see, such as a refused status."""
        self._declared = declared
        self._labels = LabelSelector.of(labels)
        self._workers = workers
        self._timeout = check_seconds("timeout=", timeout)
        self._backoff = tuple(check_seconds("backoff=", each, zero=True) for each in backoff)
        self._every = None if every is None else check_seconds("every=", every)
        self._field_manager = field_manager or f"{operator}/{self.name}"

        own = f"{operator}.caulk.dev/{self.name}"
        self._finalizers = (finalizer,) if isinstance(finalizer, str) else tuple(finalizer or [own])
        """The first is added; all are released."""
        self._lends_finalizer = False
        """A library's passes add the finalizer, once something outside may exist."""
        self._children_finalizer = f"{own}.children"
        self._clusters_annotation = f"{own}.clusters"
        self._names_annotation = f"{own}.names"
        if wrong := [each for each in self._finalizers if not is_label_key(each)]:
            raise UsageError(f'{wrong[0]!r} is not a finalizer such as "example.com/cleanup"')

        self._tolerated = frozenset([tolerate] if isinstance(tolerate, str) else tolerate)
        if not self._tolerated <= {*_TOLERABLE}:
            raise UsageError(f"tolerate= takes any of {', '.join(_TOLERABLE)}, not {tolerate!r}")

        self._reconciler: Handler[T] | None = None
        self._finalizer: Handler[T] | None = None
        self._forgetter: Callable[[str], None] | None = None
        self._on_wake: Callable[[Key], None] | None = None
        self._reach: Reach | None = None

    def reconcile(self, function: Handler[T]) -> Handler[T]:
        """Decorates the function that makes the world match one object."""
        self._reconciler = self._checked("reconcile", self._reconciler, function)
        return function

    def finalize(self, function: Handler[T]) -> Handler[T]:
        """Decorates the function that cleans up after one object, which stays until it returns."""
        self._finalizer = self._checked("finalize", self._finalizer, function)
        return function

    def forget(self, function: Callable[[str], None]) -> Callable[[str], None]:
        """Decorates a plain function that drops what this process holds for an object, by its UID.

        It is called after the object's last pass: when it has gone, has stopped matching, or the
        operator stops. Unlike `finalize` it needs no finalizer, so it cannot be bypassed.
        """
        if self._forgetter is not None:
            raise UsageError(f"controller {self.name} already has a forget function")
        if inspect.iscoroutinefunction(function):
            raise UsageError(f"{function.__name__} cannot wait: write it with `def`")
        self._forgetter = function
        return function

    def wake(self, name: str, *, namespace: str = "") -> None:
        """Has an object reconciled, for a reason that Kubernetes cannot see.

        Does nothing if there is no such object, or the operator is not running.
        """
        if self._on_wake is not None:
            self._on_wake(Key(namespace, name))

    def _checked(self, role: str, present: object, function: Handler[T]) -> Handler[T]:
        if present is not None:
            raise UsageError(f"controller {self.name} already has a {role} function")
        try:
            inspect.signature(function).bind("object", "context")
        except TypeError:
            fits = False
        else:
            fits = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        if not fits:
            name = getattr(function, "__name__", role)
            raise UsageError(f"{name} must be written as `async def {name}(obj, ctx)`")
        return function
