"""The public face of an operator: the ways to declare its parts, and to run it."""

from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Coroutine,
    Iterable,
    Iterator,
    Sequence,
)
from contextlib import asynccontextmanager
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Self,
    TypeVar,
    TypeVarTuple,
    cast,
    overload,
)

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, KindLike, kind_of
from caulk.kube.models import Model, Resource
from caulk.kube.selectors import Labels
from caulk.runtime.api.context import Context
from caulk.runtime.api.controller import Controller
from caulk.runtime.api.gauge import Gauge
from caulk.runtime.api.pool import Pool
from caulk.runtime.process.launch import Launch, Launcher, run_as_program
from caulk.runtime.spec.controller import ControllerSpec, Guard
from caulk.runtime.spec.gauge import GaugeSpec
from caulk.runtime.spec.kinds import DeclaredKinds, Edit, PodVerb, Watch
from caulk.runtime.spec.operator import OperatorSpec, ServiceSpec
from caulk.runtime.spec.pool import PoolSpec
from caulk.runtime.spec.rbac_rule import RbacRule
from caulk.runtime.spec.settings import Settings
from caulk.runtime.spec.webhooks import (
    AdmissionFunction,
    AdmissionWebhookSpec,
    Converter,
    FailurePolicy,
    Operation,
    Webhook,
)
from caulk.runtime.state.statistics import Statistics

if TYPE_CHECKING:
    import typing_extensions

    # The objects of a `Kind`, which has no model, are JSON.
    T = typing_extensions.TypeVar("T", default=Json)
    C = typing_extensions.TypeVar("C", default=Any)
else:
    T = TypeVar("T")
    C = TypeVar("C")
Args = TypeVarTuple("Args")
A = TypeVar("A", bound=Resource)
B = TypeVar("B", bound=Resource)
S = TypeVar("S", bound=Callable[[], Coroutine[Any, Any, None]])
L = TypeVar("L", bound=Callable[[], AsyncIterator[object]])


