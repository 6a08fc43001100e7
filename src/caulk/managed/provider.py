"""A provider as its author declares it."""

from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any

from caulk.kube.errors import UsageError
from caulk.kube.kinds import SECRET
from caulk.managed.configs import Configs, controller_name
from caulk.managed.connections import ProviderConnections
from caulk.managed.external import External
from caulk.managed.models import Config, Resource
from caulk.managed.namespaced import NamespacedKinds
from caulk.managed.reconciler import ManagedReconciler, Setup
from caulk.managed.record import FINALIZER
from caulk.managed.state import BACKOFF
from caulk.managed.state_metrics import StateMetrics
from caulk.managed.twins import usage_kind
from caulk.runtime.api import Context, Operator
from caulk.runtime.library import ControllerSpec, check_seconds, controller_spec

_SHORTEST_IDLE = 300
_WORKERS = 10


class Provider:
    """Adds a ProviderConfig kind, and the managed kinds that use it, to an operator.

    connect
        From a ProviderConfig's spec and its credentials, yields a client that passes share.
    poll, jitter
        Seconds between looks at each resource, and by how much they vary: by default a tenth.
    timeout
        For each operation outside.
    workers
        The most resources of one kind that are reconciled at once. By default only each
        ProviderConfig has a limit, so that a server that hangs holds up no other.
    management_policies
        If false, a resource with any ``managementPolicies`` but ``["*"]`` is refused.
    state_metrics_interval
        The most seconds by which the metrics that count resources may lag.
    namespaced
        A group, such as ``m.example.com``, in which every kind gets a namespaced twin, as in
        Crossplane 2. It replaces the ProviderConfig's group at the end of each kind's own.
    """

    def __init__(
        self,
        app: Operator,
        config: type[Config],
        connect: Callable[[Any, str], AsyncIterator[Any]],
        *,
        poll: float = 60,
        jitter: float | None = None,
        timeout: float = 60,
        workers: int | None = None,
        management_policies: bool = True,
        state_metrics_interval: float = 5,
        namespaced: str | None = None,
    ) -> None:
        _check_kind(config, Config)
        check_seconds("poll=", poll)
        check_seconds("timeout=", timeout)
        jitter = poll / 10 if jitter is None else check_seconds("jitter=", jitter, zero=True)
        if jitter >= poll:
            raise UsageError("the jitter must be less than the time between polls")
        connections = ProviderConnections(
            app,
            connect,
            idle=max(_SHORTEST_IDLE, 3 * poll),
            timeout=timeout,
            free_workers=workers is None,
        )
        self._app = app
        configs = Configs(app, [config], usage_kind(config), connections)
        self._setup = Setup(configs, connections, poll, jitter, timeout, management_policies)
        self._workers = _WORKERS if workers is None else workers
        self._metrics = StateMetrics.of(app, state_metrics_interval)
        self._namespaced: NamespacedKinds | None = None
        if namespaced is not None:
            self._namespaced = NamespacedKinds(app, config, namespaced, self._setup)

    def manage(self, kind: type[Resource], external: type[External[Any, Any]]) -> None:
        """Keeps an outside resource for each object of this kind."""
        _check_kind(kind, Resource)
        if missing := sorted(external.__abstractmethods__):
            raise UsageError(f"{external.__name__} lacks {', '.join(missing)}")
        self._add_controller(kind, external, replace(self._setup, references=external.references))
        if self._namespaced:
            self._namespaced.manage(kind, external, self._add_controller)

    def _add_controller(
        self, kind: type[Resource], external: type[External[Any, Any]], setup: Setup
    ) -> ControllerSpec:
        watched = [*setup.configs.models.values(), *(each.kind for each in setup.references)]
        controller = self._app.controller(
            kind,
            name=controller_name(kind.__kind__),
            owns=[SECRET, setup.configs.usage],
            reads=[SECRET],
            watches=list(dict.fromkeys(watched)),
            workers=self._workers,
            timeout=5 * setup.timeout + 300,
            backoff=BACKOFF,
            finalizer=FINALIZER,
            tolerate=["stray"],  # a connection Secret that is no longer named may still be in use
        )
        spec = controller_spec(controller)
        spec.writes_ready = False  # Ready is about the outside resource, and Synced about the pass
        spec.failure_condition = "Synced", "False"
        spec.adds_finalizer = False
        self._metrics.controllers.append(spec)
        setup.configs.add_managed_kind(controller.kind)

        async def reconcile(resource: Resource, ctx: Context) -> None:
            await ManagedReconciler(setup, external, resource, ctx).run()

        controller.reconcile(reconcile)
        controller.finalize(reconcile)
        return spec


def _check_kind(model: type[Config] | type[Resource], base: type) -> None:
    if not (isinstance(model, type) and issubclass(model, base)):
        raise UsageError(f"{model!r} must be a subclass of managed.{base.__name__}")
    if not model.__definition__ or model.__kind__.scope != "Cluster":
        raise UsageError(f'{model.__name__} needs define=True and scope="Cluster"')
