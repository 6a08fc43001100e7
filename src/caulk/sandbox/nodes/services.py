"""What Services need beyond Kubernetes' own controllers: load balancers, and valid endpoints."""

import asyncio
import base64
import json

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.wire import Key
from caulk.sandbox.nodes import addresses
from caulk.sandbox.nodes.watching import SERVICE, Watched, WorkQueue, write_status


def awaits_load_balancer(service: Json) -> bool:
    """A Service with a class of load balancer is left to that class's controller."""
    spec = service["spec"]
    return (
        spec["type"] == "LoadBalancer"
        and "loadBalancerClass" not in spec
        and not service["status"].get("loadBalancer", {}).get("ingress")
    )


class LoadBalancers:
    """Gives each Service of that type an address, at which nothing is served."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._services = Watched(client, SERVICE)
        self._queue = WorkQueue(self._sync)
        self._services.listeners.append(self._queue.add)

    async def run(self) -> None:
        await asyncio.gather(self._services.run(), self._queue.run())

    async def _sync(self, key: Key) -> None:
        if (service := self._services.get(key)) and awaits_load_balancer(service):
            ingress = [{"ip": addresses.for_load_balancer(service["spec"]["clusterIP"])}]
            await write_status(
                self._client, SERVICE, service, {"loadBalancer": {"ingress": ingress}}
            )


def endpoints_webhook(url: str, authority: bytes) -> Json:
    """The configuration that has the API server call `admit_endpoints`."""
    rules = [
        {
            "apiGroups": [group],
            "apiVersions": ["v1"],
            "resources": [resource],
            "operations": ["CREATE", "UPDATE"],
        }
        for group, resource in (("", "endpoints"), ("discovery.k8s.io", "endpointslices"))
    ]
    webhook = {
        "name": "endpoints.sandbox.caulk.dev",
        "clientConfig": {"url": url, "caBundle": base64.b64encode(authority).decode()},
        "rules": rules,
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    return {"metadata": {"name": "caulk-sandbox-endpoints"}, "webhooks": [webhook]}


def admit_endpoints(review: Json) -> Json:
    """Replaces pods' addresses in an Endpoints or EndpointSlice with ones that are valid there."""
    obj, found = review["request"]["object"], {}
    for i, endpoint in enumerate(obj.get("endpoints") or ()):
        if _is_pod(endpoint):
            for j, address in enumerate(endpoint["addresses"] or ()):
                found[f"/endpoints/{i}/addresses/{j}"] = address
    for i, subset in enumerate(obj.get("subsets") or ()):
        for group in ("addresses", "notReadyAddresses"):
            for j, endpoint in enumerate(subset.get(group) or ()):
                if _is_pod(endpoint):
                    found[f"/subsets/{i}/{group}/{j}/ip"] = endpoint["ip"]
    patch = [
        {"op": "replace", "path": path, "value": addresses.for_endpoint(address)}
        for path, address in found.items()
    ]
    response = {
        "uid": review["request"]["uid"],
        "allowed": True,
        "patchType": "JSONPatch",
        "patch": base64.b64encode(json.dumps(patch).encode()).decode(),
    }
    return {"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response}


def _is_pod(endpoint: Json) -> bool:
    return bool(endpoint.get("targetRef", {}).get("kind") == "Pod")
