"""Looking at managed resources, which these tests handle as plain dicts."""

import base64

import caulk
from caulk.testing import eventually
from tests.support import Event, Secret

FINALIZER = "finalizer.managedresource.crossplane.io"


def conditions(obj):
    return {each["type"]: each for each in obj.get("status", {}).get("conditions", ())}


async def fresh(kube, obj):
    kind, meta = caulk.Kind(obj["apiVersion"], obj["kind"]), obj["metadata"]
    return await kube.get(kind, meta["name"], namespace=meta.get("namespace"))


async def until(kube, obj, holds):
    """The object, once this is true of it."""
    __tracebackhide__ = True
    last = None

    async def check():
        nonlocal last
        last = await fresh(kube, obj)
        return holds(last)

    try:
        await eventually(check)
    except AssertionError:
        raise AssertionError(f"it is still {last}") from None
    return last


async def ready(kube, obj):
    def holds(now):
        said = conditions(now)
        both = all(said.get(each, {}).get("status") == "True" for each in ("Ready", "Synced"))
        return both and now["status"]["observedGeneration"] == now["metadata"]["generation"]

    return await until(kube, obj, holds)


async def troubled(kube, obj, phrase):
    def holds(now):
        synced = conditions(now).get("Synced", {})
        return synced.get("status") == "False" and phrase in synced["message"]

    return await until(kube, obj, holds)


async def gone(kube, obj):
    await until(kube, obj, lambda now: now is None)


async def events(kube, obj):
    about = {"involvedObject.uid": obj["metadata"]["uid"]}
    return await kube.list(
        Event, namespace=obj["metadata"].get("namespace", "default"), fields=about
    )


async def reasons(kube, obj):
    return {each["reason"] for each in await events(kube, obj)}


async def put_secret(kube, name, value, key="value"):
    """Returns a reference to it."""
    data = {key: base64.b64encode(value.encode()).decode()}
    await kube.apply(Secret(name, data=data))
    return {"name": name, "namespace": kube.namespace, "key": key}


async def secret_data(kube, name):
    secret = await kube.get(Secret, name) or {}
    return {key: base64.b64decode(value).decode() for key, value in secret.get("data", {}).items()}


def edit(**parameters):
    return {"spec": {"forProvider": parameters}}


def annotate(key, value):
    return {"metadata": {"annotations": {key: value}}}


def copied(obj):
    """Metadata as `kubectl get -o yaml` gives it, but for a create that is long past."""
    notes = obj["metadata"]["annotations"]
    kept = {key: value for key, value in notes.items() if "external-create" not in key}
    return {"annotations": kept, "finalizers": obj["metadata"]["finalizers"]}
