"""An operator that makes its own CRD and its webhook's certificate, and logs in only as a pod.

Like many in Go, it puts the certificate into a Secret, and waits for that to reach its volume.
"""

import asyncio
import base64
import json
import os
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from caulk import Client, Forbidden, Kind, NotFound, UnknownKind
from caulk.kube.certificates import Authority

GADGET = Kind("own.example.com/v1", "Gadget")
SCHEMA = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")(
    "gadgets.own.example.com",
    spec={
        "group": GADGET.group,
        "scope": "Namespaced",
        "names": {"kind": "Gadget", "plural": "gadgets"},
        "versions": [
            {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": SCHEMA}}
        ],
    },
)


def encoded(content):
    return base64.b64encode(content).decode()


class Defaulter(BaseHTTPRequestHandler):
    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        patch = json.dumps([{"op": "add", "path": "/spec/colour", "value": "green"}]).encode()
        response = {"uid": review.pop("request")["uid"], "allowed": True}
        if self.path.startswith("/default"):
            response |= {"patchType": "JSONPatch", "patch": encoded(patch)}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(review | {"response": response}).encode())


async def serve_webhook(client):
    authority = Authority("own")
    identity = authority.server(f"webhook.{os.environ['NAMESPACE']}.svc")
    both = identity.certificate + identity.key
    await client.patch(Kind("v1", "Secret")("certificate"), {"data": {"tls.pem": encoded(both)}})
    mounted = Path("/tmp/serving-certs/tls.pem")
    while not mounted.exists() or mounted.read_bytes() != both:
        await asyncio.sleep(0.02)
    for name in ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"):
        at, bundle = "/webhooks/0/clientConfig/caBundle", encoded(authority.certificate)
        configuration = Kind("admissionregistration.k8s.io/v1", name)("gadgets")
        await client.patch(configuration, [{"op": "add", "path": at, "value": bundle}])
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(mounted)
    server = HTTPServer(("", 9443), Defaulter)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()


async def until_served(client):
    while True:
        with suppress(UnknownKind, NotFound):
            return await client.list(GADGET)
        await asyncio.sleep(0.05)


async def main():
    leaked = []
    async with Client() as client:
        await serve_webhook(client)
        await client.apply(CRD)
        await until_served(client)
        with suppress(Forbidden):
            await client.list(Kind("v1", "Node"))
        async for change in client.watch(GADGET, namespace="*"):
            gadget = change.object
            if change.type == "ADDED":
                leaked.append(asyncio.create_task(forgotten()))
            if change.type != "DELETED" and gadget.get("status", {}).get("spec") != gadget["spec"]:
                ready = {"type": "Ready", "status": "True", "reason": gadget["spec"]["colour"]}
                with suppress(NotFound):
                    status = {"spec": gadget["spec"], "conditions": [ready]}
                    await client.patch(gadget, {"status": status})


async def forgotten():
    await asyncio.Event().wait()


asyncio.run(main())
