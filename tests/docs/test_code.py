"""Every block of Python in the docs does what its page says."""

import asyncio
import re
from importlib import import_module
from pathlib import Path

import pytest
from lightkube.models.core_v1 import EnvVar
from lightkube.resources.core_v1 import Pod

import caulk
from caulk.kube.schemas.crd import crds
from caulk.testing import eventually
from examples import schedule, website
from tests.docs.blocks import BLOCKS, claimed, runs
from tests.runtime.serving.support import PLAIN_METRICS, nothing, scrape
from tests.support import ConfigMap, Deployment, Secret, gone


class DatabaseSpec(caulk.Model):
    tier: str = "free"


class Database(caulk.Resource, api="docs.caulk.dev/v1", define=True):
    spec: DatabaseSpec


def database():
    return Database(metadata=caulk.ObjectMeta(name="db"), spec=DatabaseSpec())


def test_every_block_has_a_test():
    for file in Path(__file__).parent.glob("test_*.py"):
        import_module(f"tests.docs.{file.stem}")
    assert [block for block in BLOCKS if block not in claimed] == []


@runs("README", "class Page(")
async def test_the_readmes_operator(block, operate, kube):
    pages = await block.run()
    running = await operate(pages.app)
    spec = pages.PageSpec(html="<p>")
    await kube.create(pages.Page(metadata=caulk.ObjectMeta(name="home"), spec=spec))
    await running.quiet()
    assert [each["data"] for each in await kube.list(ConfigMap)] == [{"index.html": "<p>"}]


@runs("nodes", "nodes.simulate")
async def test_a_test_with_nodes(block, operate, kube, nodes):
    spec = website.WebsiteSpec(html="<p>", replicas=2)
    site = website.Website(metadata=caulk.ObjectMeta(name="hello"), spec=spec)
    names = await block.run(app=website.app, Website=website.Website, site=site)
    await names.test_a_site_waits_for_its_servers(operate, kube, nodes)


@runs("reference", "@databases.finalize")
async def test_a_controller(block, operate, kube):
    names = await block.run(Database=Database, Deployment=Deployment, Secret=Secret)
    running = await operate(names.app)
    await kube.create(database())
    await running.quiet()
    db = await kube.get(Database, "db")
    assert db.metadata.finalizers == ["databases.caulk.dev/database"]
    await kube.delete(db)
    await eventually(gone(kube, Database, "db"))


@runs("reference", "@app.pool")
async def test_a_pool(block, operate, kube):
    history = []

    class Connection:
        async def close(self):
            history.append("closed")

    async def connect(*arguments):
        history.append(arguments)
        return Connection()

    app = caulk.Operator("databases")
    postgres = (await block.run(app=app, connect=connect)).postgres

    @app.controller(Database).reconcile
    async def reconcile(db, ctx):
        await ctx.use(postgres, "host", "password")

    running = await operate(app)
    await kube.create(database())
    await running.quiet()
    await running.stop()
    assert history == [("host", "password"), "closed"]


@runs("monitoring", "app.gauge")
async def test_a_gauge(block, operate, kube):
    async def measure(db):
        return 7

    app = caulk.Operator("databases")
    await block.run(app=app, databases=app.controller(Database), Database=Database, measure=measure)
    running = await operate(app, **PLAIN_METRICS)
    await kube.create(database())
    await running.quiet()
    [sample] = (await scrape(running)).samples("database_size_bytes")
    assert (sample.value, sample.labels["tier"]) == (7, "free")


@runs("from-controller-runtime", "app.controller(")
async def test_an_earlier_operators_finalizer_is_released(block, operate, kube):
    app, db = caulk.Operator("databases"), database()
    await block.run(app=app, Database=Database, Deployment=Deployment)
    app._spec.controllers[0].set_handler("finalize", nothing)
    running = await operate(app)
    db.metadata.finalizers = re.findall(r'finalizer="(.*?)"', block.text)
    await kube.delete(await kube.create(db))
    await eventually(gone(kube, Database, "db"))
    await running.stop()


@runs("kinds", "class WebsiteSpec")
@runs("kinds", "class OldWebsite", "versions")
async def test_models_give_crds_that_the_server_accepts(block, versions, kube):
    one = await block.run()
    two = await versions.run(WebsiteSpec=one.WebsiteSpec)
    for models in ([one.Website], [two.OldWebsite, two.Website]):
        [crd] = crds(models)
        crd["spec"]["group"] = "kinds.caulk.dev"  # an example has the name that the page uses
        crd["metadata"]["name"] = "websites.kinds.caulk.dev"
        assert len((await kube.apply(crd, dry_run=True))["spec"]["versions"]) == len(models)


