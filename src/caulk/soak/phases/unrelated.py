"""Creates many objects that do not concern the operator, in each kind that it watches."""

import secrets

from caulk.kube.codec import Json
from caulk.sandbox.census import ListableResource
from caulk.sandbox.proxy import Request
from caulk.soak import samples
from caulk.soak.growth import SPANS, climbs
from caulk.soak.harness import Harness
from caulk.soak.report.model import Check, Rate, SoakFinding, quantity
from caulk.soak.signals.source import KIB, Signal
from caulk.soak.signals.traffic import watch_url

_PAYLOAD_BYTES = 64 * KIB
_HELD = 0.25
"""If memory grows by this share of the objects' size, the operator is keeping them."""


async def unrelated(harness: Harness) -> None:
    if not harness.preset.noisy:
        harness.journal.unmeasured("unrelated", "--quick measures only exact signals")
        return
    its_own = {
        each["kind"]
        for n, each in enumerate(harness.workload.samples)
        if n in harness.workload.leading
    }
    # Of several watches on one kind, one without selectors is preferred, by sorting it last.
    watches = sorted(harness.proxy.watches, key=lambda watch: "?" not in watch_url(watch))
    kinds = {harness.objects.resource(watch.group, watch.resource): watch for watch in watches}
    tried = False
    for resource, watch in kinds.items():
        if resource and resource.kind.kind not in its_own and content_of(resource.kind.kind, ""):
            harness.journal.step(resource.plural)
            await _pile_up(harness, resource, watch)
            tried = True
    if not tried:
        harness.journal.unmeasured("unrelated", "the operator watches no kind that others fill")


async def _pile_up(harness: Harness, resource: ListableResource, watch: Request) -> None:
    async def read_memory() -> tuple[Signal, float]:
        # The first signal is the most precise.
        signal, amount = next(iter((await harness.instruments.read_memory()).items()))
        return signal, amount[""]

    namespace = watch.namespace or "default"
    signal, amount = await read_memory()
    memory, count = [amount], max(4, round(signal.floor / (4 * KIB)))
    for _ in range(SPANS):
        for _ in range(count):
            content = content_of(resource.kind.kind, secrets.token_urlsafe(_PAYLOAD_BYTES * 3 // 4))
            name, labels = f"{samples.fresh_prefix()}unrelated", {samples.UNRELATED: "true"}
            made = await harness.client.create(
                resource.kind(name, namespace=namespace, labels=labels, **content)
            )
            harness.objects.ours.add(made["metadata"]["uid"])
        await harness.waiter.idle(0.1)
        await harness.waiter.settle(workloads=False)
        memory.append((await read_memory())[1])
    await harness.client.request(
        "DELETE", resource.path(namespace), query={"labelSelector": samples.UNRELATED}
    )

    harness.journal.checked(Check(phase="unrelated", signal=signal.name, outcome="clean"))
    each = (memory[-1] - memory[0]) / (SPANS * count)
    if each > _HELD * _PAYLOAD_BYTES and climbs(memory, 0):
        harness.journal.found(
            SoakFinding(
                kind="unrelated-memory",
                severity="warning",
                phase="unrelated",
                signal=signal.name,
                culprit=f"watch {watch_url(watch)}",
                growth=Rate(each, "bytes", f"unrelated {resource.kind.kind}"),
                evidence=[
                    f"{SPANS * count} were made, each of {quantity(_PAYLOAD_BYTES, 'bytes')}."
                ],
            )
        )


def content_of(kind: str, payload: str) -> Json:
    """The fields of an object that carries the payload, or none for a kind that we cannot make.

    A workload makes no pods, since what the operator kept of those would be blamed on its kind.
    """
    container = {"name": "app", "image": "app", "env": [{"name": "BALLAST", "value": payload}]}
    labels = {samples.UNRELATED: "true"}
    pod = {"containers": [container], "nodeSelector": labels, "schedulerName": "none"}
    template = {"metadata": {"labels": labels}, "spec": pod}
    workload = {"selector": {"matchLabels": labels}, "template": template}
    annotated = {"annotations": {samples.UNRELATED: payload}}
    match kind:
        case "ConfigMap":
            return {"data": {"ballast": payload}}
        case "Secret":
            return {"stringData": {"ballast": payload}}
        case "Pod":
            return {"spec": pod}
        case "Deployment" | "StatefulSet" | "ReplicaSet":
            return {"spec": workload | {"replicas": 0}}
        case "DaemonSet":
            return {"spec": workload}
        case "Job":
            return {
                "spec": {"suspend": True, "template": {"spec": pod | {"restartPolicy": "Never"}}}
            }
        case "Service":
            return annotated | {"spec": {"clusterIP": "None"}}
        case "ServiceAccount":
            return annotated
    return {}
