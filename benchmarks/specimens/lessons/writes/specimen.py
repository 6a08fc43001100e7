"""An operator that is right until one of its writes meets a fault, with a switch for each mistake.

A Widget gets a ConfigMap of its own name, and a record in another namespace, which no owner
reference can reach and a finalizer deletes. The finalizer reads the Secret `login`.
"""

import argparse
import asyncio
import contextlib
import os
from pathlib import Path

import aiohttp

from benchmarks.specimens.python.specimen import FINALIZER, GROUP, Api, Controller

MISTAKES = ["duplicate", "missing", "leftover", "stuck", "annotation", "needs-secret", "stale"]
RECORDS = "/api/v1/namespaces/kube-public/configmaps"
RECORD = f"{GROUP}/record"


class Widgets(Controller):
    def __init__(self, api, mistakes, back_off, rewrites):
        super().__init__(api, f"/apis/{GROUP}/v1/widgets")
        self.mistakes, self.back_off, self.resting = mistakes, back_off, {}
        self.rewrites = rewrites

    async def reconcile(self, key, _):
        loop = asyncio.get_running_loop()
        if loop.time() < self.resting.get(key, 0):
            return
        self.resting.pop(key, None)
        path = f"/apis/{GROUP}/v1/namespaces/{key[0]}/widgets/{key[1]}"
        try:
            if widget := await self.api.call("GET", path, tolerate=404):
                deleted = "deletionTimestamp" in widget["metadata"]
                await (self.finalize if deleted else self.converge)(path, widget)
        except aiohttp.ClientError:
            if not self.back_off:
                raise
            # As with kopf, no change to the object ends this back-off.
            self.resting[key] = loop.time() + self.back_off
            loop.call_later(self.back_off + 0.01, self.wake, key)

    async def converge(self, path, widget):
        metadata, status = widget["metadata"], widget.get("status", {})
        if FINALIZER not in metadata.get("finalizers", ()):
            await self.api.call("PATCH", path, {"metadata": {"finalizers": [FINALIZER]}})
        await self.ensure_record(path, metadata, status)
        if "missing" in self.mistakes and not status.get("begun"):
            await self.api.call("PATCH", f"{path}/status", {"status": {"begun": True}})
        await self.ensure_child(path, widget, status)
        if self.rewrites or not status.get("ready"):
            await self.api.call("PATCH", f"{path}/status", {"status": {"ready": True}})

    async def ensure_record(self, path, metadata, status):
        if "duplicate" in self.mistakes:  # It trusts a status that it writes only afterwards.
            exists = status.get("ready")
        elif "annotation" in self.mistakes:
            exists = RECORD in metadata.get("annotations", ()) or (
                not status.get("ready") and await self.records(metadata)
            )
        else:
            exists = await self.records(metadata)
        if not exists:
            own = {"generateName": f"{metadata['name']}-", "labels": {RECORD: metadata["uid"]}}
            await self.api.call("POST", RECORDS, {"metadata": own})
        if "annotation" in self.mistakes and RECORD not in metadata.get("annotations", ()):
            await self.api.call("PATCH", path, {"metadata": {"annotations": {RECORD: "made"}}})

    async def ensure_child(self, path, widget, status):
        metadata, data = widget["metadata"], {"size": str(widget["spec"]["size"])}
        children = f"/api/v1/namespaces/{metadata['namespace']}/configmaps"
        child = await self.api.call("GET", f"{children}/{metadata['name']}", tolerate=404)
        if not child and not status.get("begun"):
            owner = {key: widget[key] for key in ("apiVersion", "kind")}
            owner |= {key: metadata[key] for key in ("name", "uid")}
            own = {"name": metadata["name"], "ownerReferences": [owner]}
            await self.api.call("POST", children, {"metadata": own, "data": data})
        elif child and child["data"] != data and status.get("size") != data["size"]:
            if "stale" in self.mistakes:
                await self.api.call("PATCH", f"{path}/status", {"status": data})
            await self.api.call("PATCH", f"{children}/{metadata['name']}", {"data": data})

    async def finalize(self, path, widget):
        metadata = widget["metadata"]
        login = f"/api/v1/namespaces/{metadata['namespace']}/secrets/login"
        await self.api.call("GET", login, tolerate=None if "needs-secret" in self.mistakes else 404)
        records = await self.records(metadata)
        if "stuck" in self.mistakes and not records:
            raise aiohttp.ClientError("there is no record to delete")
        for name in records:
            with contextlib.suppress(*[aiohttp.ClientError] if "leftover" in self.mistakes else []):
                await self.api.call("DELETE", f"{RECORDS}/{name}", tolerate=404)
        await self.api.call("PATCH", path, {"metadata": {"finalizers": None}}, tolerate=404)

    async def records(self, metadata):
        found = await self.api.call("GET", f"{RECORDS}?labelSelector={RECORD}={metadata['uid']}")
        return [each["metadata"]["name"] for each in found["items"]]


async def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--mistake", action="append", default=[], choices=MISTAKES)
    parser.add_argument("--back-off", type=float, default=0, help="seconds after a failure")
    parser.add_argument("--rewrites", action="store_true", help="write an unchanged status too")
    options = parser.parse_args()
    api = Api(Path(os.environ["KUBECONFIG"]).read_text())
    await Widgets(api, options.mistake, options.back_off, options.rewrites).run()


if __name__ == "__main__":
    asyncio.run(main())
