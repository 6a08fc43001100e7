"""A specimen for the soak tester: the Go specimen's twin, on bare aiohttp, with a switch per leak.

It does not use caulk, in which most of these mistakes cannot be made.
"""

import argparse
import asyncio
import base64
import contextlib
import datetime
import json
import logging
import os
import ssl
from pathlib import Path

import aiohttp
import prometheus_client
import yaml

GROUP = "specimen.example.com"
FINALIZER = f"{GROUP}/cleanup"
SWITCHES = [
    *("connection", "crd-watch", "discovery", "finalizer", "heap", "orphan", "random-child"),
    *("remote-cache", "remote-watch", "series", "subprocess", "swelling", "task", "unfiltered"),
    "update",
]

leaks = set()
sizes = prometheus_client.Gauge("widget_size", "Its size.", ["widget"])


class Api:
    def __init__(self, kubeconfig):
        config = yaml.safe_load(kubeconfig)
        cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
        authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
        self.session = aiohttp.ClientSession(
            cluster["server"],
            connector=aiohttp.TCPConnector(ssl=ssl.create_default_context(cadata=authority)),
            headers={"Authorization": f"Bearer {user['token']}"},
            timeout=aiohttp.ClientTimeout(),
            raise_for_status=True,
            read_bufsize=2**20,
        )

    async def call(self, method, path, body=None, *, tolerate=None):
        headers = {"Content-Type": "application/merge-patch+json"} if method == "PATCH" else {}
        try:
            async with self.session.request(method, path, json=body, headers=headers) as reply:
                return await reply.json()
        except aiohttp.ClientResponseError as error:
            if error.status != tolerate:
                raise


class Informer:
    def __init__(self, api, path, selector="", changed=lambda key: None):
        self.api, self.path, self.changed = api, f"{path}?labelSelector={selector}", changed
        self.objects = {}
        self.task = asyncio.create_task(self.run())

    async def run(self):
        while True:
            with contextlib.suppress(aiohttp.ClientError):
                await self.list_and_watch()
            await asyncio.sleep(0.2)

    async def list_and_watch(self):
        listed = await self.api.call("GET", self.path)
        old, self.objects = self.objects, {key_of(each): each for each in listed["items"]}
        for key in {*old, *self.objects}:
            self.changed(key)
        watch = f"{self.path}&watch=true&resourceVersion={listed['metadata']['resourceVersion']}"
        del old, listed
        async with self.api.session.get(watch) as reply:
            async for line in reply.content:
                event = json.loads(line)
                if event["type"] == "ERROR":
                    return
                key = key_of(event["object"])
                self.objects[key] = event["object"]
                if event["type"] == "DELETED":
                    del self.objects[key]
                self.changed(key)


def key_of(obj):
    return obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


class Controller:
    """One worker, which retries a failure after a second."""

    def __init__(self, api, path, selector=""):
        self.api = api
        self.due, self.retries, self.woken = {}, {}, asyncio.Event()
        self.informer = Informer(api, path, selector, self.wake)

    def wake(self, key):
        if retry := self.retries.pop(key, None):
            retry.cancel()
        self.due[key] = None
        self.woken.set()

    async def run(self):
        while await self.woken.wait():
            self.woken.clear()
            for key in list(self.due):
                del self.due[key]
                try:
                    await self.reconcile(key, self.informer.objects.get(key))
                except aiohttp.ClientError as error:
                    logging.warning("%s: %s", key, error)
                    self.retries[key] = asyncio.get_running_loop().call_later(1, self.wake, key)


