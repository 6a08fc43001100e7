"""Which version each part of a cluster should have now: the control plane first, then workers."""

from dataclasses import dataclass, field

from caulk.clusters.api import keys
from caulk.clusters.api.base import GroupStatus
from caulk.clusters.api.cluster import Cluster, Topology
from caulk.clusters.api.conditions import ConditionValue
from caulk.clusters.api.contract import hooks
from caulk.clusters.api.machines import MachineDeployment
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.api.versions import KubernetesVersion
from caulk.clusters.topology.current import Current

_PATH = "spec.topology.version"


@dataclass(slots=True)
class UpgradePlan:
    control_plane: str
    workers: dict[str, str]
    control_plane_held: bool = False
    begins_upgrade: bool = False
    """Whether the control plane is about to get a new version, which cannot be undone."""
    held: set[str] = field(default_factory=set)
    """Workers that await their upgrade or their creation, and get no other change meanwhile."""
    verdict: ConditionValue = ConditionValue(True, "ReconcileSucceeded")  # noqa: RUF009 (immutable)


def plan(cluster: Cluster, topology: Topology, current: Current) -> UpgradePlan:
    target, plane = KubernetesVersion.parse(topology.version, _PATH), current.control_plane
    names = [each.name for each in topology.workers.machine_deployments]
    now = KubernetesVersion.parse(plane.spec.version) if plane else target
    if plane is None:
        for each in current.workers.values():
            _check_step(KubernetesVersion.parse(_version(each, now.text)), target)
    _check_step(now, target)

    groups = {name: current.workers[name] for name in names if name in current.workers}
    steps = UpgradePlan(now.text, {name: _version(groups.get(name), now.text) for name in names})
    moving = [name for name in groups if _is_moving(groups[name].status, steps.workers[name])]
    behind = [name for name in groups if steps.workers[name] != now.text]
    absent = [name for name in names if name not in groups]

    if plane is None or plane.status.version is None:
        steps.control_plane_held = now.text != target.text
        steps.held = {*absent, *behind}
        steps.verdict = ConditionValue(
            False, "ClusterCreating", "the control plane is being provisioned"
        )
        return steps
    if now.text != target.text and not (_is_moving(plane.status, now.text) or moving or behind):
        if held := hooks(cluster, keys.BEFORE_UPGRADE_HOOK):
            steps.verdict = _upgrading(f"the upgrade to {target.text} is held by {held}")
        else:
            steps.control_plane, steps.begins_upgrade = target.text, True
    steps.control_plane_held = steps.control_plane != target.text
    if _is_moving(plane.status, steps.control_plane) or steps.control_plane != now.text:
        steps.held = set(names)
        steps.verdict = _upgrading(f"the control plane is moving to {steps.control_plane}")
        return steps

    deferred = _deferred(topology)
    room = int(cluster.metadata.annotations.get(keys.UPGRADE_CONCURRENCY, 1)) - len(moving)
    due = [name for name in behind if name not in deferred and name not in moving][: max(room, 0)]
    steps.workers.update(dict.fromkeys(due, now.text))
    steps.held = set(behind) - set(due)
    if under_way := [*moving, *due]:
        steps.verdict = _upgrading(f"{', '.join(under_way)} of the workers is moving to {now.text}")
    elif steps.held:
        message = f"the upgrade of {', '.join(behind)} to {now.text} is deferred"
        message += f", which holds back {target.text}" if steps.control_plane_held else ""
        steps.verdict = ConditionValue(False, "MachineDeploymentsUpgradeDeferred", message)
    return steps


def _check_step(now: KubernetesVersion, target: KubernetesVersion) -> None:
    if target < now:
        raise SpecRefusal(_PATH, f"{target.text} would be a downgrade from {now.text}")
    if target.major != now.major or target.minor > now.minor + 1:
        why = f"{target.text} skips a minor version after {now.text}"
        raise SpecRefusal(_PATH, f"{why}, and caulk does not support chained upgrades")


def _version(group: MachineDeployment | None, otherwise: str) -> str:
    return (group and group.spec.template.spec.version) or otherwise


def _is_moving(status: GroupStatus, version: str) -> bool:
    return any(each.version != version for each in status.versions or ())


def _deferred(topology: Topology) -> set[str]:
    deferred, holding = set(), False
    for worker in topology.workers.machine_deployments:
        holding = holding or keys.HOLD_UPGRADES in worker.metadata.annotations
        if holding or keys.DEFER_UPGRADE in worker.metadata.annotations:
            deferred.add(worker.name)
    return deferred


def _upgrading(message: str) -> ConditionValue:
    return ConditionValue(False, "ClusterUpgrading", message)
