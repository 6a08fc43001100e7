"""A fleet as its author declares it. `RunningFleet` is its state while the operator runs."""

from collections.abc import Iterable
from typing import Any

from caulk.fleet.attachment import Attachment
from caulk.fleet.connection import LIMITS
from caulk.fleet.health import Health, Probes
from caulk.fleet.running import RunningFleet
from caulk.fleet.sources.source import Source, rules_of
from caulk.kube.errors import UsageError
from caulk.kube.kinds import KindLike
from caulk.kube.limits import Limits
from caulk.runtime.api import Controller, Operator, Watch
from caulk.runtime.library import (
    DeclaredKinds,
    PodVerb,
    RbacRule,
    controller_spec,
    operator_spec,
    provide_remote_clusters,
    remote_clusters,
)


class Fleet:
    """Keeps every cluster of a source connected for as long as the operator runs.

    `limits` bound each cluster's connection. To change one, start from `Fleet.LIMITS`.
    """

    LIMITS = LIMITS

    def __init__(
        self,
        app: Operator,
        source: Source,
        *,
        probes: Probes = Probes(),  # noqa: B008 (immutable)
        limits: Limits = LIMITS,
    ) -> None:
        if not isinstance(source, Source):
            raise UsageError(f"a fleet takes a source such as ClusterAPI(), not {source!r}")
        self._app = app
        provide_remote_clusters(app, lambda: RunningFleet(source, probes, limits))
        for rule in rules_of(source):
            operator_spec(app).add_rule(rule)

    def attach(
        self,
        controller: Controller[Any],
        *,
        owns: Iterable[KindLike] = (),
        reads: Iterable[KindLike] = (),
        watches: Iterable[Watch[Any] | KindLike] = (),
        edits: Iterable[KindLike | tuple[KindLike, str]] = (),
        pods: Iterable[PodVerb] = (),
    ) -> Attachment:
        """Lets a controller's passes into the clusters, to use these kinds as they do at home."""
        operator = operator_spec(self._app)
        spec = controller_spec(controller) if isinstance(controller, Controller) else None
        if spec is None or spec not in operator.controllers:
            raise UsageError(f"attach takes a controller of operator {operator.name}")
        if spec.remote_declared:
            raise UsageError(f"controller {spec.name} is attached already")
        operator.check_not_frozen()
        spec.remote_declared = DeclaredKinds.of(
            owns, reads, watches, edits, "fleet.attach", pods=pods
        )
        if spec.remote_declared.owns:  # remote children need a finalizer on their owner
            operator.add_rule(RbacRule(spec.kind, ("patch",)))
        return Attachment(lambda: self._members, spec)

    def health(self) -> dict[str, Health]:
        """Each cluster's health, by ``namespace/name``. Inside a pass, use `Attachment.health`."""
        members = self._members.by_name if remote_clusters(self._app) else {}
        return {name: member.health for name, member in members.items()}

    @property
    def _members(self) -> RunningFleet:
        if not isinstance(running := remote_clusters(self._app), RunningFleet):
            raise UsageError(f"operator {self._app.name} is not running")
        return running
