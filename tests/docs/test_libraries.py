"""The Python on the pages about Fleet and Helm."""

import asyncio
from types import SimpleNamespace

import caulk
import caulk.fleet
from caulk.sandbox.programs import find_series
from caulk.testing import eventually
from tests.docs.blocks import runs
from tests.fleet.fake import secret
from tests.support import ConfigMap, Deployment, Service, condition

Node = caulk.Kind("v1", "Node")


class Spec(caulk.Model):
    cluster: str = ""
    size: int = 1


class Status(caulk.Model):
    nodes: int = -1
    revision: int = 0
    conditions: list[caulk.Condition] = []


class Site(caulk.Resource, api="docs.caulk.dev/v1", define=True):
    spec: Spec
    status: Status


def site(**spec):
    return Site(metadata=caulk.ObjectMeta(name="site"), spec=Spec(**spec))


@runs("fleet", "caulk.fleet.Secrets(")
async def test_a_fleet(block, operate, kube, control_plane):
    app = caulk.Operator("addons")
    await block.run(
        app=app,
        addons=app.controller(Site),
        Addon=Site,
        Node=Node,
        DaemonSet=ConfigMap,
        agent=lambda addon: ConfigMap("agent"),
    )
    await operate(app)
    await kube.create(secret("itself", control_plane.kubeconfig.read_text()))
    await kube.create(site(cluster="itself"))

    async def counted():
        return (await kube.get(Site, "site")).status.nodes == len(await kube.list(Node))

    await eventually(counted)
    assert await kube.get(ConfigMap, "agent")


@runs("fleet", "class Inventory")
@runs("fleet", "RemoteConnectionProbe", "judge")
async def test_a_source_of_ones_own(block, judge, operate, kube, control_plane):
    removed = asyncio.Event()
    entry = SimpleNamespace(name="a", id="1", kubeconfig=control_plane.kubeconfig.read_bytes())

    async def fetch_all():
        return [entry]

    async def removals():
        await removed.wait()
        yield entry

    app = caulk.Operator("inventory")
    source = (await block.run(fetch_all=fetch_all, removals=removals)).Inventory()
    sites = app.controller(Site)
    remote = caulk.fleet.Fleet(app, source).attach(sites)

    @sites.reconcile
    async def reconcile(obj, ctx):
        await judge.run(remote=remote, ctx=ctx, name="a")

    async def healthy():
        found = condition(await kube.get(Site, "site"), "RemoteConnectionProbe")
        return found and found.status == ("False" if removed.is_set() else "True")

    await operate(app)
    await kube.create(site())
    await eventually(healthy)
    removed.set()
    await eventually(healthy)


@runs("helm", "caulk.helm.Helm(")
async def test_a_release(block, operate, kube, tmp_path, monkeypatch):
    (chart := tmp_path / "charts/site").mkdir(parents=True)
    (chart / "Chart.yaml").write_text("{apiVersion: v2, name: site, version: 1.0.0}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(find_series("helm", "4").parent), prepend=":")
    app = caulk.Operator("sites")
    sites = app.controller(Site)
    await block.run(app=app, sites=sites, Site=Site, Deployment=Deployment, Service=Service)
    running = await operate(app)
    await kube.create(site())
    await running.quiet(timeout=80)
    assert (await kube.get(Site, "site")).status.revision == 1
