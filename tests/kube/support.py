"""What the tests of the client and the cache share."""

import asyncio
import secrets
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress

import pytest

import caulk
from caulk.cache import source
from caulk.kube import discovery, watch
from caulk.kube.kinds import resource_of
from caulk.testing import ControlPlane, SandboxError, eventually

CRD = caulk.Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")

LIST_MODES = {
    "paged": ["--feature-gates=WatchList=false"],
    # The watch cache can stream a list only from a recent etcd. Without it, any etcd will do.
    "streamed": ["--feature-gates=WatchList=true", "--watch-cache=false"],
}
"""How a watch gets its first list, and the flags that make an API server serve it that way."""


@contextmanager
def listing_by(mode, shared):
    """A control plane with that list mode: the shared one if it has it, or else a private one."""
    query = "watch=1&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&timeoutSeconds=1"
    try:
        shared.kubectl("get", "--raw", f"/api/v1/namespaces?{query}")
        shared_mode = "streamed"
    except SandboxError as error:
        assert "sendInitialEvents is forbidden" in str(error)
        shared_mode = "paged"
    if mode == shared_mode:
        yield shared
    else:
        with ControlPlane(api_server_flags=LIST_MODES[mode]) as private:
            yield private


@pytest.fixture
def impatient(monkeypatch):
    """Recovery takes the same steps, with shorter waits between them."""
    monkeypatch.setattr(watch, "FIRST_DELAY", 0.01)
    monkeypatch.setattr(watch, "LONGEST_DELAY", 0.5)
    monkeypatch.setattr(discovery, "_INTERVAL", 0.05)
    monkeypatch.setattr(source, "REFETCH_AFTER", 0.05)


def through(proxy, kube, **limits):
    """A client like `kube`, whose requests the proxy sees."""
    return caulk.Client(proxy.kubeconfig, namespace=kube.namespace, limits=caulk.Limits(**limits))


def new_kind():
    return caulk.Kind(f"g{secrets.token_hex(4)}.caulk.dev/v1", "Thing")


def definition(kind, scope="Namespaced"):
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": kind.version, "served": True, "storage": True}
    return CRD(
        f"{resource_of(kind)}.{kind.group}",
        spec={
            "group": kind.group,
            "scope": scope,
            "names": {"kind": kind.kind, "plural": resource_of(kind)},
            "versions": [{**version, "schema": {"openAPIV3Schema": schema}}],
        },
    )


async def served(kube, path):
    with suppress(caulk.NotFound):
        return bool(await kube.request("GET", path))
    return False


async def install(kube, crd):
    """Unlike `ControlPlane.install`, it leaves the garbage collector running."""
    await kube.create(crd)
    name, spec = crd["metadata"]["name"], crd["spec"]
    group = f"/apis/{spec['group']}/{spec['versions'][0]['name']}"
    await eventually(lambda: served(kube, group))
    await eventually(lambda: served(kube, f"{group}/{spec['names']['plural']}"))
    live = await kube.get(CRD, name)
    for condition in live["status"]["conditions"]:  # or creating stalls for the first seconds
        condition["lastTransitionTime"] = "2000-01-01T00:00:00Z"
    await kube.patch(live, {"status": live["status"]}, subresource="status")


async def uninstall(kube, crd):
    await kube.delete(crd)
    await uninstalled(kube, crd)


async def uninstalled(kube, crd):
    spec = crd["spec"]
    path = f"/apis/{spec['group']}/{spec['versions'][0]['name']}/{spec['names']['plural']}"

    async def gone():
        return not (await kube.get(CRD, crd["metadata"]["name"]) or await served(kube, path))

    await eventually(gone)


@asynccontextmanager
async def installed(kube):
    """A kind that no other test knows."""
    await install(kube, definition(kind := new_kind()))
    try:
        yield kind
    finally:
        await kube.delete(definition(kind))


class Heard:
    """What `Client.watch` has given."""

    def __init__(self):
        self.changes = asyncio.Queue()
        self.last = None

    async def next(self, count=1):
        """The next changes, as ``["ADDED a", ...]``."""
        said = []
        async with asyncio.timeout(30):
            for _ in range(count):
                change = await self.changes.get()
                self.last = obj = change.object
                name = obj["metadata"]["name"] if isinstance(obj, dict) else obj.metadata.name
                said.append(f"{change.type} {name}")
        return said


@asynccontextmanager
async def listening(client, kind, **selection):
    heard = Heard()

    async def listen():
        async with aclosing(client.watch(kind, **selection)) as changes:
            async for change in changes:
                heard.changes.put_nowait(change)

    async with asyncio.TaskGroup() as tasks:
        task = tasks.create_task(listen())
        yield heard
        task.cancel()
    assert heard.changes.empty(), "it heard more than the test expected"