class Operator(Generic[C]):
    """Controllers, pools and services that run in one process, and own all that outlives a pass.

    Its name goes into labels, finalizers and field managers, so changing it is a migration.
    `config` is a `Model` whose fields become flags of ``caulk run`` and environment variables.
    """

    def __init__(self, name: str, *, config: type[C] | None = None) -> None:
        self._spec = OperatorSpec(name, cast(type[Model] | None, config))
        self._inner = Launcher(self._spec)
        self.name = name

    def __repr__(self) -> str:
        return f"<operator {self.name}>"

    def controller(
        self,
        kind: type[T] | Kind,
        *,
        owns: Iterable[KindLike] = (),
        reads: Iterable[KindLike] = (),
        watches: Iterable[Watch[Any] | KindLike] = (),
        edits: Iterable[Edit] = (),
        pods: Iterable[PodVerb] = (),
        name: str | None = None,
        labels: Labels = None,
        workers: int = 10,
        timeout: float = 300,
        backoff: tuple[float, float] = (0.005, 1000),
        every: float | None = None,
        finalizer: str | Sequence[str] | None = None,
        field_manager: str | None = None,
        previous_managers: Iterable[str] = (),
        tolerate: Iterable[Guard] = (),
    ) -> Controller[T]:
        """Declares a controller for a kind. Times are in seconds.

        owns, reads, watches, edits
            The other kinds that its passes make, `get` by name, `list`, and `patch` or `delete`.
            In `edits`, a pair such as ``(Deployment, "scale")`` is one subresource.
        pods
            Which of "exec", "logs", "evict" and "port_forward" its passes use on pods.
        name
            By default the kind's, in lower case. Changing it is a migration.
        labels
            Reconcile only objects that match.
        workers, timeout
            How many passes run at once, and how long each may take.
        backoff
            The first and the longest delay after an error. It doubles from one to the other.
        every
            Reconcile each object this often though nothing changed, for state that is elsewhere.
        finalizer, field_manager
            To stand in for an existing operator. Of several finalizers, the first is added and
            all are released.
        previous_managers
            The field managers of an earlier operator. What they wrote to a child is removed when
            an apply does not say it.
        tolerate
            Leak guards that should not mind this controller, such as "write-loop" for a heartbeat.
        """
        spec = ControllerSpec(
            self.name,
            kind,
            DeclaredKinds.of(owns, reads, watches, edits, pods=pods),
            Context,
            name=name,
            labels=labels,
            workers=workers,
            timeout=timeout,
            backoff=backoff,
            every=every,
            finalizer=finalizer,
            field_manager=field_manager,
            previous_managers=previous_managers,
            tolerate=tolerate,
        )
        self._spec.add_controller(spec)
        return Controller(spec, self._inner)

    @overload
    def pool(
        self, function: Callable[[*Args], AsyncIterator[T] | Iterator[T]], /
    ) -> Pool[T, *Args]: ...
    @overload
    def pool(
        self,
        /,
        *,
        idle: float = 300,
        limit: int = 50,
        shared: bool = False,
        reset: Callable[[Any], object] | None = None,
        check: Callable[[Any], object] | None = None,
        dry_run: bool = False,
    ) -> Callable[[Callable[[*Args], AsyncIterator[T] | Iterator[T]]], Pool[T, *Args]]: ...
    def pool(
        self,
        function: Any = None,
        /,
        *,
        idle: float = 300,
        limit: int = 50,
        shared: bool = False,
        reset: Callable[[Any], object] | None = None,
        check: Callable[[Any], object] | None = None,
        dry_run: bool = False,
    ) -> Any:
        """Decorates a function that opens a connection, yields it, and closes it.

        Passes borrow with `Context.use`. There are at most `limit` connections in all, and each
        closes after `idle` seconds unused, or when a pass that borrowed it ends in an error.
        A `shared` connection, such as an HTTP session, is lent to many passes at once.

        `reset` is called with a connection when it is given back, and `check` before it is lent
        again. If either raises, or `check` gives `False`, the connection is closed. A function
        written without ``async`` runs in a thread, and so do its `reset` and `check`.

        Under ``--dry-run`` a pass stops when it asks for a connection, unless `dry_run` declares
        that passes change nothing through this pool.
        """

        def declare(function: Any) -> Any:
            spec = PoolSpec(
                function, idle, limit, shared, reset=reset, check=check, dry_run=dry_run
            )
            self._spec.add_pool(spec)
            return Pool(spec)

        return declare(function) if function else declare

    @overload
    def service(self, function: S, /) -> S: ...
    @overload
    def service(self, /, *, leader: bool) -> Callable[[S], S]: ...
    def service(self, function: S | None = None, /, *, leader: bool = True) -> S | Callable[[S], S]:
        """Decorates a long-lived task, such as a listener, which is cancelled at shutdown.

        If it raises, the operator stops with that error. With ``leader=False`` it runs on
        standby replicas too.
        """

        def declare(function: S) -> S:
            self._spec.add_service(ServiceSpec(function, leader))
            return function

        return declare(function) if function else declare

    def lifespan(self, function: L) -> L:
        """Decorates an async function that yields once, for what the whole operator needs.

        On every replica, the part up to its yield runs before any pass, service or webhook, and
        the rest after the last. If it raises, the operator stops with that error.
        """
        self._spec.add_lifespan(function)
        return function

    def gauge(self, name: str, description: str, *, labels: Sequence[str] = ()) -> Gauge:
        """Declares a metric that passes set for their object, and that goes with that object."""
        self._spec.add_gauge(spec := GaugeSpec(name, description, labels))
        return Gauge(spec)

    def validate(
        self,
        kind: type[T] | Kind,
        *,
        operations: Iterable[Operation] = ("CREATE", "UPDATE"),
        labels: Labels = None,
        failure_policy: FailurePolicy = "Fail",
    ) -> Callable[[AdmissionFunction[T]], AdmissionFunction[T]]:
        """Decorates a function of an object and an `Admission`, which refuses by raising `Deny`.

        It sees only objects with these `labels`. While the operator does not answer, the API
        server refuses them all, or with ``failure_policy="Ignore"`` admits them.
        """
        # This raises for a bare @app.validate, which would otherwise silently declare nothing.
        kind_of(kind)
        return self._webhook(
            lambda f: AdmissionWebhookSpec("validate", kind, f, operations, labels, failure_policy)
        )

    def default(
        self,
        kind: type[T] | Kind,
        *,
        operations: Iterable[Operation] = ("CREATE", "UPDATE"),
        labels: Labels = None,
        failure_policy: FailurePolicy = "Fail",
    ) -> Callable[[AdmissionFunction[T]], AdmissionFunction[T]]:
        """As `validate`, for a function that runs earlier and changes its object in place."""
        kind_of(kind)
        return self._webhook(
            lambda f: AdmissionWebhookSpec("mutate", kind, f, operations, labels, failure_policy)
        )

    def convert(
        self, source: type[A], target: type[B]
    ) -> Callable[[Callable[[A], B | Awaitable[B]]], Callable[[A], B | Awaitable[B]]]:
        """Decorates a function from one version of a kind to another. Conversions are chained."""
        return self._webhook(lambda function: Converter(source, target, function))

    def allow(self, kind: KindLike, *verbs: str, subresource: str = "") -> None:
        """Adds an RBAC rule, for what the operator does through its `client`."""
        if not verbs:
            raise UsageError('name the verbs to allow, as in app.allow(Pod, "get", "list")')
        self._spec.add_rule(RbacRule(kind_of(kind), verbs, subresource, certain=False))

    @property
    def client(self) -> Client:
        """The running operator's own client, for services and for what no verb of a pass does."""
        return self._running.run.client

    @property
    def config(self) -> C:
        """The running operator's configuration, from flags, the environment or `Settings`."""
        if self._spec.config is None:
            raise UsageError(f"operator {self.name} has no configuration: declare one with config=")
        if self._inner.current is None:
            raise UsageError(
                "app.config is known only while the operator runs: read it inside a function"
            )
        return cast(C, self._running.run.config)

    def statistics(self) -> Statistics:
        """A count of everything that the operator holds. All zero unless it is running."""
        return self._inner.statistics()

    async def quiet(self, *, timeout: float = 30) -> None:
        """Waits until the operator has seen the cluster as it is, and has nothing left to do."""
        await self._running.quiet(self.client, timeout)

    def run(self, settings: Settings | None = None) -> None:
        """Runs until SIGINT or SIGTERM, as the whole of a program."""
        run_as_program(self, settings or Settings())

    @asynccontextmanager
    async def running(self, settings: Settings | None = None) -> AsyncIterator[Self]:
        """Runs for the length of a block, which begins once the caches are filled."""
        async with Launch(self, settings or Settings()) as launch:
            await launch.synced()
            yield self

    @property
    def _running(self) -> Launch:
        return self._inner.running

    def _webhook(self, make: Callable[[Any], Webhook]) -> Callable[[Any], Any]:
        def declare(function: Any) -> Any:
            self._spec.add_webhook(make(function))
            return function

        return declare
