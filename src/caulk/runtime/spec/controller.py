"""A controller as its author declares it."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, Literal, TypeAlias, TypeVar

from caulk.kube.backoff import Backoff
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, KindLike, is_wildcard, kind_of
from caulk.kube.selectors import Labels, LabelSelector, is_label_key
from caulk.kube.wire import Key
from caulk.runtime.spec.checks import check_count, check_name, check_seconds
from caulk.runtime.spec.kinds import DeclaredKinds
from caulk.runtime.spec.signatures import check_signature

Guard = Literal[
    "task",
    "socket",
    "descriptors",
    "client",
    "write-loop",
    "stray",
    "blocking",
    "orphans",
    "quadratic",
]
Handler: TypeAlias = Callable[[Any, Any], Awaitable[object]]
"""A reconcile or finalize function, which takes an object and a context."""
H = TypeVar("H", bound=Handler)

_TOLERABLE = ("task", "socket", "write-loop", "stray", "orphans", "blocking", "quadratic")
_LONGEST_NAME = 63 - len(".children")


class ControllerSpec:
    """The declaration of one controller. `Operator.controller` explains the arguments.

    `make_context` builds the `Context` that a handler is given. It is passed in because the engine
    is below `api` and cannot import that class.
    """

    def __init__(
        self,
        operator: str,
        model: KindLike,
        declared: DeclaredKinds,
        make_context: Callable[[Any], object],
        *,
        name: str | None,
        labels: Labels,
        workers: int,
        timeout: float,
        backoff: tuple[float, float],
        every: float | None,
        finalizer: str | Sequence[str] | None,
        field_manager: str | None,
        previous_managers: Iterable[str],
        tolerate: Iterable[Guard],
    ) -> None:
        self.operator = operator
        self.model = model
        self.kind = kind_of(model)
        if is_wildcard(self.kind):
            raise UsageError(f"a controller is for one kind, not for {self.kind}")
        self.workers = check_count("workers=", workers)
        if not isinstance(backoff, (tuple, list)) or len(backoff) != 2:
            raise UsageError(f"backoff= is the first and the longest delay, not {backoff!r}")
        self.name = check_name("a controller", name or self.kind.kind.lower(), _LONGEST_NAME)
        self.declared = declared
        self.remote_declared: DeclaredKinds | None = None
        """The kinds that passes use in remote clusters, or `None` if they work in none."""
        self.make_context = make_context
        self.labels = LabelSelector.of(labels)
        self.timeout = check_seconds("timeout=", timeout)
        self.backoff = Backoff(*(check_seconds("backoff=", each, zero=True) for each in backoff))
        self.every = None if every is None else check_seconds("every=", every)
        self.field_manager = field_manager or f"{operator}/{self.name}"
        self.previous_managers = tuple(previous_managers)
        if isinstance(previous_managers, str) or not all(
            isinstance(each, str) and each for each in self.previous_managers
        ):
            raise UsageError(
                f'previous_managers= is a list of names such as ["kopf"], not {previous_managers!r}'
            )

        self.defines_kind = getattr(model, "__definition__", None) is not None
        self.writes_ready = self.defines_kind
        """Whether each pass sets the ``Ready`` condition and ``observedGeneration``."""
        self.failure_condition: tuple[str, str] | None = None
        """For handlers that set their own conditions: the type and status of the condition in which
        caulk reports a failure that they cannot see, such as a refused status.
        """
        self.starts_with: tuple[Kind, ...] = ()
        """If there are any, the controller is optional: it starts once these kinds are installed,
        and the kinds that it only watches may be missing.
        """
        self.cleanup_advice: Callable[[Key, str], str] | None = None
        """What a library adds to a ``FinalizerLost`` Event, given the object's key and UID."""

        prefix = f"{operator}.caulk.dev/{self.name}"
        self.finalizers = (
            (finalizer,) if isinstance(finalizer, str) else (*(finalizer or [prefix]),)
        )
        """The first finalizer is added to each object, and all are removed after `finalize`."""
        self.inherited_finalizers = frozenset(self.finalizers) - {prefix}
        """Those that an earlier operator may have added."""
        self.adds_finalizer = True
        """Whether caulk adds the finalizer before the first reconcile.

        If not, the handlers add it once there is something to clean up.
        """
        self.children_finalizer = f"{prefix}.children"
        self.clusters_annotation = f"{prefix}.clusters"
        self.deletion_annotation = f"{prefix}.deletion"
        self.names_annotation = f"{prefix}.names"
        self.initial_annotation = f"{prefix}.initial"
        if wrong := [each for each in self.finalizers if not is_label_key(each)]:
            raise UsageError(f'{wrong[0]!r} is not a finalizer such as "example.com/cleanup"')

        self.tolerated = frozenset([tolerate] if isinstance(tolerate, str) else tolerate)
        if not self.tolerated <= {*_TOLERABLE}:
            raise UsageError(f"tolerate= takes any of {', '.join(_TOLERABLE)}, not {tolerate!r}")

        self.reconcile: Handler | None = None
        self.finalize: Handler | None = None
        self.daemon: Handler | None = None
        self.warnings: list[str] = []
        """Doubts about the declaration, which are logged when a run starts."""
        self.forget: Callable[[str], None] | None = None

    def set_handler(self, role: Literal["reconcile", "finalize", "daemon"], function: H) -> H:
        self._check_unset(role)
        if warning := check_signature(function, role, "wake" if role == "daemon" else "ctx"):
            self.warnings.append(warning)
        setattr(self, role, function)
        return function

    def set_forget(self, function: Callable[[str], None]) -> None:
        self._check_unset("forget")
        if inspect.iscoroutinefunction(function):
            raise UsageError(f"{function.__name__} cannot wait: write it with `def`")
        self.forget = function

    def _check_unset(self, role: str) -> None:
        if getattr(self, role) is not None:
            raise UsageError(f"controller {self.name} already has a {role} function")
