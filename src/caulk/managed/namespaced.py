"""The controllers of a provider's namespaced kinds. Each starts once its kind is installed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from caulk.kube.kinds import SECRET
from caulk.managed.configs import Configs
from caulk.managed.external import External
from caulk.managed.holders import Holders
from caulk.managed.models import Config, Resource
from caulk.managed.reconciler import Setup
from caulk.managed.twins import Twins
from caulk.runtime.api import Operator
from caulk.runtime.library import ControllerSpec, DeclaredKinds


class NamespacedKinds:
    def __init__(self, app: Operator, config: type[Config], group: str, setup: Setup) -> None:
        self._twins = twins = Twins(config, group)
        models = twins.config, twins.cluster_config
        self._holders = Holders(config, models)
        configs = Configs(app, models, twins.usage, setup.connections)
        self._setup = replace(setup, configs=configs, holders=self._holders)
        self._watched: list[type[Config] | type[Resource]] = [config, *models]
        self._controllers: list[ControllerSpec] = []

    def manage(
        self,
        kind: type[Resource],
        external: type[External[Any, Any]],
        add_controller: Callable[[type[Resource], type[External[Any, Any]], Setup], ControllerSpec],
    ) -> None:
        twin = self._twins.of(kind)
        references = [replace(each, kind=self._twins.of(each.kind)) for each in external.references]
        spec = add_controller(twin, external, replace(self._setup, references=references))
        spec.starts_with = self._twins.usage.__kind__, spec.kind
        self._controllers.append(spec)
        self._watched += [each.kind for each in references]
        self._holders.add_kind(kind, external)
        self._holders.add_kind(twin, external)
        # Any kind may use any other, so the earlier controllers watch this one too.
        watches = {each.__kind__: each for each in self._watched} | self._holders.watches
        for each in self._controllers:
            owns = SECRET, self._twins.usage
            each.declared = DeclaredKinds.of(owns, [SECRET], watches.values(), ())
