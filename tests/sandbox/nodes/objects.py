"""Small workloads for the tests of nodes."""

import caulk
from caulk.testing import eventually
from tests import support

Pod = caulk.Kind("v1", "Pod")
Node = caulk.Kind("v1", "Node")
Namespace = caulk.Kind("v1", "Namespace")
Secret = caulk.Kind("v1", "Secret")
ConfigMap = caulk.Kind("v1", "ConfigMap")
Service = caulk.Kind("v1", "Service")
Claim = caulk.Kind("v1", "PersistentVolumeClaim")
Volume = caulk.Kind("v1", "PersistentVolume")
Deployment = caulk.Kind("apps/v1", "Deployment")
StatefulSet = caulk.Kind("apps/v1", "StatefulSet")
DaemonSet = caulk.Kind("apps/v1", "DaemonSet")
Job = caulk.Kind("batch/v1", "Job")

CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
DATA = [{"metadata": {"name": "data"}, "spec": CLAIM}]


def container(name="main", image="example.com/shop/web:1", **fields):
    return {"name": name, "image": image, **fields}


def pod(name="web", **spec):
    return Pod(name, labels={"app": name}, spec={"containers": [container()], **spec})


def template(name, **spec):
    return {"metadata": {"labels": {"app": name}}, "spec": pod(name, **spec)["spec"]}


def workload(kind, name="web", pod_spec=None, **spec):
    selector = {"matchLabels": {"app": name}}
    return kind(
        name, spec={"selector": selector, "template": template(name, **pod_spec or {}), **spec}
    )


def job(name="task", restart="Never", pod_spec=None, **spec):
    return Job(
        name, spec={"template": template(name, restartPolicy=restart, **pod_spec or {}), **spec}
    )


def conditions(obj):
    return {each["type"]: each["status"] == "True" for each in obj["status"].get("conditions", ())}


def states(obj, group="containerStatuses"):
    """Each container's state in a word: "running", or the reason why it waits or has ended."""
    found = [next(iter(each["state"].items())) for each in obj["status"][group]]
    return [state.get("reason", name) for name, state in found]


async def until(kube, kind, name, check):
    """The object, once `check` holds for it."""

    async def found():
        obj = await kube.get(kind, name)
        return obj if obj and check(obj) else None

    return await eventually(found, timeout=60)


async def gone(kube, kind, name):
    await eventually(support.gone(kube, kind, name), timeout=60)