@runs("kinds", "class Rollout")
async def test_a_view(block, kube):
    labels = {"app": "web"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
    spec = {"selector": {"matchLabels": labels}, "template": pod}
    web = await kube.create(Deployment("web", spec=spec))
    await kube.patch(web, {"status": {"replicas": 2, "readyReplicas": 2}}, subresource="status")
    assert (await kube.get((await block.run()).Deployment, "web")).status.ready_replicas == 2


@runs("client", "caulk.Client(")
async def test_the_client_alone(block, kube, control_plane, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(control_plane.kubeconfig))
    await kube.apply(caulk.Kind("v1", "Namespace")("shop"))
    await kube.apply(ConfigMap("front", namespace="shop", labels={"tier": "web"}))
    printed = []
    script = asyncio.create_task(block.run(print=lambda *words: printed.append(words)))
    await eventually(lambda: printed or script.done())
    script.cancel()
    await asyncio.wait([script])
    assert printed == [("ADDED", "front")]
    assert (await kube.get(ConfigMap, "page", namespace="shop"))["data"] == {"title": "Closed"}


@runs("testing", "def test_a_lost_reply")
async def test_a_test_with_a_fault(block, operate, kube, proxy):
    app = caulk.Operator("databases")

    @app.controller(Database, owns=[ConfigMap]).reconcile
    async def reconcile(db, ctx):
        await ctx.apply(ConfigMap(ctx.name()))

    names = await block.run(app=app, greeting=database(), ConfigMap=ConfigMap)
    await names.test_a_lost_reply_makes_no_second_child(operate, kube, proxy)


@runs("sandbox", "with ControlPlane(")
async def test_a_control_plane(block, capsys):
    await block.run(crd=crds([Database])[0])
    assert "kube-system" in capsys.readouterr().out


@runs("sandbox", "async with Proxy(")
async def test_a_proxy(block, control_plane, namespace):
    given = {}
    block.text = block.text.replace("...  #", "given['proxy'] = proxy  #")
    script = asyncio.create_task(block.run(plane=control_plane, given=given))
    await eventually(lambda: given)
    async with caulk.Client(given["proxy"].kubeconfig, namespace=namespace) as client:
        with pytest.raises(caulk.Unreachable):
            await client.create(ConfigMap("lost"))
        second = asyncio.create_task(client.create(ConfigMap("second")))
        assert (await script).lost.hits == 1
        await asyncio.gather(second, return_exceptions=True)


@runs("sandbox", "census.take")
async def test_a_census(block, kube):
    block.text = block.text.replace("...", "await client.create(ConfigMap('counted'))")
    left = (await block.run(client=kube, ConfigMap=ConfigMap)).left
    assert "counted" in [each.name for each in left]


@runs("webhooks", "@app.validate", "validate")
@runs("webhooks", "@app.convert", "convert")
async def test_validating_and_converting(validate, convert, operate, kube):
    app = caulk.Operator("schedules")
    app.controller(schedule.Schedule).reconcile(nothing)
    app.convert(schedule.Schedule, schedule.OldSchedule)(schedule.downgrade)
    kinds = {name: vars(schedule)[name] for name in ("Schedule", "OldSchedule", "ScheduleSpec")}
    for block in (validate, convert):
        await block.run(app=app, **kinds)
    await operate(app)
    spec = schedule.OldSpec(image="a", at="03:30")
    await kube.create(schedule.OldSchedule(metadata=caulk.ObjectMeta(name="s"), spec=spec))
    new = await kube.get(schedule.Schedule, "s")
    assert (new.spec.hour, new.spec.minute) == (3, 30)
    with pytest.raises(caulk.Forbidden, match="image cannot be changed"):
        await kube.patch(new, {"spec": {"image": "b"}})


@runs("webhooks", "@app.default")
async def test_defaulting(block, operate, kube):
    app = caulk.Operator("tracing")
    await block.run(app=app, Pod=Pod, EnvVar=EnvVar)
    await operate(app)
    spec = {"containers": [{"name": "a", "image": "a"}]}
    pod = caulk.Kind("v1", "Pod")("p", labels={"example.com/traced": ""}, spec=spec)
    made = await kube.create(pod)
    assert made["spec"]["containers"][0]["env"] == [{"name": "TRACE", "value": "1"}]


@runs("webhooks", "def test_an_unknown_zone")
async def test_a_test_of_a_webhook(block, operate, kube):
    def sample(zone):
        spec = schedule.ScheduleSpec(image="a", hour=1, zone=zone)
        return schedule.Schedule(metadata=caulk.ObjectMeta(name="s"), spec=spec)

    names = await block.run(app=schedule.app, pytest=pytest, schedule=sample)
    await names.test_an_unknown_zone_is_refused(operate, kube)
