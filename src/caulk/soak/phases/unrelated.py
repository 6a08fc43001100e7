"""Objects that are none of the operator's business pile up, in each kind that it watches."""

import secrets

from caulk.kube.codec import Json
from caulk.sandbox.census import Resource
from caulk.sandbox.proxy import Request
from caulk.soak import samples
from caulk.soak.growth import SPANS, climbs
from caulk.soak.report.model import Check, Finding, Rate, quantity
from caulk.soak.rig import Rig
from caulk.soak.signals.source import KIB, Signal
from caulk.soak.signals.traffic import watch_url

_BALLAST = 64 * KIB
_HELD = 0.25
"""If memory grows by this share of what is piled up, the operator is keeping it."""


async def unrelated(rig: Rig) -> None:
    if not rig.pace.noisy:
        rig.journal.unmeasured("unrelated", "--quick measures only exact signals")
        return
    its_own = {
        each["kind"] for n, each in enumerate(rig.workload.samples) if n in rig.workload.leading
    }
    # Of several watches on a kind, the one with the fewest selectors comes last and stays.
    watches = sorted(rig.proxy.watches, key=lambda watch: "?" not in watch_url(watch))
    kinds = {rig.objects.resource(watch.group, watch.resource): watch for watch in watches}
    tried = False
    for resource, watch in kinds.items():
        if resource and resource.kind.kind not in its_own and _content(resource.kind.kind, ""):
            rig.journal.step(resource.plural)
            await _pile_up(rig, resource, watch)
            tried = True
    if not tried:
        rig.journal.unmeasured("unrelated", "the operator watches no kind that others fill")


async def _pile_up(rig: Rig, resource: Resource, watch: Request) -> None:
    async def weigh() -> tuple[Signal, float]:
        signal, weight = next(iter((await rig.instruments.weigh()).items()))  # the finest
        return signal, weight[""]

    namespace = watch.namespace or "default"
    signal, weight = await weigh()
    weights, count = [weight], max(4, round(signal.floor / (4 * KIB)))
    for _ in range(SPANS):
        for _ in range(count):
            content = _content(resource.kind.kind, secrets.token_urlsafe(_BALLAST * 3 // 4))
            name, labels = f"{samples.fresh_prefix()}unrelated", {samples.UNRELATED: "true"}
            made = await rig.client.create(
                resource.kind(name, namespace=namespace, labels=labels, **content)
            )
            rig.objects.ours.add(made["metadata"]["uid"])
        await rig.clock.idle(0.1)
        await rig.clock.settle()
        weights.append((await weigh())[1])
    await rig.client.request(
        "DELETE", resource.path(namespace), query={"labelSelector": samples.UNRELATED}
    )

    rig.journal.checked(Check(phase="unrelated", signal=signal.name, outcome="clean"))
    each = (weights[-1] - weights[0]) / (SPANS * count)
    if each > _HELD * _BALLAST and climbs(weights, 0):
        rig.journal.found(
            Finding(
                kind="unrelated-memory",
                severity="warning",
                phase="unrelated",
                signal=signal.name,
                culprit=f"watch {watch_url(watch)}",
                growth=Rate(each, "bytes", f"unrelated {resource.kind.kind}"),
                evidence=[f"{SPANS * count} were made, each of {quantity(_BALLAST, 'bytes')}."],
            )
        )


def _content(kind: str, ballast: str) -> Json:
    """Empty for a kind that we cannot make."""
    container = {"name": "app", "image": "app", "env": [{"name": "BALLAST", "value": ballast}]}
    labels = {samples.UNRELATED: "true"}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    annotated = {"annotations": {samples.UNRELATED: ballast}}
    match kind:
        case "ConfigMap":
            return {"data": {"ballast": ballast}}
        case "Secret":
            return {"stringData": {"ballast": ballast}}
        case "Pod":
            return {"spec": template["spec"]}
        case "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet":
            return {"spec": {"selector": {"matchLabels": labels}, "template": template}}
        case "Job":
            pod = {"containers": [container], "restartPolicy": "Never"}
            return {"spec": {"template": {"spec": pod}}}
        case "Service":
            return annotated | {"spec": {"clusterIP": "None"}}
        case "ServiceAccount":
            return annotated
    return {}
