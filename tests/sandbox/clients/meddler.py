"""An operator that also writes with every other client, each set up as its own docs say.

Each client makes a ConfigMap of its own name. The tests copy this file, and never import it.
"""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import lightkube
from lightkube.models.meta_v1 import ObjectMeta
from lightkube.resources import core_v1

import caulk

ConfigMap = caulk.Kind("v1", "ConfigMap")
NAMESPACE = os.environ["MEDDLER_NAMESPACE"]
OWN_KUBECONFIG = Path.home() / ".kube/config"
EARLY = lightkube.Client(namespace=NAMESPACE)
next(iter(EARLY.list(core_v1.Namespace)))  # some clients call the server at once

if more := os.environ.get("MEDDLER_CLIENTS"):
    sys.path.append(more)
    import kr8s.objects
    import kubernetes


def run(*command):
    subprocess.run([*command, "--namespace", NAMESPACE], check=True, stdout=sys.stderr)


async def with_caulk():
    async with caulk.Client(namespace=NAMESPACE) as client:
        await client.create(ConfigMap("caulk"))


def meddle():
    EARLY.create(core_v1.ConfigMap(metadata=ObjectMeta(name="made-at-import")))
    lightkube.Client(namespace=NAMESPACE).create(
        core_v1.ConfigMap(metadata=ObjectMeta(name="lightkube"))
    )
    run("kubectl", "create", "configmap", "kubectl")
    run("kubectl", "create", "configmap", "home", f"--kubeconfig={OWN_KUBECONFIG}")
    run("helm", "install", "helm", "chart")
    asyncio.run(with_caulk())
    if more:
        try:
            kubernetes.config.load_incluster_config()
        except kubernetes.config.ConfigException:
            kubernetes.config.load_kube_config()
        with kubernetes.client.ApiClient() as api:
            made = {"metadata": {"name": "kubernetes"}}
            kubernetes.client.CoreV1Api(api).create_namespaced_config_map(NAMESPACE, made)
        kr8s.objects.ConfigMap(ConfigMap("kr8s", namespace=NAMESPACE)).create()


app = caulk.Operator("meddler")


@app.controller(caulk.Kind("v1", "LimitRange")).reconcile
async def reconcile(obj, ctx):
    # Not asyncio.to_thread: a pass may not open a caulk.Client, but a plain thread may.
    await asyncio.get_running_loop().run_in_executor(None, meddle)
    made = await app.client.list(ConfigMap, namespace=NAMESPACE)
    Path("made").write_text(" ".join(sorted(each["metadata"]["name"] for each in made)))
