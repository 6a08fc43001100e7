"""Made-up applications, each with a pod template of its own."""

import random
from dataclasses import dataclass

from benchmarks.populations import words
from caulk.kube.codec import Json

REGISTRIES = ("registry.example.com", "images.eu.example.net", "mirror.example.org/internal")
SIDECARS = ("mesh-proxy", "log-shipper", "sql-proxy", "metrics-exporter")
REPLICAS = {1: 25, 2: 25, 3: 25, 5: 12, 8: 7, 20: 5, 60: 1}
"""How many workloads in a hundred have each size."""


@dataclass(frozen=True, slots=True)
class Workload:
    namespace: str
    name: str
    replicas: int
    template: Json
    digests: dict[str, str]
    """Of each container's image."""


def workload(rng: random.Random) -> Workload:
    team, stage = rng.choice(words.TEAMS), rng.choice(words.STAGES)
    app = f"{rng.choice(words.NOUNS)}-{rng.choice(words.ROLES)}"
    revision, release = words.suffix(rng, 10), words.version(rng)
    containers = [_main(rng, app, f"{rng.choice(REGISTRIES)}/{team}/{app}:{release}")]
    if rng.random() < 0.25:
        containers.append(_sidecar(rng))
    labels = {
        "app.kubernetes.io/name": app,
        "app.kubernetes.io/version": release,
        "pod-template-hash": revision,
        **_some(rng, {"team": team, "stage": stage, "cost-centre": str(rng.randrange(10_000))}),
    }
    annotations = {
        "checksum/config": words.hexadecimal(rng, 64),
        "example.com/commit": words.hexadecimal(rng, 40),
        "kubectl.kubernetes.io/restartedAt": words.timestamp(rng),
        "prometheus.io/scrape": "true",
    }
    placement = {
        "nodeSelector": {"example.com/pool": rng.choice(("general", "memory", "spot"))},
        "securityContext": {"runAsNonRoot": True, "runAsUser": rng.randrange(1000, 65_000)},
        "imagePullSecrets": [{"name": f"{team}-registry"}],
        "terminationGracePeriodSeconds": rng.choice((10, 60, 120)),
    }
    spec = {
        "serviceAccountName": app,
        "containers": containers,
        "volumes": [{"name": "config", "configMap": {"name": f"{app}-{words.suffix(rng, 10)}"}}],
        **_some(rng, placement),
    }
    return Workload(
        namespace=f"{team}-{stage}",
        name=f"{app}-{revision}",
        replicas=rng.choices(list(REPLICAS), list(REPLICAS.values()))[0],
        template={
            "metadata": {"labels": labels, "annotations": _some(rng, annotations)},
            "spec": spec,
        },
        digests={each["name"]: words.hexadecimal(rng, 64) for each in containers},
    )


def _main(rng: random.Random, app: str, image: str) -> Json:
    port = rng.choice((3000, 5000, 8000, 8080, 8443, 9000))
    extras = {
        "args": [f"--listen=:{port}", f"--workers={rng.randint(1, 32)}"],
        "readinessProbe": {"httpGet": {"path": rng.choice(("/ready", "/status")), "port": port}},
        "livenessProbe": {"tcpSocket": {"port": port}, "periodSeconds": rng.randint(5, 30)},
    }
    return {
        "name": app,
        "image": image,
        "ports": [{"name": "http", "containerPort": port}],
        "env": [_variable(rng, noun) for noun in rng.sample(words.NOUNS, rng.randint(2, 10))],
        "resources": _resources(rng),
        "volumeMounts": [{"name": "config", "mountPath": f"/etc/{app}"}],
        **_some(rng, extras),
    }


def _sidecar(rng: random.Random) -> Json:
    name = rng.choice(SIDECARS)
    image = f"{REGISTRIES[0]}/platform/{name}:1.{rng.randrange(4)}.0"
    return {"name": name, "image": image, "resources": _resources(rng)}


def _variable(rng: random.Random, noun: str) -> Json:
    host = f"{noun}-{rng.choice(words.ROLES)}.{rng.choice(words.TEAMS)}-prod.svc"
    reference = {"name": f"{noun}-credentials", "key": rng.choice(("password", "token"))}
    choices: dict[str, Json] = {
        "URL": {"value": f"https://{host}:{rng.randrange(1024, 10_000)}/v{rng.randint(1, 3)}"},
        "CLIENT_ID": {"value": words.hexadecimal(rng, 32)},
        "TIMEOUT_MS": {"value": str(rng.randrange(50, 30_000, 50))},
        "ENABLED": {"value": rng.choice(("true", "false"))},
        "SECRET": {"valueFrom": {"secretKeyRef": reference}},
    }
    ending = rng.choice(list(choices))
    return {"name": f"{noun.upper()}_{ending}", **choices[ending]}


def _resources(rng: random.Random) -> Json:
    memory = f"{rng.randrange(64, 4096, 32)}Mi"
    requests = {"cpu": f"{rng.randrange(10, 990, 10)}m", "memory": memory}
    return {"requests": requests, "limits": {"memory": memory}}


def _some(rng: random.Random, fields: Json) -> Json:
    return {key: value for key, value in fields.items() if rng.random() < 0.5}
