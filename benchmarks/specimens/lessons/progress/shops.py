"""An operator of shops. Each argument gives it one habit of a real operator."""

import asyncio
import base64
import sys
from collections import Counter
from contextlib import suppress

import prometheus_client

from caulk import ApiError, Client, Conflict, Kind, NotFound

SHOP = Kind("progress.example.com/v1", "Shop")
DEPLOYMENT = Kind("apps/v1", "Deployment")
SECRET = Kind("v1", "Secret")
CONFIG_MAP = Kind("v1", "ConfigMap")

HABITS = {
    "opens-late": "Some time after its pods are ready, a shop gets a series that is never removed.",
    "sealed": "A shop works only under the name that it was sealed for.",
    "needs-a-bank": "No shop ever becomes ready.",
    "serves-one": "Only one shop at a time becomes ready.",
    "tires": "Only the first two shops that it ever sees become ready.",
    "never-shrinks": "Fewer replicas than before are rejected.",
    "logs-only": "It writes no status, and logs an error while a shop has a second replica.",
    "fails-late": "It writes no status, and every reconcile fails after it has made a child.",
    "logs-late": "It makes a child, has no status or counters, and then only logs errors.",
    "grumbles": "It makes a child, has no status or counters, and logs that the child exists.",
    "gives-up": "It writes an annotation and logs a failure, as kopf does for a permanent error.",
    "keeps-secret": "The Secret that a shop names has no owner.",
    "stuck": "Its finalizer, which is to delete a ConfigMap, never ends.",
    "lingers": "Its finalizer ends only when a deleted shop is reconciled for the third time.",
    "delegates": "A shop's ConfigMap has a finalizer, which another controller is to remove.",
    "counts-failures": "A shop whose status is rejected gets a series that is never removed.",
}
_OPENING = 0.4

habits = set(sys.argv[1:])
assert habits <= HABITS.keys(), HABITS
served = []
closings = Counter()
opened = prometheus_client.Gauge("shop_opened", "Whether it has opened.", ["shop"])
failures = prometheus_client.Counter("shop_failures", "Its rejected writes.", ["shop"])
reconciles = prometheus_client.Counter("controller_runtime_reconcile", "", ["result"])


def condition(type, holds, reason, message=""):
    return {"type": type, "status": str(holds), "reason": reason, "message": message}


def owner(shop):
    named = {key: shop["metadata"][key] for key in ("name", "uid")}
    return named | {"apiVersion": SHOP.api_version, "kind": SHOP.kind}


async def reconcile(client, shop):
    """Does the shop's work, and returns its status."""
    name, spec = shop["metadata"]["name"], shop["spec"]
    till, most = spec["tills"][0], shop.get("status", {}).get("most", 0)
    if "sealed" in habits and base64.b64decode(spec["sealedFor"]).decode() != name:
        return {"conditions": [condition("Synced", False, "", "no key could decrypt it")]}
    if "needs-a-bank" in habits:
        print("error: the bank refused the connection")
        return {"conditions": [condition("Ready", False, "Waiting", "it has no account")]}
    if "serves-one" in habits:
        rivals = (each["metadata"]["name"] for each in await client.list(SHOP) if "status" in each)
        if "status" not in shop and any(rivals):
            return {"conditions": [condition("Ready", False, "AnotherExists")]}
    if "tires" in habits and name not in served:
        if len(served) == 2:
            return {"conditions": [condition("Ready", False, "Tired")]}
        served.append(name)
    if "never-shrinks" in habits and till["replicas"] < most:
        return {"conditions": [condition("ReconcileSuccess", False, "UnsupportedOperation")]}
    if "keeps-secret" in habits:
        await client.apply(SECRET(spec["secretName"], labels={"shop": name}))
    if "stuck" in habits:
        await client.patch(shop, {"metadata": {"finalizers": ["progress.example.com/ledger"]}})
        await client.apply(CONFIG_MAP(f"{name}-ledger", labels={"shop": name}))
    if "lingers" in habits:
        await client.patch(shop, {"metadata": {"finalizers": ["progress.example.com/lease"]}})
    if "delegates" in habits:
        held = {"ownerReferences": [owner(shop)], "finalizers": ["progress.example.com/audit"]}
        await client.apply(CONFIG_MAP(f"{name}-books", labels={"shop": name}, metadata=held))
    if "opens-late" in habits:
        if not await tills_are_ready(client, shop, till):
            return {"conditions": [condition("Ready", False, "Opening")]}
        opened.labels(name).set(1)
    kept = [condition("Ready", True, "Open"), condition("NoWarnings", False, "OneTill")]
    return {"conditions": kept, "most": till["replicas"]}


async def tills_are_ready(client, shop, till):
    metadata, labels = shop["metadata"], {"shop": shop["metadata"]["name"]}
    pod = {"containers": [{"name": "till", "image": till["image"]}]}
    spec = {"replicas": till["replicas"], "selector": {"matchLabels": labels}}
    deployment = await client.apply(
        DEPLOYMENT(
            metadata["name"],
            metadata={"ownerReferences": [owner(shop)]},
            spec=spec | {"template": {"metadata": {"labels": labels}, "spec": pod}},
        )
    )
    return bool(deployment.get("status", {}).get("readyReplicas"))


async def write_status(client, shop, status):
    try:
        await client.patch(shop, {"status": status}, subresource="status")
    except ApiError:
        if "counts-failures" not in habits:
            raise
        failures.labels(shop["metadata"]["name"]).inc()


async def handle(client, name):
    """Reconciles a shop until it has opened, by a timer that the soak cannot see."""
    with suppress(NotFound, Conflict):
        while (shop := await client.get(SHOP, name)) and not shop["metadata"].get(
            "deletionTimestamp"
        ):
            if "logs-only" in habits:
                if shop["spec"]["tills"][0]["replicas"] > 1:
                    print("error: there is a licence for one till")
                return
            if "fails-late" in habits:
                await client.apply(CONFIG_MAP(name, metadata={"ownerReferences": [owner(shop)]}))
                reconciles.labels("error").inc()
                return
            if habits & {"logs-late", "grumbles"}:
                await client.apply(CONFIG_MAP(name, metadata={"ownerReferences": [owner(shop)]}))
                print("error:", "no bank" if "logs-late" in habits else f"{name} already exists")
                return
            if "gives-up" in habits:
                print("[ERROR   ] Handler 'open' failed permanently: no bank")
                await client.patch(shop, {"metadata": {"annotations": {"handled": "yes"}}})
                return
            status = await reconcile(client, shop)
            if status != shop.get("status"):
                await write_status(client, shop, status)
            if status["conditions"][0]["reason"] != "Opening":
                return
            await asyncio.sleep(_OPENING)
        if shop and "lingers" in habits:
            closings[name] += 1
            if closings[name] >= 3:
                await client.patch(shop, {"metadata": {"finalizers": None}})


async def main():
    prometheus_client.start_http_server(0, "127.0.0.1")
    handlers, seen = {}, {}
    async with Client() as client, asyncio.TaskGroup() as tasks:
        async for change in client.watch(SHOP):
            metadata = change.object["metadata"]
            name, asked = metadata["name"], (metadata["generation"], metadata.get("annotations"))
            if change.type == "DELETED" or seen.get(name) != asked:
                if name in handlers:
                    handlers.pop(name).cancel()
                    del seen[name]
                if change.type != "DELETED":
                    handlers[name], seen[name] = tasks.create_task(handle(client, name)), asked


if __name__ == "__main__":
    asyncio.run(main())
