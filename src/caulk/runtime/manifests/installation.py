"""All the manifests of one operator, in an order in which they can be applied."""

from caulk.kube.codec import Json
from caulk.kube.wire import Key
from caulk.runtime.manifests import cert_manager, workload
from caulk.runtime.manifests.roles import rbac
from caulk.runtime.manifests.site import Site
from caulk.runtime.manifests.webhooks import Reach, configurations, definitions
from caulk.runtime.operator import Operator
from caulk.runtime.settings import Settings
from caulk.runtime.webhooks.routes import routes


def installation(
    operator: Operator,
    settings: Settings,
    namespace: str,
    *,
    image: str | None = None,
    authority: bytes | None = None,
) -> dict[str, list[Json]]:
    """By part. `authority` is what signed the webhooks' certificate: `None` leaves it all to
    cert-manager, and an empty one leaves it to the user.
    """
    site, hooked = Site(operator.name, namespace), bool(operator._webhooks)
    injection = cert_manager.injection(site) if authority is None else {}
    reach = Reach(Key(namespace, site.name("webhook")), authority or b"", injection)
    granted = workload.deployed(settings) if image else settings
    parts = {
        "crds": definitions(operator, reach),
        "rbac": [
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}},
            *rbac(operator, granted, operator.name, namespace),
        ],
    }
    if image:
        deployment = workload.deployment(site, settings, image, webhooks=hooked)
        parts["deployment"] = [deployment, *workload.metrics(site)]
    if hooked:
        parts["webhooks"] = [
            *(cert_manager.certificates(site) if injection else ()),
            _service(operator, site),
            *configurations(
                operator,
                reach,
                site.cluster_name,
                namespaces=settings.namespaces,
                spared=("kube-system", namespace),
            ),
        ]
    return parts


def _service(operator: Operator, site: Site) -> Json:
    # A pod is ready once it has listed its kinds, and to list them it may need its own webhook.
    early = {"publishNotReadyAddresses": True} if routes(operator) else {}
    return site.service("webhook", 443, workload.WEBHOOK_PORT, **early)
