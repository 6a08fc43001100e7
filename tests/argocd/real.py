"""Runs a real argocd-server on loopback, and prints the variables that point the tests at it.

python -m tests.argocd.real PATH/TO/argocd PATH/TO/redis-server
"""

import base64
import json
import os
import signal
import sys
import time
import urllib.request
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.loopback import HOST, free_port
from caulk.sandbox.workspace import Workspace, isolated_variables

KINDS = ("Application", "ApplicationSet", "AppProject")
PART = {"namespace": "default", "labels": {"app.kubernetes.io/part-of": "argocd"}}
SETTINGS = {
    "argocd-cm": {"accounts.provider": "apiKey", "accounts.nobody": "apiKey"},
    "argocd-rbac-cm": {"policy.csv": "g, provider, role:admin"},
}
EXEC_PLUGIN = b"""#!/bin/sh
echo '{"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential",
       "status": {"token": "stub"}}'
"""


class Server(NamedTuple):
    url: str
    metrics_url: str
    token: str
    powerless_token: str


def definition(kind):
    """Argo CD checks its own objects, so any schema will do."""
    plural = f"{kind.lower()}s"
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1alpha1", "served": True, "storage": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.argoproj.io"},
        "spec": {
            "group": "argoproj.io",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{**version, "schema": {"openAPIV3Schema": schema}}],
        },
    }


def post(url, body, token=""):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def start(workspace, plane, argocd, redis):
    folder = workspace.directory
    workspace.write("kubeconfig", plane.kubeconfig.read_bytes())
    workspace.write("argocd-k8s-auth", EXEC_PLUGIN).chmod(0o700)  # the real one calls a cloud
    variables = {
        "PATH": f"{folder}:{os.environ['PATH']}",
        "TMPDIR": str(folder),
        "ARGOCD_FAKE_IN_CLUSTER": "true",
        "ARGOCD_GPG_ENABLED": "false",
        "ARGOCD_GNUPGHOME": str(folder / "gnupg"),
        "ARGOCD_PLUGINSOCKFILEPATH": str(folder),
    }
    environment = isolated_variables(folder / "kubeconfig", variables)
    cache, repos, api, metrics = (free_port() for _ in range(4))
    workspace.start(redis, ["--bind", HOST, "--port", str(cache), "--save", ""])
    server = [f"--repo-server={HOST}:{repos}", f"--dex-server={HOST}:1", "--namespace=default"]
    for name, flags in {
        "argocd-repo-server": [f"--port={repos}", f"--metrics-port={free_port()}"],
        "argocd-server": [f"--port={api}", f"--metrics-port={metrics}", "--insecure", *server],
    }.items():
        (folder / name).symlink_to(argocd)  # the one program takes its role from its name
        local = [f"--address={HOST}", f"--metrics-address={HOST}", f"--redis={HOST}:{cache}"]
        workspace.start(folder / name, [*flags, *local], environment)
    return f"http://{HOST}:{api}", f"http://{HOST}:{metrics}/metrics"


def log_in(workspace, plane, url):
    while True:
        for program in workspace.programs.values():
            program.check()
        secret = "secret/argocd-initial-admin-secret"
        found = plane.kubectl("get", secret, "--ignore-not-found", "-ojsonpath={.data.password}")
        try:
            if found:
                login = {"username": "admin", "password": base64.b64decode(found).decode()}
                return post(f"{url}/api/v1/session", login)["token"]
        except OSError:
            pass
        time.sleep(0.5)


@contextmanager
def running(plane, argocd, redis):
    """Runs Argo CD on a control plane, in its namespace `default`."""
    plane.install([definition(kind) for kind in KINDS])
    objects = [{"kind": "Secret", "metadata": {"name": "argocd-secret", **PART}}] + [
        {"kind": "ConfigMap", "metadata": {"name": name, **PART}, "data": data}
        for name, data in SETTINGS.items()
    ]
    for each in objects:
        plane.kubectl("create", "-f-", input=json.dumps({"apiVersion": "v1", **each}))
    with closing(Workspace()) as workspace:
        url, metrics = start(workspace, plane, argocd, redis)
        admin = log_in(workspace, plane, url)
        accounts = (f"{url}/api/v1/account/{name}/token" for name in ("provider", "nobody"))
        yield Server(url, metrics, *(post(each, {}, admin)["token"] for each in accounts))


def main(argocd, redis):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ControlPlane() as plane, running(plane, argocd, redis) as server:
        print(f"export CAULK_TEST_ARGOCD={server.url}")
        print(f"export CAULK_TEST_ARGOCD_TOKEN={server.token}")
        print(f"export CAULK_TEST_ARGOCD_POWERLESS_TOKEN={server.powerless_token}", flush=True)
        signal.pause()


if __name__ == "__main__":
    main(*(Path(each).absolute() for each in sys.argv[1:]))
