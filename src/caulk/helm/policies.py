"""Kinds in which an addition is drift, because it changes what is allowed."""

from typing import Any

from caulk.formats.merge_patch import same
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind

# None of the lists of these kinds merges, and the server adds nothing to a rule but `protocol`.
_BUILT_IN = {
    ("networking.k8s.io", "NetworkPolicy"),
    ("policy", "PodDisruptionBudget"),
    ("rbac.authorization.k8s.io", "ClusterRole"),
    ("rbac.authorization.k8s.io", "Role"),
}
_GROUPS = (
    *("cilium.io", "crd.antrea.io", "crd.projectcalico.org", "projectcalico.org"),
    *("policy.networking.k8s.io", "security.istio.io"),
)
_RULES = (
    *("egress", "egressDeny", "ingress", "ingressDeny", "rules", "specs"),
    *("aggregationRule", "endpointSelector", "podSelector", "selector"),
)


def is_policy(kind: Kind) -> bool:
    return kind.kind.endswith("Policy")


def has_unknown_defaults(kind: Kind) -> bool:
    """Whether the kind is a policy in whose rules only the server can tell a default."""
    return is_policy(kind) and (kind.group, kind.kind) not in _BUILT_IN


def with_declared_rules(kind: Kind, declared: Json, repaired: Json, *, exact: bool) -> Json:
    """Returns the object with exactly the declared rules and selectors, even if there are none."""
    built_in = (kind.group, kind.kind) in _BUILT_IN
    if not (built_in or (is_policy(kind) and kind.group in _GROUPS)):
        return repaired
    if declared.get("aggregationRule"):
        return repaired
    agree = _mean_the_same if built_in else same if exact else _adds_only_defaults

    def restored(wanted: Json, live: Json) -> Json:
        changed = [name for name in _RULES if not agree(wanted.get(name), live.get(name))]
        return {**live, **{name: wanted.get(name) for name in changed}}

    wanted, live = declared.get("spec") or {}, repaired.get("spec")
    if isinstance(wanted, dict) and isinstance(live, dict):
        repaired = {**repaired, "spec": restored(wanted, live)}
    return restored(declared, repaired)


def _mean_the_same(wanted: Any, live: Any) -> bool:
    live = _meaning(live)
    # The server gives a NetworkPolicy an empty selector if it has none.
    return same(_meaning(wanted), live) or (wanted is None and not live)


def _meaning(rule: Any) -> Any:
    """Part of a policy without its defaults and omitted values. An empty selector is neither."""
    if isinstance(rule, list):
        return [_meaning(each) for each in rule] or None
    if not isinstance(rule, dict):
        return rule
    said = {name: _meaning(each) for name, each in rule.items()}
    if isinstance(labels := rule.get("matchLabels"), dict):
        said["matchLabels"] = {name: each or "" for name, each in labels.items()} or None
    if said.get("protocol") in ("TCP", ""):
        del said["protocol"]
    return {name: each for name, each in said.items() if each is not None}


def _adds_only_defaults(wanted: Any, live: Any) -> bool:
    """Whether all that is added could be defaults, as a scalar or an empty value could."""
    if isinstance(live, dict) and isinstance(wanted, dict):
        labels = (wanted.get("matchLabels") or {}, live.get("matchLabels") or {})
        return same(*labels) and all(_adds_only_defaults(wanted.get(k), live[k]) for k in live)
    if isinstance(live, list) and isinstance(wanted, list):
        return len(wanted) == len(live) and all(map(_adds_only_defaults, wanted, live))
    return not (live and isinstance(live, dict | list))
