"""The operator of a watches.yaml, run in the test's own process, and Helm as a person runs it."""

import asyncio
import functools
import json
import subprocess
from pathlib import Path

import pytest

import caulk
from caulk.formats.yaml import dump_all
from caulk.helm.operator.app import HelmOptions, build
from caulk.helm.operator.watches import read_watches
from caulk.helm.process.program import HelmProgram, environment
from caulk.kube.backoff import Backoff
from caulk.kube.timestamps import timestamp
from caulk.runtime.api import Controller
from caulk.sandbox.programs import find_series
from tests.runtime.support import NO_RETRY
from tests.support import ConfigMap, Secret

KIT = Path(__file__).with_name("kit")
UPSTREAM = Path(__file__).parents[3] / "shared" / "upstream" / "helm"
MEMCACHED = UPSTREAM / "memcached-operator"
P = "helm.sdk.operatorframework.io/"

Kit = caulk.Kind("helm.tests.caulk.dev/v1", "Kit")
Tool = caulk.Kind("helm.tests.caulk.dev/v1", "Tool")
Shed = caulk.Kind("helm.tests.caulk.dev/v1", "Shed")
"""Cluster-scoped."""
Bolt = caulk.Kind("kit.caulk.dev/v1", "Bolt")
ClusterRole = caulk.Kind("rbac.authorization.k8s.io/v1", "ClusterRole")
Claim = caulk.Kind("v1", "PersistentVolumeClaim")
NetworkPolicy = caulk.Kind("networking.k8s.io/v1", "NetworkPolicy")
Job = caulk.Kind("batch/v1", "Job")

both_helms = pytest.mark.parametrize("series", ["3", "4"])
needs_upstream = pytest.mark.skipif(
    not UPSTREAM.exists(), reason="other projects' charts are not in ../shared/upstream/helm"
)

INVALID = ConfigMap("invalid", data={"not a key": ""})
"""Renders well, and is refused by the server, so that Helm fails part of the way through."""


@functools.cache
def program(series):
    return HelmProgram.find(find_series("helm", series))


@functools.cache
def _read_once(text, program, folder, parse):
    """Reading runs Helm on each chart, and most tests have the same file."""
    (file := folder / "read.yaml").write_text(text)
    return read_watches(file, program, **({"parse_overrides": True} if parse else {}))


def hook(obj, events):
    obj["metadata"]["annotations"] = {"helm.sh/hook": events}
    return obj


def job(name):
    """There are no nodes, so it runs until a test says otherwise."""
    pod = {"restartPolicy": "Never", "containers": [{"name": "c", "image": "i"}]}
    return Job(name, spec={"template": {"spec": pod}})


def claim(name, **spec):
    size = {"requests": {"storage": "1Gi"}}
    return Claim(name, spec={"accessModes": ["ReadWriteOnce"], "resources": size, **spec})


async def bind(kube, name):
    await kube.patch(Claim(name), {"spec": {"volumeName": "volume"}})


async def finish(kube, job):
    now = timestamp()
    met = [{"type": each, "status": "True"} for each in ("SuccessCriteriaMet", "Complete")]
    status = {"startTime": now, "completionTime": now, "succeeded": 1, "conditions": met}
    await kube.patch(job, {"status": status}, subresource="status")


async def grant(kube, control_plane, rules):
    """The kubeconfig of a service account with these rules in the test's namespace, and no more."""
    rbac = "rbac.authorization.k8s.io"
    await kube.create(caulk.Kind(f"{rbac}/v1", "Role")("operator", rules=rules))
    binding = caulk.Kind(f"{rbac}/v1", "RoleBinding")(
        "operator",
        roleRef={"apiGroup": rbac, "kind": "Role", "name": "operator"},
        subjects=[{"kind": "ServiceAccount", "name": "operator", "namespace": kube.namespace}],
    )
    await kube.create(binding)
    return await asyncio.to_thread(control_plane.kubeconfig_for, "operator", kube.namespace)


def entry(kind=Kit, chart=KIT, **fields):
    named = {"group": kind.group, "version": kind.version, "kind": kind.kind}
    return {**named, "chart": str(chart), **fields}


def conditions(obj):
    return {each["type"]: each for each in obj.get("status", {}).get("conditions", ())}


def reasons(obj):
    return {type: each.get("reason") for type, each in conditions(obj).items()}


class Rig:
    def __init__(self, operate, kube, proxy, control_plane, series, folder):
        self.program = program(series)
        self.folder = folder
        self._operate = operate
        self._kube = kube
        self._proxy = proxy
        self._kubeconfig = control_plane.kubeconfig

    def write_watches(self, *entries):
        (file := self.folder / "watches.yaml").write_text(dump_all([list(entries or [entry()])]))
        return file

    async def start(self, *entries, settings=None, backoff=NO_RETRY, parse=False, **options):
        text = self.write_watches(*entries).read_text()
        watches = _read_once(text, self.program, self.folder.parent, parse)
        self.app = build(watches, self.program.path, HelmOptions(**options))
        for controller in self.app._spec.controllers:
            controller.backoff = Backoff(*backoff)
        self.running = await self._operate(self.app, admin=True, **(settings or {}))
        await self.quiet()

    async def quiet(self):
        await self.running.quiet(timeout=80)

    async def create(self, name="k", *, kind=Kit, annotations=None, **spec):
        await self._kube.create(kind(name, annotations=annotations, spec=spec))
        await self.quiet()
        return await self._kube.get(kind, name)

    async def change(self, name="k", **spec):
        await self._kube.patch(Kit(name), {"spec": spec})
        await self.quiet()
        return await self._kube.get(Kit, name)

    async def delete(self, name="k", kind=Kit):
        await self._kube.delete(kind(name))
        await self.quiet()
        assert await self._kube.get(kind, name) is None

    async def wake(self, name="k"):
        controller = Controller(self.app._spec.controllers[0], self.app._inner)
        controller.wake(name, namespace=self._kube.namespace)
        await self.quiet()

    async def data(self, name="k"):
        return (await self._kube.get(ConfigMap, name))["data"]

    async def secrets(self, name="k"):
        return await self._kube.list(Secret, labels={"owner": "helm", "name": name})

    async def revisions(self, name="k"):
        labels = [each["metadata"]["labels"] for each in await self.secrets(name)]
        return {int(each["version"]): each["status"] for each in labels}

    @property
    def helm_requests(self):
        """Those of the operator's Helm. A person's does not go through the proxy."""
        return [each for each in self._proxy.requests if each.user_agent.lower().startswith("helm")]

    async def helm(self, *arguments, values=None):
        settings = {"KUBECONFIG": str(self._kubeconfig), "HOME": str(self.folder)}
        flags = [] if values is None else ["--values=-"]
        ended = await asyncio.to_thread(
            subprocess.run,
            [self.program.path, *arguments, *flags, f"--namespace={self._kube.namespace}"],
            input=json.dumps(values),
            env=environment() | settings,
            capture_output=True,
            text=True,
        )
        assert ended.returncode == 0, ended.stderr
        return ended.stdout
