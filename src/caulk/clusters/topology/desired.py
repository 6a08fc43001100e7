"""Every object that a topology calls for. All are computed before any is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

import msgspec

from caulk.clusters.api import keys
from caulk.clusters.api.base import ContractReference, Json, Object, Template, TemplateMetadata
from caulk.clusters.api.cluster import Cluster, RoleTopology, Topology, WorkerTopology
from caulk.clusters.api.cluster_class import NamingTemplate
from caulk.clusters.api.infrastructure import DevCluster, DevClusterTemplate, DevMachineTemplate
from caulk.clusters.api.machines import (
    ControlPlaneSpec,
    KubeadmControlPlane,
    MachineDeployment,
    MachineHealthCheck,
)
from caulk.clusters.api.names import LONGEST, derived, digest, suffix
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.core.checks import check_backend, check_control_plane
from caulk.clusters.core.replicas import clone, cloned_from
from caulk.clusters.topology import builtins, settings, variables
from caulk.clusters.topology.blueprint import Blueprint
from caulk.clusters.topology.checks import check_name, check_template
from caulk.clusters.topology.current import Current, Group, default_name, templates_of
from caulk.clusters.topology.patches import CONTROL_PLANE, INFRASTRUCTURE, Patcher
from caulk.clusters.topology.templates import Renderer
from caulk.clusters.topology.upgrades import UpgradePlan
from caulk.formats.merge_patch import merged, same

T = TypeVar("T", bound=Template)

_CRD_DEFAULTS = (("name", ""), ("optional", False))
"""All that Cluster API's CRDs fill in within a template. Each means the same as its absence."""


class DesiredObject(NamedTuple):
    kind: type[Object]
    manifest: Json
    held: bool
    """Whether the object is to be left as it is, or not made yet."""

    @property
    def name(self) -> str:
        return str(self.manifest["metadata"]["name"])