class Widgets(Controller):
    def __init__(self, api, backend):
        super().__init__(api, f"/apis/{GROUP}/v1/widgets")
        selector = "" if "unfiltered" in leaks else f"{GROUP}/child=true"
        self.children = Informer(api, "/api/v1/configmaps", selector)
        self.backend, self.sessions = backend, []
        self.monitors, self.rendered = {}, {}

    async def reconcile(self, key, widget):
        if widget is None:
            self.forget(key)
        elif "deletionTimestamp" in widget["metadata"]:
            await self.finalize(key)
        else:
            try:
                await self.converge(key, widget)
            except aiohttp.ClientError:
                if "discovery" in leaks:
                    await self.api.call("GET", "/apis")
                raise

    async def converge(self, key, widget):
        if FINALIZER not in widget["metadata"].get("finalizers", ()):
            await self.patch(key, {"metadata": {"finalizers": [FINALIZER]}})
            return
        size, generation = widget["spec"]["size"], widget["metadata"]["generation"]
        self.remember(key, size)
        await self.poll()
        if "subprocess" in leaks:
            os.posix_spawnp("true", ["true"], {})
        old, now = widget.get("status", {}), datetime.datetime.now(datetime.UTC).isoformat()
        child = await self.ensure_child(key, widget, {"size": str(size)})
        status = old | {"child": child, "observedGeneration": generation}
        if "swelling" in leaks and old.get("observedGeneration") != generation:
            status["history"] = [*old.get("history", ()), f"resized to {size} at {now}"]
        if "update" in leaks:
            status["checkedAt"] = now
        if status != old:
            await self.patch(key, {"status": status}, "/status")

    async def ensure_child(self, key, widget, data):
        namespace, name = key
        path = f"/api/v1/namespaces/{namespace}/configmaps"
        metadata = {"labels": {f"{GROUP}/child": "true"}}
        if "orphan" not in leaks:
            owner = {"apiVersion": f"{GROUP}/v1", "kind": "Widget", "name": name}
            metadata["ownerReferences"] = [owner | {"uid": widget["metadata"]["uid"]}]
        if "random-child" in leaks and not (name := widget.get("status", {}).get("child")):
            body = {"metadata": metadata | {"generateName": f"{key[1]}-"}, "data": data}
            return (await self.api.call("POST", path, body))["metadata"]["name"]
        if (child := self.children.objects.get((namespace, name))) is None:
            body = {"metadata": metadata | {"name": name}, "data": data}
            await self.api.call("POST", path, body, tolerate=409)
        elif child["data"] != data:
            await self.api.call("PATCH", f"{path}/{name}", {"data": data})
        return name

    async def finalize(self, key):
        if "finalizer" in leaks:  # nothing can be created in a namespace that is being deleted
            path = f"/api/v1/namespaces/{key[0]}/configmaps"
            await self.api.call("POST", path, {"metadata": {"name": "receipt"}}, tolerate=409)
        await self.patch(key, {"metadata": {"finalizers": None}})

    async def patch(self, key, body, subresource=""):
        path = f"/apis/{GROUP}/v1/namespaces/{key[0]}/widgets/{key[1]}{subresource}"
        await self.api.call("PATCH", path, body, tolerate=404)

    async def poll(self):
        if not self.backend:
            return
        if "connection" in leaks or not self.sessions:
            connector = aiohttp.TCPConnector(keepalive_timeout=3600)
            self.sessions.append(aiohttp.ClientSession(connector=connector))
        async with self.sessions[-1].get(self.backend) as reply:
            await reply.read()

    def remember(self, key, size):
        sizes.labels("/".join(key)).set(size)
        if key not in self.monitors:
            self.monitors[key] = asyncio.create_task(monitor())
            self.rendered[key] = render()

    def forget(self, key):
        if key not in self.monitors:
            return
        task = self.monitors.pop(key)
        if "task" not in leaks:
            task.cancel()
        if "series" not in leaks:
            sizes.remove("/".join(key))
        if "heap" not in leaks:
            del self.rendered[key]


async def monitor():
    while True:
        await asyncio.sleep(3600)


def render():
    return bytearray(16 * 1024)


class Clusters(Controller):
    """Keeps a cache for each kubeconfig Secret."""

    def __init__(self, api):
        super().__init__(api, "/api/v1/secrets", f"{GROUP}/cluster=true")
        self.remotes = {}

    async def reconcile(self, key, secret):
        if secret and key not in self.remotes:
            api = Api(base64.b64decode(secret["data"]["kubeconfig"]))
            self.remotes[key] = Informer(api, "/apis/rbac.authorization.k8s.io/v1/clusterroles")
        elif not secret and key in self.remotes and "remote-watch" not in leaks:
            self.remotes[key].task.cancel()
            await self.remotes[key].api.session.close()
            if "remote-cache" not in leaks:
                del self.remotes[key]


class Kinds(Controller):
    """Keeps an informer for each CRD but its own."""

    def __init__(self, api):
        super().__init__(api, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
        self.informers = {}

    async def reconcile(self, key, crd):
        plural, _, group = key[1].partition(".")
        if crd and key not in self.informers and group != GROUP:
            version = crd["spec"]["versions"][0]["name"]
            self.informers[key] = Informer(self.api, f"/apis/{group}/{version}/{plural}")
        elif not crd and key in self.informers and "crd-watch" not in leaks:
            self.informers.pop(key).task.cancel()


async def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--backend", help="a URL to poll at every reconcile")
    parser.add_argument("--leak", action="append", default=[], choices=SWITCHES)
    options = parser.parse_args()
    leaks.update(options.leak)
    prometheus_client.start_http_server(0, "127.0.0.1")
    api = Api(Path(os.environ["KUBECONFIG"]).read_text())
    controllers = Widgets(api, options.backend), Clusters(api), Kinds(api)
    await asyncio.gather(*(each.run() for each in controllers))


if __name__ == "__main__":
    asyncio.run(main())
