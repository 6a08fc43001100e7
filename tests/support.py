"""Kinds and shorthands that many tests share. One CRD serves most, since installing is slow."""

import uuid
from contextlib import asynccontextmanager
from typing import Any

import caulk
from caulk.testing import eventually

ConfigMap = caulk.Kind("v1", "ConfigMap")
Deployment = caulk.Kind("apps/v1", "Deployment")
Event = caulk.Kind("v1", "Event")
Namespace = caulk.Kind("v1", "Namespace")
Pod = caulk.Kind("v1", "Pod")
Secret = caulk.Kind("v1", "Secret")
Service = caulk.Kind("v1", "Service")


class WidgetSpec(caulk.Model):
    size: int = 1
    text: str = ""
    parts: list[str] = []
    extra: dict[str, Any] = {}


class WidgetStatus(caulk.Model):
    seen: str = ""
    count: int = 0
    conditions: list[caulk.Condition] = []
    observed_generation: int = 0


class Widget(caulk.Resource, api="tests.caulk.dev/v1", define=True):
    spec: WidgetSpec
    status: WidgetStatus


def widget(name="w", *, labels=None, **spec):
    return Widget(
        metadata=caulk.ObjectMeta(name=name, labels=labels or {}), spec=WidgetSpec(**spec)
    )


def condition(obj, type="Ready"):
    return next((each for each in obj.status.conditions if each.type == type), None)


def names(objects):
    return sorted(
        o["metadata"]["name"] if isinstance(o, dict) else o.metadata.name for o in objects
    )


def writes(proxy):
    """What the operator has written, besides Events: ``["apply configmaps/a", ...]``."""
    return [
        f"{each.verb} {each.resource}/{each.name}"
        + (f"/{each.subresource}" if each.subresource else "")
        for each in proxy.writes
        if each.resource != "events"
    ]


def gone(kube, kind, name, **where):
    """A check for `eventually`."""

    async def check():
        return await kube.get(kind, name, **where) is None

    return check


async def events(kube, reason, **where):
    """The messages of the Events with that reason."""
    found = await kube.list(Event, fields={"reason": reason}, **where)
    return [each["message"] for each in found]


def strip_finalizers(kube, obj):
    return kube.patch(obj, {"metadata": {"finalizers": None}})


@asynccontextmanager
async def killed_afterwards(process):
    try:
        yield
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()


async def delete_orphaning(kube, owner):
    """Deletes with ``--cascade=orphan``, once the garbage collector knows the ConfigMaps so far.

    It deletes a child that it first sees after the orphaning. Its watch is in order, so when it has
    collected a new ConfigMap, it has seen all the earlier ones.
    """
    name = f"garbage-{uuid.uuid4()}"
    garbage = ConfigMap(name, namespace="default")
    absent = {"apiVersion": "v1", "kind": "ConfigMap", "name": "absent", "uid": name}
    garbage["metadata"]["ownerReferences"] = [absent]
    await kube.create(garbage)
    await eventually(gone(kube, ConfigMap, name, namespace="default"), timeout=60)
    await kube.delete(owner, propagation="Orphan")