@dataclass(slots=True)
class Desired:
    cluster: Cluster
    topology: Topology
    blueprint: Blueprint
    current: Current
    steps: UpgradePlan
    renderer: Renderer
    objects: list[DesiredObject] = field(default_factory=list)
    """The objects, in the order in which they are to be written."""
    later: list[DesiredObject] = field(default_factory=list)
    """The workers' objects at the control plane's next version. They are checked, not written."""
    cluster_patch: Json = field(default_factory=dict)
    """The patch that sets the Cluster's references and the defaults of its variables."""
    _values: Json = field(default_factory=dict)

    def compute(self) -> None:
        """Computes the objects. This blocks if the class has Go templates."""
        definitions = self.blueprint.cluster_class.spec.variables
        self._values = variables.complete(self.topology.variables, definitions)
        spec: Json = {
            "infrastructureRef": self._infrastructure(),
            "controlPlaneRef": self._control_plane(),
        }
        for worker in self.topology.workers.machine_deployments:
            self.add_workers(worker)
        if self.steps.begins_upgrade:
            self._check_workers_can_follow()
        if self._values != {each.name: each.value for each in self.topology.variables}:
            listed = [{"name": name, "value": value} for name, value in self._values.items()]
            spec["topology"] = {"variables": listed}
        self.cluster_patch = {"metadata": {"labels": self._labels().labels}, "spec": spec}

    def _check_workers_can_follow(self) -> None:
        target = self.steps.control_plane
        steps = UpgradePlan(target, dict.fromkeys(self.steps.workers, target))
        upgraded = replace(self, steps=steps, objects=self.later)
        try:
            for worker in self.topology.workers.machine_deployments:
                upgraded.add_workers(worker)
        except SpecRefusal as error:
            why = f"the workers could not follow to {target}: {error}"
            raise SpecRefusal("spec.topology.version", why) from None

    def _infrastructure(self) -> ContractReference:
        template, spec = self.blueprint.infrastructure, self.blueprint.cluster_class.spec
        present, reference = self.current.infrastructure, self.cluster.spec.infrastructure_ref
        name = self._name(present, spec.infrastructure.naming, "infrastructure")
        _check_reference(reference, name, "spec.infrastructureRef")
        values = self._values | builtins.of(self.cluster, self.topology)
        patched = self._patched(template, INFRASTRUCTURE, values)
        self._want(DevCluster, clone(DevCluster, name, patched, self._labels()), template, patched)
        return DevCluster.reference(name)

    def _control_plane(self) -> ContractReference:
        given, defaults = (
            self.topology.control_plane,
            self.blueprint.cluster_class.spec.control_plane,
        )
        present, held = self.current.control_plane, self.steps.control_plane_held
        name = self._name(present, defaults.naming, "controlPlane")
        _check_reference(self.cluster.spec.control_plane_ref, name, "spec.controlPlaneRef")
        metadata = settings.metadata(defaults, given) | self._labels()
        version, path = self.steps.control_plane, "spec.topology.controlPlane"

        def values(machine: str) -> Json:
            own = builtins.control_plane(name, version, given.replicas, metadata, machine)
            return self._overridden(given, path) | builtins.of(self.cluster, self.topology, own)

        source = self.blueprint.machine
        [machine] = self._template_names([source], CONTROL_PLANE, values, name, present)
        self._template(source, machine, CONTROL_PLANE, values(machine), self._labels(), held)
        template = self.blueprint.control_plane
        patched = self._patched(template, CONTROL_PLANE, values(machine))
        plane = clone(KubeadmControlPlane, name, patched, metadata)
        ours = settings.control_plane(defaults, given, metadata, source.reference(machine))
        plane["spec"] = merged(plane.get("spec"), ours | {"version": version})
        _check_control_plane(plane["spec"], template)
        plane["metadata"]["finalizers"] = [keys.CONTROL_PLANE_FINALIZER]
        self._want(KubeadmControlPlane, plane, template, patched, held=held)
        selector = {keys.CONTROL_PLANE: "", keys.OWNED: ""}
        self._health_check(name, settings.health_checks(defaults, given, path), selector, held)
        return KubeadmControlPlane.reference(name)

    def add_workers(self, given: WorkerTopology) -> None:
        defaults, *sources = self.blueprint.workers[given.class_name]
        present, held = self.current.workers.get(given.name), given.name in self.steps.held
        name = self._name(present, defaults.naming, "workers", given.name)
        selector = self._labels() | TemplateMetadata(labels={keys.WORKER_NAME: given.name})
        metadata = settings.metadata(defaults, given) | selector
        version = self.steps.workers[given.name]
        path = f"spec.topology.workers.machineDeployments[{given.name}]"

        def values(machine: str, bootstrap: str) -> Json:
            own = builtins.deployment(name, given, version, metadata, machine, bootstrap)
            return self._overridden(given, path) | builtins.of(self.cluster, self.topology, own)

        role = given.class_name
        templates: list[Template] = [*sources]
        names = self._template_names(templates, role, values, name, present, given.name)
        for source, template in zip(templates, names, strict=True):
            self._template(source, template, role, values(*names), selector, held)
        machine, bootstrap = (s.reference(n) for s, n in zip(templates, names, strict=True))
        own = {
            "clusterName": self.cluster.name,
            "selector": {"matchLabels": selector.labels},
            "template": {
                "spec": {
                    "clusterName": self.cluster.name,
                    "version": version,
                    "infrastructureRef": machine,
                    "bootstrap": {"configRef": bootstrap},
                }
            },
        }
        spec = merged(settings.deployment(defaults, given, metadata), own)
        group = clone(MachineDeployment, name, spec, metadata)
        group["metadata"]["finalizers"] = [keys.DEPLOYMENT_FINALIZER]
        self.objects.append(DesiredObject(MachineDeployment, group, held))
        self._health_check(
            name, settings.health_checks(defaults, given, path), selector.labels, held
        )

    def _health_check(self, name: str, checks: Json | None, labels: Json, held: bool) -> None:
        if checks is not None:
            selector = {"matchLabels": labels}
            spec = {"clusterName": self.cluster.name, "selector": selector, "checks": checks}
            manifest = clone(MachineHealthCheck, name, spec, self._labels())
            self.objects.append(DesiredObject(MachineHealthCheck, manifest, held))

    def _template_names(
        self,
        sources: Sequence[Template],
        role: str,
        values: Callable[..., Json],
        stand_in: str,
        present: Group | None,
        worker: str = "",
    ) -> list[str]:
        """Names templates by their specs, so that a new spec makes a new template.

        `values` is given the names. A template that is in use keeps its name while its spec is
        unchanged, since that name may come from an earlier Cluster's UID.
        """
        prefix, names = f"{self.cluster.name}-{worker}".removesuffix("-"), []
        for source in sources:
            patched = self._patched(source, role, values(*[stand_in] * len(sources)))
            spec = patched.spec.template.get("spec")
            names.append(derived(prefix, self.cluster.metadata.uid, prefix, spec))
        in_use = templates_of(present) if present else []
        for index, key in enumerate(in_use):
            old = self.current.children.get(key) or self.current.inherited.get(key)
            if not isinstance(old, Template) or old.name == names[index]:
                continue
            patched = self._patched(sources[index], role, values(*(name for _, name in in_use)))
            if old.metadata.labels.get(keys.WORKER_NAME, "") == worker and _is_alike(old, patched):
                names[index] = old.name
        return names

    def _template(
        self,
        source: Template,
        name: str,
        role: str,
        values: Json,
        labels: TemplateMetadata,
        held: bool,
    ) -> None:
        patched, metadata = (
            self._patched(source, role, values),
            TemplateMetadata(annotations=cloned_from(source)),
        )
        manifest = clone(type(source), name, {"template": patched.spec.template}, labels | metadata)
        self._want(type(source), manifest, source, patched, held=held)

    def _want(
        self, kind: type[Object], manifest: Json, source: T, patched: T, *, held: bool = False
    ) -> None:
        if patched is not source:
            manifest["metadata"]["annotations"][keys.PATCHED] = digest(patched.spec.template)
        self.objects.append(DesiredObject(kind, manifest, held))

    def _name(
        self, present: Object | None, naming: NamingTemplate, role: str, worker: str = ""
    ) -> str:
        if present:
            return present.name
        if not naming.template:
            return default_name(self.cluster, role, worker)
        seed = self.cluster.metadata.uid, role, worker
        path = f"ClusterClass {self.blueprint.cluster_class.name}: spec.{role}.naming.template"
        data: Json = {"cluster": {"name": self.cluster.name}, "random": suffix(*seed)}
        data |= {"machineDeployment": {"topologyName": worker}} if worker else {}
        name = self.renderer.render(naming.template, data, path)
        name = derived(name, *seed) if len(name) > LONGEST else name
        check_name(name, path)
        if worker and any(e.name == name and e.kind is MachineDeployment for e in self.objects):
            raise SpecRefusal(path, f"names two MachineDeployments {name}: use {{{{ .random }}}}")
        return name

    def _patched(self, template: T, role: str, values: Json) -> T:
        patcher = Patcher(self.blueprint.cluster_class, self.renderer)
        check_template(patched := patcher.patched(template, role, values))
        # A Cluster that is not running may name a real backend. It gets its objects, to show what
        # its class renders, but none of them starts.
        running = self.cluster.status.initialization.infrastructure_provisioned
        if isinstance(patched, DevClusterTemplate | DevMachineTemplate):
            check_backend(patched, allow_real=not running)
        return patched

    def _overridden(self, role: RoleTopology, path: str) -> Json:
        definitions, path = (
            self.blueprint.cluster_class.spec.variables,
            f"{path}.variables.overrides",
        )
        return self._values | variables.given(role.variables.overrides, definitions, path)

    def _labels(self) -> TemplateMetadata:
        return TemplateMetadata(labels={keys.CLUSTER_NAME: self.cluster.name, keys.OWNED: ""})


