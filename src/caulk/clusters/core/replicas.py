"""Making and counting Machines, for a MachineSet or a control plane.

A Machine's name comes from its owner's UID and the lowest number that is free. So a pass that
does not know of its last attempt's Machine makes that same one again, and never a further one.
"""

import copy
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import (
    GroupStatus,
    Json,
    Object,
    Template,
    TemplateMetadata,
    VersionCount,
)
from caulk.clusters.api.contract import amend, find
from caulk.clusters.api.infrastructure import DevMachine
from caulk.clusters.api.machines import (
    Bootstrap,
    KubeadmConfig,
    KubeadmControlPlane,
    Machine,
    MachineDeletion,
    MachineSpec,
)
from caulk.clusters.api.names import derived, digest
from caulk.clusters.core import autoscaler, up_to_date

NODE_DELETION_TIMEOUT = 10


@dataclass(frozen=True, slots=True)
class MachineFactory:
    """All that goes into a Machine, its DevMachine and its KubeadmConfig."""

    metadata: TemplateMetadata
    spec: MachineSpec
    """The Machine's spec, whose references still name templates."""
    infrastructure: Template | None
    bootstrap: Template | Json | None
    """A control plane has a KubeadmConfig's spec, and no template for it."""

    @property
    def revision(self) -> str:
        return revision(self.spec, self.bootstrap if isinstance(self.bootstrap, dict) else None)

    def fits(self, machine: Machine) -> bool:
        return machine.metadata.annotations.get(keys.REVISION) == self.revision

    async def recognise(self, machines: Iterable[Machine], ctx: caulk.Context) -> list[Machine]:
        """Returns the Machines, after giving a revision to those that Cluster API has made."""
        known = []
        for machine in machines:
            if keys.REVISION not in machine.metadata.annotations:
                found = self.revision if await self._would_make(machine, ctx) else "outdated"
                await _annotated(machine, {keys.REVISION: found}, ctx)
                machine.metadata.annotations[keys.REVISION] = found
            known.append(await without_etcd_hook(machine, ctx))
        return known

    async def _would_make(self, machine: Machine, ctx: caulk.Context) -> bool:
        """Whether nothing shows a difference, since doubt must not replace a Machine."""
        host = await find(DevMachine, machine.spec.infrastructure_ref.name, ctx)
        origin = host.metadata.annotations.get(keys.CLONED_FROM_NAME) if host else None
        # Cluster API's control plane rewrites each Machine's KubeadmConfig, so its verdict is used.
        said = machine.status.condition(up_to_date.CONDITION)
        return (
            machine.spec.version == self.spec.version
            and origin in (None, self.spec.infrastructure_ref.name)
            and not (isinstance(self.bootstrap, dict) and said and said.status == "False")
        )

    async def make(self, name: str, ctx: caulk.Context) -> Machine:
        spec = copy.copy(self.spec)
        spec.infrastructure_ref = DevMachine.reference(name)
        if self.bootstrap is not None:
            spec.bootstrap = Bootstrap(config_ref=KubeadmConfig.reference(name))
        machine = await ctx.create(self._machine(name, spec, self.revision))
        await self._complete(machine, ctx)
        return machine

    async def keep(self, machines: Iterable[Machine], ctx: caulk.Context) -> None:
        """Makes the changes that need no new Machine, and finishes any that was left half made."""
        for machine in machines:
            if machine.deleting:
                continue
            annotations = machine.metadata.annotations
            wanted = self._machine(machine.name, machine.spec, annotations.get(keys.REVISION, ""))
            if annotations.get(keys.SETTINGS) != wanted.metadata.annotations[keys.SETTINGS]:
                await ctx.apply(wanted)
            if not machine.started:
                await self._complete(machine, ctx)

    def _machine(self, name: str, fixed: MachineSpec, revision: str) -> Machine:
        own = self.spec
        timeout = own.deletion.node_deletion_timeout_seconds
        timeout = NODE_DELETION_TIMEOUT if timeout is None else timeout
        settings = digest(self.metadata, timeout, own.min_ready_seconds, own.readiness_gates)
        spec = copy.copy(fixed)
        spec.deletion = MachineDeletion(node_deletion_timeout_seconds=timeout)
        spec.min_ready_seconds, spec.readiness_gates = own.min_ready_seconds, own.readiness_gates
        marks = {keys.REVISION: revision, keys.SETTINGS: settings}
        metadata = caulk.ObjectMeta(
            name=name,
            labels=self.metadata.labels,
            annotations=self.metadata.annotations | marks,
            finalizers=[keys.MACHINE_FINALIZER],
        )
        return Machine(metadata=metadata, spec=spec)

    async def _complete(self, machine: Machine, ctx: caulk.Context) -> None:
        """Creates a Machine's DevMachine and KubeadmConfig.

        They come after the Machine and belong to it, so neither can be left without one.
        """
        if machine.deleting or not self.fits(machine):
            return
        parts = (
            (KubeadmConfig, machine.spec.bootstrap.config_ref, self.bootstrap),
            (DevMachine, machine.spec.infrastructure_ref, self.infrastructure),
        )
        for kind, reference, source in parts:
            if source is None or reference is None:
                continue
            present = await find(kind, reference.name, ctx)
            if not (present and machine.owns(present)):
                part = clone(kind, reference.name, source, self.metadata)
                part["metadata"]["ownerReferences"] = [machine.as_owner()]
                await ctx.create(part, retain=True)


