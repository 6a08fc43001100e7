"""What upstream's webhooks would check in a class or a topology, and what is left out."""

import re
from collections import Counter
from collections.abc import Iterable

import msgspec

from caulk.clusters.api import keys
from caulk.clusters.api.base import Strategy, Template, TemplateMetadata
from caulk.clusters.api.cluster import Cluster, RoleSettings, Topology
from caulk.clusters.api.cluster_class import ClassSpec
from caulk.clusters.api.names import LONGEST, NAME, is_name
from caulk.clusters.api.refusal import SpecRefusal, refuse_any
from caulk.clusters.api.versions import KubernetesVersion
from caulk.clusters.core import checks
from caulk.clusters.core.autoscaler import Range
from caulk.clusters.topology.patches import check_patches
from caulk.clusters.topology.schema import check_schema, has_format
from caulk.clusters.topology.templates import check_functions

_WORD = r"[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?"
_KEY = re.compile(rf"(?:{NAME}/)?{_WORD}", re.ASCII)
_VALUE = re.compile(rf"(?:{_WORD})?", re.ASCII)


def check_name(name: str, path: str) -> None:
    if not is_name(name, LONGEST):
        why = f"use up to {LONGEST} lower-case letters, digits, - and ."
        raise SpecRefusal(path, f"{name[:80]!r} cannot be part of names and labels: {why}")


def check_variables(spec: ClassSpec) -> None:
    _check_unique((each.name for each in spec.variables), "spec.variables")
    for each in spec.variables:
        path = f"spec.variables[{each.name}]"
        if each.name == "builtin" or "." in each.name:
            raise SpecRefusal(
                path, "a variable cannot be called builtin, nor have a dot in its name"
            )
        check_schema(each.schema.open_api, f"{path}.schema.openAPIV3Schema")


def check_class(spec: ClassSpec) -> None:
    workers, path = spec.workers.machine_deployments, "spec.workers.machineDeployments"
    refuse_any("spec", {"upgrade": (spec.upgrade, "runtime extensions")})
    _check_unique((each.name for each in workers), path)
    _check_unique((each.name for each in spec.patches), "spec.patches")
    check_patches(spec.patches, [v.name for v in spec.variables], [w.name for w in workers])
    check_functions(spec.infrastructure.naming.template, "spec.infrastructure.naming.template")
    named = [
        (spec.control_plane, "spec.controlPlane"),
        *((w, f"{path}[{w.name}]") for w in workers),
    ]
    _check_control_plane(spec.control_plane, "spec.controlPlane")
    for role, where in named:
        refuse_any(where, {"rollout.after": (role.rollout.after, "this in a class")})
        _check_role(role, where)
        check_functions(role.naming.template, f"{where}.naming.template")


def check_topology(cluster: Cluster, topology: Topology, spec: ClassSpec) -> None:
    check_name(cluster.name, "metadata.name")
    _check_network(cluster)
    version = KubernetesVersion.parse(topology.version, "spec.topology.version")
    if spec.kubernetes_versions and version.text not in spec.kubernetes_versions:
        raise SpecRefusal("spec.topology.version", "is not among the class's kubernetesVersions")
    concurrency = cluster.metadata.annotations.get(keys.UPGRADE_CONCURRENCY, "1")
    if not re.fullmatch(r"[1-9][0-9]{0,8}", concurrency):
        raise SpecRefusal(f"metadata.annotations[{keys.UPGRADE_CONCURRENCY}]", "must be 1 or more")
    _check_role(topology.control_plane, path := "spec.topology.controlPlane")
    _check_control_plane(topology.control_plane, path)
    checks.check_replicas(topology.control_plane.replicas, path, least=1)

    workers, path = topology.workers, "spec.topology.workers"
    refuse_any(path, {"machinePools": (workers.machine_pools, "MachinePools")})
    _check_unique((w.name for w in workers.machine_deployments), f"{path}.machineDeployments")
    classes = [each.name for each in spec.workers.machine_deployments]
    for worker in workers.machine_deployments:
        where = f"{path}.machineDeployments[{worker.name}]"
        check_name(worker.name, f"{where}.name")
        if worker.class_name not in classes:
            known = ", ".join(classes) or "none"
            raise SpecRefusal(
                f"{where}.class", f"there is no {worker.class_name}; there is {known}"
            )
        _check_role(worker, where)
        checks.check_replicas(worker.replicas, where)
        if worker.replicas is None:
            defaults = spec.workers.machine_deployments[classes.index(worker.class_name)]
            Range.of((defaults.metadata | worker.metadata).annotations, f"{where}.metadata")


def _check_network(cluster: Cluster) -> None:
    network = cluster.spec.cluster_network
    for name, ranges in (("services", network.services), ("pods", network.pods)):
        for index, block in enumerate(ranges.cidr_blocks):
            if not has_format(block, "cidr"):
                where = f"spec.clusterNetwork.{name}.cidrBlocks[{index}]"
                raise SpecRefusal(where, f"{block[:80]!r} is not a range such as 10.0.0.0/16")


def _check_role(role: RoleSettings, path: str) -> None:
    refuse_any(path, {"healthCheck.remediation": (role.health_check.remediation, "remediation")})
    checks.check_settings(role, path)
    checks.check_rollout(role.rollout, path)
    _check_metadata(role.metadata, f"{path}.metadata")


def _check_control_plane(role: RoleSettings, path: str) -> None:
    for_workers = {
        "failureDomain": role.failure_domain,
        "minReadySeconds": role.min_ready_seconds,
        "deletion.order": role.deletion.order,
        "rollout.strategy": role.rollout.strategy != Strategy(),
    }
    refuse_any(path, {k: (v, "this for a control plane") for k, v in for_workers.items()})


def check_template(template: Template) -> None:
    path = f"{type(template).__name__} {template.name}: spec.template.metadata"
    try:
        metadata = msgspec.convert(template.spec.template.get("metadata") or {}, TemplateMetadata)
    except msgspec.ValidationError as error:
        raise SpecRefusal(path, str(error)) from None
    _check_metadata(metadata, path)


def _check_metadata(metadata: TemplateMetadata, path: str) -> None:
    checks.check_annotations(metadata.annotations, path)
    for part, entries in (("labels", metadata.labels), ("annotations", metadata.annotations)):
        for key, value in entries.items():
            if not _KEY.fullmatch(key) or (part == "labels" and not _VALUE.fullmatch(value)):
                raise SpecRefusal(f"{path}.{part}[{key[:320]}]", f"is not valid among {part}")


def _check_unique(names: Iterable[str], path: str) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise SpecRefusal(f"{path}[{name}]", "is there twice")
