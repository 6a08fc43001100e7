"""Damages a release's objects, and waits until they are repaired."""

from collections.abc import Sequence

import caulk
from benchmarks.charts.site import NAMESPACE, WORKLOADS, Site
from benchmarks.harness.checks import NotDone, expect, until
from caulk.kube.codec import Json

_NEVER_DELETED = ("CustomResourceDefinition", "Namespace", "PersistentVolumeClaim", "Service")
"""These would take other objects, data or an address with them."""


async def drift(site: Site, objects: Sequence[tuple[caulk.Kind, Json]]) -> None:
    """Changes the image of every workload, and deletes one object of each other kind."""

    async def live(kind: caulk.Kind, declared: Json) -> Json:
        name, namespace = declared["metadata"]["name"], declared["metadata"].get("namespace")
        return await site.client.get(kind, name, namespace=namespace or NAMESPACE) or {}

    edited = [(kind, each) for kind, each in objects if kind in WORKLOADS]
    deleted = {
        k: each for k, each in objects if k not in WORKLOADS and k.kind not in _NEVER_DELETED
    }
    expect(bool(edited and deleted), True, "a workload and another object in the manifest")
    edit = [{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "other"}]
    for kind, each in edited:
        await site.client.patch(await live(kind, each), edit)
    gone = {}
    for kind, each in deleted.items():
        if not (found := await live(kind, each)):
            raise NotDone(f"{kind.kind} {each['metadata']['name']} was not installed")
        gone[kind] = found["metadata"]["uid"]
        await site.client.delete(found)

    async def repaired() -> bool:
        for kind, each in edited:
            if _image(await live(kind, each)) != _image(each):
                return False
        for kind, each in deleted.items():
            if not (found := await live(kind, each)) or found["metadata"]["uid"] == gone[kind]:
                return False
        return True

    await until("the repair", repaired, every=0.5)


def _image(workload: Json) -> str:
    return str(workload["spec"]["template"]["spec"]["containers"][0]["image"])
