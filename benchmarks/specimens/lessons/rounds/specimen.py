"""An operator of widgets. Each argument gives it one habit of a real operator."""

import asyncio
import json
import os
import sys
import time
from contextlib import suppress

import prometheus_client

from caulk import ApiError, Client, Kind, NotFound

WIDGET = Kind("specimen.example.com/v1", "Widget")
SECRET = Kind("v1", "Secret")
CONFIG_MAP = Kind("v1", "ConfigMap")
LEADER = "control-plane.alpha.kubernetes.io/leader"
HANDLED = "specimen.example.com/last-handled"

HABITS = {
    "throttled": "Its client makes five requests a second, and a reconcile needs three.",
    "queue-metrics": "A reconcile begins with a long wait, which only its metrics show.",
    "backs-off": "It puts off the work on a new widget for a while.",
    "series": "Each widget whose reconcile gets to the end has a series that is never removed.",
    "creations-only": "It ignores every change to a widget.",
    "records": "It notes in an annotation what it last handled.",
    "rewrites": "It writes the same status at every reconcile.",
    "backlog": "Changes wait, each with a task and a buffer, while an earlier one is retried.",
    "keeps-failures": "Each change that meets a failure leaves a task and a buffer for good.",
    "keeps-threes": "Each reconcile of a widget of size 3 leaves a task for good.",
    "slow": "Each reconcile keeps a core busy for a while.",
    "openapi": "Each reconcile reads discovery, and the OpenAPI document.",
    "helm": "Each reconcile reads discovery and Helm's releases.",
    "old-lock": "It leads by an annotation on a ConfigMap, and waits while another holds that.",
}

habits = set(sys.argv[1:])
assert habits <= HABITS.keys(), HABITS
done = prometheus_client.Gauge("widget_done", "Whether it was reconciled.", ["widget"])
registry = prometheus_client.REGISTRY if "queue-metrics" in habits else None
workers = prometheus_client.Gauge("controller_runtime_active_workers", "", registry=registry)
throttle, turn, failures, threes = asyncio.Lock(), asyncio.Lock(), [], []


async def get(client, name):
    if "throttled" in habits:
        async with throttle:
            await asyncio.sleep(0.2)
    return await client.get(WIDGET, name, namespace="team-a")


async def reconcile(client, name, *, is_new):
    if "queue-metrics" in habits:
        await asyncio.sleep(1.5)
    if "backs-off" in habits and is_new:
        await asyncio.sleep(0.9)
    busy_until = time.process_time() + 0.15 * ("slow" in habits)
    while time.process_time() < busy_until:
        pass
    for _ in range(3 if "throttled" in habits else 1):
        if not (widget := await get(client, name)):
            return
    if habits & {"openapi", "helm"}:
        await client.list(SECRET, labels="owner=helm")
        for path in ("/version", "/version", "/apis", *["/openapi/v2"] * ("openapi" in habits)):
            await client.request("GET", path)
    if habits & {"records", "backlog", "keeps-failures"}:
        await client.patch(widget, {"metadata": {"annotations": {HANDLED: wanted(widget)}}})
    if "rewrites" in habits:
        await client.patch(widget, {"status": {"phase": "Ready"}}, subresource="status")
    if "keeps-threes" in habits and widget["spec"]["size"] == 3:
        threes.append(asyncio.create_task(asyncio.Event().wait()))
    if "series" in habits:
        done.labels(name).set(1)


def wanted(widget):
    annotations = dict(widget["metadata"].get("annotations", {}))
    annotations.pop(HANDLED, None)
    return json.dumps([widget["spec"], annotations])


async def handle(client, name, *, is_new):
    with workers.track_inprogress(), suppress(NotFound):
        if "backlog" in habits:
            buffer = os.urandom(32 * 1024)
            async with turn:
                while not await succeeds(reconcile(client, name, is_new=is_new)):
                    await asyncio.sleep(0.1)
            del buffer
        elif (
            not await succeeds(reconcile(client, name, is_new=is_new))
            and "keeps-failures" in habits
        ):
            failures.append((asyncio.create_task(asyncio.Event().wait()), os.urandom(32768)))


async def succeeds(work):
    try:
        await work
    except ApiError as error:
        return isinstance(error, NotFound)
    return True


async def until_free(client):
    while lock := await client.get(CONFIG_MAP, "lock", namespace="team-a"):
        if not json.loads(lock["metadata"]["annotations"][LEADER])["holderIdentity"]:
            break
        await asyncio.sleep(0.2)


async def renew(client):
    while True:
        record = json.dumps({"holderIdentity": str(os.getpid()), "renewTime": time.time()})
        await client.apply(CONFIG_MAP("lock", namespace="team-a", annotations={LEADER: record}))
        await asyncio.sleep(0.1)


async def main():
    prometheus_client.start_http_server(0, "127.0.0.1")
    seen = {}
    async with Client() as client, asyncio.TaskGroup() as tasks:
        if "old-lock" in habits:
            await until_free(client)
            tasks.create_task(renew(client))
        async for change in client.watch(WIDGET, namespace="team-a"):
            name = change.object["metadata"]["name"]
            if change.type == "DELETED":
                seen.pop(name, None)
            elif seen.get(name) != wanted(change.object):
                is_new, seen[name] = name not in seen, wanted(change.object)
                if is_new or "creations-only" not in habits:
                    tasks.create_task(handle(client, name, is_new=is_new))


if __name__ == "__main__":
    asyncio.run(main())
