"""Taking objects from one control plane, and starting another that has had them all along.

An API server gives whatever is created a new UID, and names and hashes come from UIDs. So objects
go straight into etcd before the server starts, as when a backup of etcd is restored.
"""

import base64
import json
from contextlib import contextmanager
from unittest import mock

import caulk
from caulk.kube.kinds import resource_of
from caulk.sandbox import etcd
from caulk.testing import ControlPlane


@contextmanager
def restored(objects, crds):
    """Only the oldest object keeps its resource version, which must be a new etcd's first: 2."""

    class Restored(etcd.Etcd):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            for obj in sorted(objects, key=lambda obj: int(obj["metadata"]["resourceVersion"])):
                self.endpoint.call("POST", "/v3/kv/put", _entry(obj, crds))

    with mock.patch.object(etcd, "Etcd", Restored), ControlPlane(crds=crds) as plane:
        yield plane


async def take(client, kinds, namespace):
    """Whole, with ``managedFields``: those in namespaces whose names begin so, or in none."""
    found = {}
    for kind in kinds:
        root = "apis" if kind.group else "api"
        listed = await client.request("GET", f"/{root}/{kind.api_version}/{resource_of(kind)}")
        for item in listed["items"]:
            obj = {"apiVersion": kind.api_version, "kind": kind.kind, **item}
            if obj["metadata"].get("namespace", namespace).startswith(namespace):
                found[identity(obj)] = obj
    return dict(sorted(found.items()))


def identity(obj):
    metadata = obj["metadata"]
    return f"{obj['kind']} " + f"{metadata.get('namespace', '')}/{metadata['name']}".lstrip("/")


def kinds_of(crds):
    return [
        caulk.Kind(f"{spec['group']}/{version['name']}", names["kind"], plural=names["plural"])
        for spec, names in ((crd["spec"], crd["spec"]["names"]) for crd in crds)
        for version in spec["versions"]
    ]


def _entry(obj, crds):
    kind, metadata = caulk.Kind(obj["apiVersion"], obj["kind"]), dict(obj["metadata"])
    del metadata["resourceVersion"]
    custom = next((each for each in kinds_of(crds) if each == kind), None)
    parts = [kind.group, custom.plural] if custom else [resource_of(kind)]
    key = "/".join(filter(None, ["/registry", *parts, metadata.get("namespace"), metadata["name"]]))
    value = json.dumps(obj | {"metadata": metadata})
    return {"key": _encoded(key), "value": _encoded(value)}


def _encoded(text):
    return base64.b64encode(text.encode()).decode()
