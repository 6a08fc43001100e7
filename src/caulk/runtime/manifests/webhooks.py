"""The CRDs of an operator's kinds, and the configurations that register its webhooks."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from caulk.kube.codec import Json
from caulk.kube.kinds import resource_of
from caulk.kube.schemas.crd import crds
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Key
from caulk.runtime.spec.conversions import routes
from caulk.runtime.spec.operator import App, operator_spec
from caulk.runtime.spec.webhooks import ADMISSION_TIMEOUT, AdmissionWebhookSpec, Converter

_KINDS = {"mutate": "MutatingWebhookConfiguration", "validate": "ValidatingWebhookConfiguration"}
_NAME_LABEL = "kubernetes.io/metadata.name"


@dataclass(frozen=True, slots=True)
class WebhookTarget:
    """How the API server gets to the webhooks, and comes to trust them."""

    server: Key | str
    """A Service, or a URL without a path."""
    authority: bytes = b""
    annotations: Mapping[str, str] = field(default_factory=dict)
    """The annotations for a tool that injects the CA certificate, when `authority` is empty."""

    def client_config(self, path: str) -> Json:
        config: Json
        if isinstance(self.server, Key):
            config = {"service": {**self.server._asdict(), "path": path}}
        else:
            config = {"url": self.server + path}
        if self.authority:
            config["caBundle"] = base64.b64encode(self.authority).decode()
        return config

    def metadata(self, name: str) -> Json:
        return {"name": name} | (
            {"annotations": dict(self.annotations)} if self.annotations else {}
        )


def definitions(app: App, target: WebhookTarget | None = None) -> list[Json]:
    """Returns a CRD for each kind that the operator defines. Conversion needs a `target`."""
    converted = {(kind.group, kind.kind) for kind in routes(operator_spec(app))}
    found = crds(operator_spec(app).defined)
    for crd in found:
        spec = crd["spec"]
        if target and (spec["group"], spec["names"]["kind"]) in converted:
            crd["metadata"] = target.metadata(crd["metadata"]["name"])
            spec["conversion"] = {
                "strategy": "Webhook",
                "webhook": {
                    "clientConfig": target.client_config(Converter.path),
                    "conversionReviewVersions": ["v1"],
                },
            }
    return found


def configurations(
    app: App,
    target: WebhookTarget,
    name: str,
    *,
    namespaces: Sequence[str],
    spared: Sequence[str],
) -> list[Json]:
    """Returns the webhook configurations, for objects in `namespaces` or else in all.

    Kinds that the operator does not define are exempt in the `spared` namespaces. Otherwise a
    webhook on pods that is down would keep its own pod from starting.
    """
    hooks = [each for each in operator_spec(app).webhooks if isinstance(each, AdmissionWebhookSpec)]
    return [
        {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": kind,
            "metadata": target.metadata(name),
            "webhooks": webhooks,
        }
        for role, kind in _KINDS.items()
        if (webhooks := [_webhook(h, target, namespaces, spared) for h in hooks if h.role == role])
    ]


def _webhook(
    hook: AdmissionWebhookSpec,
    target: WebhookTarget,
    namespaces: Sequence[str],
    spared: Sequence[str],
) -> Json:
    kind, where = hook.kind, LabelSelector()
    if namespaces:
        where &= LabelSelector.of(f"{_NAME_LABEL} in ({','.join(namespaces)})")
    if spared and not getattr(hook.model, "__definition__", None):
        where &= LabelSelector.of(f"{_NAME_LABEL} notin ({','.join(spared)})")
    selectors = {"namespaceSelector": where, "objectSelector": hook.labels}
    return {
        "name": f"{hook.role}.{kind.kind.lower()}.{kind.version}.{kind.group}".rstrip("."),
        "clientConfig": target.client_config(hook.path),
        "rules": [
            {
                "apiGroups": [kind.group],
                "apiVersions": [kind.version],
                "resources": [resource_of(kind)],
                "operations": list(hook.operations),
            }
        ],
        **{name: _expressions(selector) for name, selector in selectors.items() if selector},
        "failurePolicy": hook.failure_policy,
        "matchPolicy": "Equivalent",
        "sideEffects": "NoneOnDryRun",
        "timeoutSeconds": ADMISSION_TIMEOUT,
        "admissionReviewVersions": ["v1"],
    }


def _expressions(selector: LabelSelector) -> Json:
    return {
        "matchExpressions": [
            {"key": key, "operator": "In" if wanted else "NotIn", "values": list(values)}
            if values
            else {"key": key, "operator": "Exists" if wanted else "DoesNotExist"}
            for key, wanted, values in selector.terms
        ]
    }
