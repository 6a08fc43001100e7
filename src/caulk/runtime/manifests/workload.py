"""The Deployment that runs an operator's image, within the restricted Pod Security level."""

from dataclasses import replace

from caulk.kube.codec import Json
from caulk.kube.selectors import LabelSelector
from caulk.runtime.manifests.placement import Placement
from caulk.runtime.spec.settings import Settings

HEALTH_PORT, METRICS_PORT, WEBHOOK_PORT = 8081, 8443, 9443

_CERTIFICATES = "/etc/webhook"


def deployed(settings: Settings) -> Settings:
    """Adds to the settings what the Deployment's arguments turn on, which its roles must allow."""
    return replace(
        settings,
        leader_elect=True,
        health_probe_address=f":{HEALTH_PORT}",
        metrics_address=f":{METRICS_PORT}",
    )


def deployment(placement: Placement, settings: Settings, image: str, *, webhooks: bool) -> Json:
    container = _container(deployed(settings), image)
    volumes: list[Json] = [{"name": "tmp", "emptyDir": {"sizeLimit": "64Mi"}}]
    if webhooks:
        container["args"].append(f"--webhook-cert-path={_CERTIFICATES}")
        container["ports"].append({"name": "webhook", "containerPort": WEBHOOK_PORT})
        container["volumeMounts"].append(
            {"name": "webhook", "mountPath": _CERTIFICATES, "readOnly": True}
        )
        volumes.append({"name": "webhook", "secret": {"secretName": placement.name("webhook")}})
    pod = {
        "serviceAccountName": placement.operator,
        # No runAsUser: OpenShift refuses any but the one it assigns. Elsewhere the image's holds.
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [container],
        "volumes": volumes,
    }
    spec = {
        # Writes fail while no webhook answers, so webhooks need a second replica.
        "replicas": 2 if webhooks else 1,
        "selector": {"matchLabels": placement.labels},
        "template": {"metadata": {"labels": placement.labels}, "spec": pod},
    }
    return placement.object("apps/v1", "Deployment", placement.operator, spec)


def add_configuration(deployment: Json, placement: Placement) -> None:
    """Takes the variables of ``config=`` from a ConfigMap and a Secret, if the user makes them."""
    pod = deployment["spec"]["template"]["spec"]
    source = {"name": placement.name("config"), "optional": True}
    pod["containers"][0]["envFrom"] = [{"configMapRef": source}, {"secretRef": {**source}}]
    # A Service's variables, such as OPERATOR_METRICS_PORT, would be taken for configuration.
    pod["enableServiceLinks"] = False


def metrics(placement: Placement) -> list[Json]:
    """Returns a Service to scrape, and a role to bind to the scraper."""
    reader = {
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRole",
        "metadata": {"name": f"{placement.namespace}:{placement.operator}:metrics-reader"},
        "rules": [{"nonResourceURLs": ["/metrics"], "verbs": ["get"]}],
    }
    return [placement.service("metrics", METRICS_PORT, METRICS_PORT), reader]


def _container(settings: Settings, image: str) -> Json:
    selector = LabelSelector.of(settings.selector)
    return {
        "name": "operator",
        "image": image,
        "args": [
            "--leader-elect",
            f"--health-probe-bind-address={settings.health_probe_address}",
            f"--metrics-bind-address={settings.metrics_address}",
            "--metrics-secure",  # The image of a Crossplane package turns this off.
            *(f"--namespace={name}" for name in settings.namespaces),
            *([f"--selector={selector}"] if selector else []),
        ],
        "ports": [
            {"name": "health", "containerPort": HEALTH_PORT},
            {"name": "metrics", "containerPort": METRICS_PORT},
        ],
        "livenessProbe": _probe("/healthz", initialDelaySeconds=15, periodSeconds=20),
        "readinessProbe": _probe("/readyz", periodSeconds=5),
        "resources": {"requests": {"cpu": "50m", "memory": "96Mi"}, "limits": {"memory": "512Mi"}},
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "readOnlyRootFilesystem": True,
        },
        "volumeMounts": [{"name": "tmp", "mountPath": "/tmp"}],
    }


def _probe(path: str, **timing: int) -> Json:
    return {"httpGet": {"path": path, "port": "health"}, "timeoutSeconds": 5, **timing}
