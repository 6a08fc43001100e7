"""Settings that a class gives and a topology may override, as parts of the specs they go to."""

from typing import Any

from caulk.clusters.api import keys
from caulk.clusters.api.base import ContractReference, Json, TemplateMetadata
from caulk.clusters.api.cluster import RoleSettings, RoleTopology
from caulk.clusters.api.refusal import SpecRefusal

NODE_STARTUP_TIMEOUT = 600


def metadata(defaults: RoleSettings, given: RoleSettings) -> TemplateMetadata:
    """The metadata, less the annotations that steer an upgrade, which mean nothing further down."""
    both = defaults.metadata | given.metadata
    for key in (keys.DEFER_UPGRADE, keys.HOLD_UPGRADES):
        both.annotations.pop(key, None)
    return both


def control_plane(
    defaults: RoleSettings, given: RoleTopology, marks: TemplateMetadata, machine: ContractReference
) -> Json:
    """Returns a merge patch. Its `None` keeps a template from having its own number of replicas."""
    spec = {"infrastructureRef": machine, **_machine(defaults, given)}
    own = {
        "machineTemplate": {"metadata": _marks(marks), "spec": spec},
        "rollout": {"after": given.rollout.after},
    }
    return _stated(own) | {"replicas": given.replicas}


def deployment(defaults: RoleSettings, given: RoleTopology, marks: TemplateMetadata) -> Json:
    ours, theirs = (each.rollout.strategy.rolling_update for each in (given, defaults))
    rolling = theirs if (ours.max_surge, ours.max_unavailable) == (None, None) else ours
    amounts = {
        "maxSurge": _first(rolling.max_surge, 1),
        "maxUnavailable": _first(rolling.max_unavailable, 0),
    }
    machine = _machine(defaults, given) | {
        "failureDomain": _first(given.failure_domain, defaults.failure_domain),
        "minReadySeconds": _first(given.min_ready_seconds, defaults.min_ready_seconds),
    }
    strategy = {"type": "RollingUpdate", "rollingUpdate": amounts}
    return _stated(
        {
            "replicas": given.replicas,
            "deletion": {"order": _first(given.deletion.order, defaults.deletion.order)},
            "rollout": {"after": given.rollout.after, "strategy": strategy},
            "template": {"metadata": _marks(marks), "spec": machine},
        }
    )


def health_checks(defaults: RoleSettings, given: RoleSettings, path: str) -> Json | None:
    checks, enabled = (
        given.health_check.checks or defaults.health_check.checks,
        given.health_check.enabled,
    )
    if enabled and not checks:
        raise SpecRefusal(f"{path}.healthCheck.enabled", "neither it nor the class has any checks")
    if enabled is False or not checks:
        return None
    return {"nodeStartupTimeoutSeconds": NODE_STARTUP_TIMEOUT, **checks}


def _machine(defaults: RoleSettings, given: RoleSettings) -> Json:
    timeouts = (each.deletion.node_deletion_timeout_seconds for each in (given, defaults))
    return {
        "deletion": {"nodeDeletionTimeoutSeconds": _first(*timeouts)},
        "readinessGates": given.readiness_gates or defaults.readiness_gates or None,
    }


def _marks(marks: TemplateMetadata) -> Json:
    return {"labels": marks.labels, "annotations": marks.annotations}


def _first(*values: Any) -> Any:
    return next((each for each in values if each is not None), None)


def _stated(fields: Json) -> Json:
    """Leaves out unset and empty values, which upstream's CRDs refuse."""
    inner = {k: _stated(v) if isinstance(v, dict) else v for k, v in fields.items()}
    return {key: value for key, value in inner.items() if value is not None and value != {}}