def _is_alike(stored: Template, wanted: Template) -> bool:
    """Whether a stored template is the wanted one.

    The server may have added defaults to what patches made, so their digest is compared too. What
    Cluster API has made bears no digest, so the defaults of its CRDs are left out as well.
    """
    ours, theirs = wanted.spec.template, stored.spec.template
    patched = stored.metadata.annotations.get(keys.PATCHED)
    specs = (_without_defaults(each.get("spec")) for each in (ours, theirs))
    return same(*specs) or patched == digest(ours)


def _without_defaults(value: object) -> object:
    if isinstance(value, list):
        return [_without_defaults(each) for each in value]
    if isinstance(value, dict):
        return {k: _without_defaults(v) for k, v in value.items() if (k, v) not in _CRD_DEFAULTS}
    return value


def _check_reference(reference: ContractReference | None, name: str, path: str) -> None:
    if reference and reference.name != name:
        raise SpecRefusal(
            path, f"there is no {reference.kind} {reference.name}: make it, or drop this"
        )


def _check_control_plane(spec: Json, template: Template) -> None:
    """Checks the control plane, so that one which its controller would refuse is never made."""
    origin = f"the control plane made from {template.name}"
    try:
        check_control_plane(msgspec.convert(msgspec.to_builtins(spec), ControlPlaneSpec))
    except (msgspec.ValidationError, SpecRefusal) as error:
        raise SpecRefusal(origin, str(error)) from None