async def without_etcd_hook(machine: Machine, ctx: caulk.Context) -> Machine:
    """Removes a hook that only Cluster API's control plane would. There is no etcd to leave."""
    if keys.ETCD_CLEANUP_HOOK not in machine.metadata.annotations:
        return machine
    return await _annotated(machine, {keys.ETCD_CLEANUP_HOOK: None}, ctx)


async def _annotated(machine: Machine, annotations: Json, ctx: caulk.Context) -> Machine:
    try:
        return await ctx.patch(machine, {"metadata": {"annotations": annotations}})
    except caulk.NotFound:
        raise caulk.Wait(f"Machine {machine.name} has gone", after=0) from None


def revision(spec: MachineSpec, config: Json | None = None) -> str:
    version = spec.version and spec.version.removeprefix("v")
    return digest(version, spec.infrastructure_ref, spec.bootstrap, spec.failure_domain, config)


def clone(
    kind: type[Object], name: str, source: Template | Json, metadata: TemplateMetadata
) -> Json:
    """An object made from a template, or from a bare spec."""
    body: Json = {"spec": source}
    marks = {}
    if isinstance(source, Template):
        body, marks = source.spec.template, cloned_from(source)
    own = body.get("metadata") or {}
    made = kind.__kind__(
        name,
        labels=(own.get("labels") or {}) | metadata.labels,
        annotations=(own.get("annotations") or {}) | metadata.annotations | marks,
    )
    return made | ({"spec": body["spec"]} if body.get("spec") else {})


def cloned_from(template: Template) -> dict[str, str]:
    kind = template.__kind__
    return {
        keys.CLONED_FROM_NAME: template.name,
        keys.CLONED_FROM_KIND: f"{kind.kind}.{kind.group}",
    }


def free_names(owner: Object, machines: Iterable[Machine]) -> Iterator[str]:
    taken = {each.name for each in machines}
    for number in itertools.count():
        if (name := derived(owner.name, owner.metadata.uid, number)) not in taken:
            taken.add(name)
            yield name


async def desired(owner: Object, replicas: int | None, last: int | None, ctx: caulk.Context) -> int:
    """Replicas that nobody states start at 1. If they stop being stated, they stay as they were.

    Workers with the autoscaler's annotations start at its minimum instead, and stay in its range.
    """
    if replicas is None:
        is_plane = isinstance(owner, KubeadmControlPlane)
        if allowed := None if is_plane else autoscaler.Range.of(owner.metadata.annotations):
            replicas = allowed.nearest(last or 0)
        else:
            replicas = 1 if last is None else last
        await amend(owner, ctx, {"spec": {"replicas": replicas}}, exactly=True)
    return replicas


def is_overdue(obj: Object, after: datetime | None, ctx: caulk.Context) -> bool:
    """Whether ``rollout.after`` has come, and the object is older than that."""
    if after is None:
        return False
    if (left := (after - datetime.now(UTC)).total_seconds()) > 0:
        ctx.again(left)
    return left <= 0 and obj.created < after.replace(microsecond=0)


def count(status: GroupStatus, machines: Sequence[Machine], up_to_date: int) -> None:
    status.replicas, status.up_to_date_replicas = len(machines), up_to_date
    status.ready_replicas = sum(m.status.holds("Ready") and not m.deleting for m in machines)
    status.available_replicas = sum(each.available for each in machines)
    status.versions = _listed(Counter(m.spec.version for m in machines if m.spec.version))


def totals(groups: Sequence[GroupStatus]) -> Json:
    """The counts of several groups together, by the fields' names."""
    versions = Counter[str]()
    for each in (each for group in groups for each in group.versions or ()):
        versions[each.version] += each.replicas
    fields = ("replicas", "ready_replicas", "available_replicas", "up_to_date_replicas")
    sums = {name: sum(getattr(group, name) or 0 for group in groups) for name in fields}
    return {**sums, "versions": _listed(versions)}


def _listed(versions: Counter[str]) -> list[VersionCount] | None:
    return [VersionCount(version=v, replicas=n) for v, n in sorted(versions.items())] or None
