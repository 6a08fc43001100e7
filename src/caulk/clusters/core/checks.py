"""What upstream's webhooks would check in the kinds that keep Machines, and what is left out."""

import re
from collections.abc import Mapping

from caulk.clusters.api import keys
from caulk.clusters.api.base import ContractReference, Object, Rollout, Template
from caulk.clusters.api.infrastructure import Backend, DevMachineTemplate
from caulk.clusters.api.machines import (
    ControlPlaneSpec,
    KubeadmConfigTemplate,
    MachineSettings,
    SetSpec,
)
from caulk.clusters.api.refusal import SpecRefusal, refuse_any, unsupported
from caulk.clusters.api.versions import KubernetesVersion

MOST_REPLICAS = 10_000
_AMOUNT = re.compile(r"[0-9]{1,9}%?")
_LEFT_OUT = {keys.REMEDIATE: "remediation", keys.MANAGED_BY: "externally managed infrastructure"}


def check_kind(reference: ContractReference, kind: type[Object], path: str) -> None:
    if not kind.is_named_by(reference):
        raise unsupported(path, f"{reference.kind}.{reference.api_group}, only {kind.__name__}")


def check_annotations(annotations: Mapping[str, str], path: str = "metadata") -> None:
    for key, feature in _LEFT_OUT.items():
        if key in annotations:
            raise unsupported(f"{path}.annotations[{key}]", feature)


def check_replicas(replicas: int | None, path: str, *, least: int = 0) -> None:
    if replicas is not None and not least <= replicas <= MOST_REPLICAS:
        raise SpecRefusal(
            f"{path}.replicas", f"{replicas} is not from {least} to {MOST_REPLICAS:,}"
        )


def check_settings(settings: MachineSettings, path: str) -> None:
    deletion = settings.deletion
    detaching = deletion.node_volume_detach_timeout_seconds
    left_out = {
        "taints": (settings.taints, "taints"),
        "deletion.nodeDrainTimeoutSeconds": (deletion.node_drain_timeout_seconds, "draining"),
        "deletion.nodeVolumeDetachTimeoutSeconds": (detaching, "draining"),
    }
    refuse_any(path, left_out)


def check_rollout(rollout: Rollout, path: str) -> None:
    strategy, path = rollout.strategy, f"{path}.rollout"
    if strategy.type != "RollingUpdate":
        raise unsupported(f"{path}.strategy.type", f"{strategy.type}, only RollingUpdate")
    rolling = strategy.rolling_update
    for name, amount in (
        ("maxSurge", rolling.max_surge),
        ("maxUnavailable", rolling.max_unavailable),
    ):
        if amount is not None and not _AMOUNT.fullmatch(str(amount)):
            where = f"{path}.strategy.rollingUpdate.{name}"
            raise SpecRefusal(
                where, f"{amount!r} is neither a number such as 1 nor a share such as 25%"
            )


def check_workers(spec: SetSpec) -> None:
    machine, path = spec.template.spec, "spec.template.spec"
    refuse_any("spec", {"machineNaming": (spec.machine_naming, "naming templates for Machines")})
    check_replicas(spec.replicas, "spec")
    check_annotations(spec.template.metadata.annotations, "spec.template.metadata")
    check_settings(machine, path)
    check_kind(machine.infrastructure_ref, DevMachineTemplate, f"{path}.infrastructureRef")
    if config := machine.bootstrap.config_ref:
        check_kind(config, KubeadmConfigTemplate, f"{path}.bootstrap.configRef")
    elif machine.bootstrap.data_secret_name is None:
        raise SpecRefusal(f"{path}.bootstrap", "needs a configRef or a dataSecretName")
    if machine.cluster_name != spec.cluster_name:
        raise SpecRefusal(f"{path}.clusterName", "differs from spec.clusterName")
    if machine.version:
        KubernetesVersion.parse(machine.version, f"{path}.version")


def check_control_plane(spec: ControlPlaneSpec) -> None:
    machine, path = spec.machine_template.spec, "spec.machineTemplate.spec"
    left_out = {
        "machineNaming": (spec.machine_naming, "naming templates for Machines"),
        "remediation": (spec.remediation, "remediation"),
    }
    refuse_any("spec", left_out)
    KubernetesVersion.parse(spec.version)
    check_replicas(spec.replicas, "spec", least=1)
    refuse_any("spec.rollout", {"before": (spec.rollout.before, "rollouts for certificates")})
    check_rollout(spec.rollout, "spec")
    check_annotations(spec.machine_template.metadata.annotations, "spec.machineTemplate.metadata")
    check_settings(machine, path)
    check_kind(machine.infrastructure_ref, DevMachineTemplate, f"{path}.infrastructureRef")
    surge = spec.rollout.strategy.rolling_update.max_surge
    if surge not in (None, 1, "1") and (surge not in (0, "0") or (spec.replicas or 1) < 3):
        where = "spec.rollout.strategy.rollingUpdate.maxSurge"
        raise SpecRefusal(where, "must be 1, or 0 with three replicas or more")


def check_backend(template: Template, *, allow_real: bool = False) -> None:
    """Checks a backend's times, and that it is simulated.

    A real host could not join a cluster with placeholder bootstrap data.
    """
    match template.spec.template:
        case {"spec": {"backend": dict(named)}}:
            backend = Backend(in_memory=named.get("inMemory"), docker=named.get("docker"))
        case _:
            backend = Backend()
    path = f"{type(template).__name__} {template.name}: spec.template.spec.backend"
    if not allow_real:
        backend.check(path)
    backend.stages(path)
