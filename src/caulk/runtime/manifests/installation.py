"""All the manifests of one operator, in an order in which they can be applied."""

from caulk.kube.codec import Json
from caulk.kube.wire import Key
from caulk.runtime.manifests import cert_manager, workload
from caulk.runtime.manifests.placement import Placement
from caulk.runtime.manifests.roles import rbac
from caulk.runtime.manifests.webhooks import WebhookTarget, configurations, definitions
from caulk.runtime.spec.conversions import routes
from caulk.runtime.spec.operator import App, operator_spec
from caulk.runtime.spec.settings import Settings


def installation(
    app: App,
    settings: Settings,
    namespace: str,
    *,
    image: str | None = None,
    authority: bytes | None = None,
) -> dict[str, list[Json]]:
    """Returns the manifests, by the name of their part.

    `authority` is the CA certificate that signed the webhooks' certificate. With `None`,
    cert-manager issues and injects both. If it is empty, the user must.
    """
    operator = operator_spec(app)
    placement, hooked = Placement(operator.name, namespace), bool(operator.webhooks)
    injection = cert_manager.injection(placement) if authority is None else {}
    target = WebhookTarget(Key(namespace, placement.name("webhook")), authority or b"", injection)
    granted = workload.deployed(settings) if image else settings
    parts = {
        "crds": definitions(app, target),
        "rbac": [
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}},
            *rbac(app, granted, operator.name, namespace),
        ],
    }
    if image:
        deployment = workload.deployment(placement, settings, image, webhooks=hooked)
        if operator.config:
            workload.add_configuration(deployment, placement)
        parts["deployment"] = [deployment, *workload.metrics(placement)]
    if hooked:
        parts["webhooks"] = [
            *(cert_manager.certificates(placement) if injection else ()),
            _service(app, placement),
            *configurations(
                app,
                target,
                placement.cluster_name,
                namespaces=settings.namespaces,
                spared=("kube-system", namespace),
            ),
        ]
    return parts


def _service(app: App, placement: Placement) -> Json:
    # A pod is ready once it has listed its kinds, and to list them it may need its own webhook.
    early = {"publishNotReadyAddresses": True} if routes(operator_spec(app)) else {}
    return placement.service("webhook", 443, workload.WEBHOOK_PORT, **early)
