"""An operator as its author declares it."""

import inspect
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from caulk.kube.errors import UsageError
from caulk.kube.models import Model, Resource
from caulk.runtime.spec.checks import check_name
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.faces import Face, unwrap
from caulk.runtime.spec.gauge import GaugeSpec, InfoSpec
from caulk.runtime.spec.pool import PoolSpec
from caulk.runtime.spec.rbac_rule import RbacRule
from caulk.runtime.spec.signatures import accepts
from caulk.runtime.spec.webhooks import Webhook, check_unique

if TYPE_CHECKING:
    from caulk.runtime.spec.config import OperatorConfigSpec

LifespanFunction: TypeAlias = Callable[[], AsyncIterator[object]]


class ServiceSpec(NamedTuple):
    function: Callable[[], Coroutine[Any, Any, Any]]
    leader_only: bool


class OperatorSpec:
    def __init__(self, name: str, config: type[Model] | None = None) -> None:
        self.name = check_name("an operator", name)
        self.config: OperatorConfigSpec | None = None
        if config is not None:
            from caulk.runtime.spec import config as configuration

            self.config = configuration.OperatorConfigSpec(name, config)
        self.lifespans: list[LifespanFunction] = []
        self.controllers: list[ControllerSpec] = []
        self.pools: list[PoolSpec] = []
        self.services: list[ServiceSpec] = []
        self.gauges: list[GaugeSpec] = []
        self.infos: list[InfoSpec] = []
        self.collectors: list[Callable[[Any], Sequence[Any]]] = []
        """Each makes metric families from the running controllers. A standby replica has none."""
        self.webhooks: list[Webhook] = []
        self.extra_rules: list[RbacRule] = []
        """The RBAC rules that are needed besides those that follow from the controllers."""
        self.frozen = False
        """This is true while the operator runs, when nothing more may be declared."""

    @property
    def defined(self) -> list[type[Resource]]:
        """The classes with ``define=True`` among the models of the controllers and webhooks."""
        return [model for model in self._classes() if getattr(model, "__definition__", None)]

    @property
    def views(self) -> list[type[Resource]]:
        """The classes that read fields of somebody else's kind, besides its metadata."""
        return [
            model
            for model in dict.fromkeys(self._classes())
            if issubclass(model, Resource)
            and model.__definition__ is None
            and len(model.__struct_fields__) > 1
        ]

    def _classes(self) -> list[type[Any]]:
        used = [m for each in self.controllers for m in (each.model, *each.declared.models)]
        used += [model for each in self.webhooks for model in each.models]
        return [model for model in used if isinstance(model, type)]

    def add_controller(self, new: ControllerSpec) -> None:
        if any(other.name == new.name for other in self.controllers):
            raise UsageError(f"there is a controller named {new.name}: give this a name=")
        if any(other.writes_ready and other.kind == new.kind for other in self.controllers):
            # Two controllers of one kind would keep overwriting each other's Ready condition.
            new.writes_ready = False
        self._add(self.controllers, new)

    def add_pool(self, new: PoolSpec) -> None:
        if any(other.name == new.name for other in self.pools):
            raise UsageError(f"there is a pool named {new.name}: rename the function")
        self._add(self.pools, new)

    def add_service(self, new: ServiceSpec) -> None:
        if not inspect.iscoroutinefunction(new.function):
            raise UsageError(f"a service must be written as `async def {new.function.__name__}()`")
        self._add(self.services, new)

    def add_lifespan(self, new: LifespanFunction) -> None:
        if not inspect.isasyncgenfunction(new) or not accepts(new, 0):
            raise UsageError("a lifespan must be an `async def` without arguments that yields once")
        self._add(self.lifespans, new)

    def add_gauge(self, new: GaugeSpec) -> None:
        if any(other.name == new.name for other in self.gauges):
            raise UsageError(f"there is a gauge named {new.name} already")
        self._add(self.gauges, new)

    def add_webhook(self, new: Webhook) -> None:
        check_unique(new, self.webhooks)
        self._add(self.webhooks, new)

    def add_rule(self, new: RbacRule) -> None:
        self._add(self.extra_rules, new)

    def check_not_frozen(self) -> None:
        if self.frozen:
            raise UsageError(f"operator {self.name} is running, and can be given nothing new")

    def check_complete(self) -> None:
        for controller in self.controllers:
            if not (controller.reconcile or controller.finalize or controller.daemon):
                raise UsageError(
                    f"controller {controller.name} does nothing: decorate a function with its "
                    "reconcile method"
                )

    def _add(self, declared: list[Any], new: object) -> None:
        self.check_not_frozen()
        declared.append(new)


class _HasSpec(Protocol):
    @property
    def spec(self) -> OperatorSpec: ...


App: TypeAlias = Face[_HasSpec]
"""The type of a `caulk.Operator`, for lower layers that read only its declarations."""


def operator_spec(app: App) -> OperatorSpec:
    return unwrap(app).spec
