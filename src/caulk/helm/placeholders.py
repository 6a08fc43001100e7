"""Fields that a chart leaves empty for the cluster to fill in, such as a claim's ``volumeName``.

The server reads such a field as absent. If it stayed in the manifest, a repair or an upgrade would
try to empty it again, which is refused, or undoes what the cluster did.
"""

from typing import Any

from caulk.kube.codec import Json
from caulk.kube.kinds import Kind

_WEBHOOKS = ("webhooks.clientConfig.caBundle", "webhooks.rules")
_FILLED_IN = {
    ("", "Endpoints"): ("subsets",),
    ("", "PersistentVolumeClaim"): ("spec.volumeName",),
    ("", "Pod"): (
        "spec.nodeName",
        "spec.priorityClassName",
        "spec.serviceAccount",
        "spec.serviceAccountName",
    ),
    ("", "Service"): (
        "spec.clusterIP",
        "spec.clusterIPs",
        "spec.healthCheckNodePort",
        "spec.ipFamilies",
        "spec.ports.nodePort",
    ),
    ("admissionregistration.k8s.io", "MutatingWebhookConfiguration"): _WEBHOOKS,
    ("admissionregistration.k8s.io", "ValidatingWebhookConfiguration"): _WEBHOOKS,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): (
        "spec.conversion.webhook.clientConfig.caBundle",
    ),
    ("apiregistration.k8s.io", "APIService"): ("spec.caBundle",),
    ("discovery.k8s.io", "EndpointSlice"): ("endpoints", "ports"),
    ("networking.k8s.io", "NetworkPolicy"): ("spec.policyTypes",),
    ("route.openshift.io", "Route"): ("spec.host",),
}


def drop_placeholders(kind: Kind, obj: Json) -> bool:
    """Removes them from an object, and returns whether it had any."""
    paths: tuple[str, ...] = _FILLED_IN.get((kind.group, kind.kind), ())
    if kind.kind == "ClusterRole" and obj.get("aggregationRule"):
        paths = ("rules",)
    return sum(_drop(obj, path) for path in paths) > 0


def _drop(value: Any, path: str) -> int:
    if isinstance(value, list):
        return sum(_drop(each, path) for each in value)
    name, _, rest = path.partition(".")
    if not isinstance(value, dict) or name not in value:
        return 0
    if rest:
        return _drop(value[name], rest)
    if value[name]:
        return 0
    del value[name]
    return 1
