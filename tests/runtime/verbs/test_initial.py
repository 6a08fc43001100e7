import pytest

from tests.runtime.support import NO_RETRY
from tests.sandbox.nodes.objects import container, workload
from tests.support import ConfigMap, Deployment, Secret, widget, writes

IMAGE = "spec.template.spec.containers[name={}].image"


async def replicas(kube):
    return (await kube.get(Deployment, "web"))["spec"]["replicas"]


async def scale(kube, count, kind=Deployment):
    await kube.patch(kind("web"), {"spec": {"replicas": count}})


@pytest.fixture
async def servers(rig):
    async def reconcile(w, ctx):
        child = workload(Deployment, replicas=w.spec.size, minReadySeconds=len(w.spec.text))
        await ctx.apply(child, initial=["spec.replicas"])

    await rig.start(reconcile, owns=[Deployment])
    await rig.create(widget(size=3))


async def test_a_field_that_nobody_took_over_outlasts_changes_and_restarts(rig, kube, servers):
    await rig.change(size=5, text="ab")
    await rig.running.stop()
    await rig.running.start()
    await rig.running.quiet()
    spec = (await kube.get(Deployment, "web"))["spec"]
    assert (spec["replicas"], spec["minReadySeconds"]) == (3, 2)


async def test_scaling_costs_no_write_and_is_never_undone(rig, kube, proxy, servers):
    proxy.clear()
    await scale(kube, 0)
    await rig.running.quiet()
    assert writes(proxy) == []

    with proxy.hold(verb="apply", resource="deployments") as held:
        await kube.patch(await rig.get(), {"spec": {"text": "ab"}})
        await held.hit()
        await scale(kube, 7)
    await rig.running.quiet()
    spec = (await kube.get(Deployment, "web"))["spec"]
    assert (spec["replicas"], spec["minReadySeconds"]) == (7, 2)


async def test_a_child_that_is_deleted_starts_again(rig, kube, servers):
    await scale(kube, 7)
    await kube.delete(await kube.get(Deployment, "web"))
    await rig.running.quiet()
    assert await replicas(kube) == 3


async def test_keys_with_dots_and_fields_of_list_items(rig, kube):
    async def reconcile(w, ctx):
        text, parts = w.spec.text, w.spec.parts
        pod = {"containers": [container(name, text) for name in parts]}
        await ctx.apply(workload(Deployment, pod_spec=pod), initial=[*map(IMAGE.format, parts)])
        await ctx.apply(
            ConfigMap("c", labels={"a.b/c": text}, data=dict.fromkeys(["a.conf", "b", "c"], text)),
            initial=["data[a.conf]", "data.b", "metadata.labels[a.b/c]"],
        )
        await ctx.apply(Secret("s", stringData={"k": text}), initial=["stringData.k"])

    await rig.start(reconcile, owns=[Deployment, ConfigMap, Secret])
    await rig.create(widget(text="one", parts=["a"]))
    await kube.patch(ConfigMap("c"), {"data": {"b": None}})
    await rig.change(text="two", parts=["new", "a"])

    pod = (await kube.get(Deployment, "web"))["spec"]["template"]["spec"]
    assert [each["image"] for each in pod["containers"]] == ["two", "one"]
    settings = await kube.get(ConfigMap, "c")
    assert settings["data"] == {"a.conf": "one", "c": "two"}
    assert settings["metadata"]["labels"]["a.b/c"] == "one"
    assert (await kube.get(Secret, "s"))["data"] == {"k": "b25l"}


async def test_a_wrong_path_is_refused_by_name_before_any_write(rig, proxy):
    wrong = {
        "spec.replica": "does not set",
        "spec.replicas.count": "does not set",
        IMAGE.format("other"): "does not set",
        "spec.template.spec.containers[0].image": "does not set",
        "spec..replicas": "is not a path",
        ".spec.replicas": "is not a path",
        "spec[replicas": "is not a path",
        "": "is not a path",
        "metadata.name": "cannot be left",
        "metadata.labels": "cannot be left",
        "metadata.annotations[caulk.dev/child]": "cannot be left",
        "spec.template.spec.containers[name=main]": "cannot be left",
        "spec.template.spec.containers[name=main].name": "cannot be left",
    }

    async def reconcile(w, ctx):
        await ctx.apply(workload(Deployment, replicas=1), initial=w.spec.parts or no_list)

    await rig.start(reconcile, owns=[Deployment], backoff=NO_RETRY)
    for name, no_list in ("w", "spec.replicas"), ("x", iter(["spec.replicas"])):  # noqa: B007
        await rig.create(widget(name))
        assert "takes a list of paths" in (await rig.ready(name)).message
    for path, complaint in wrong.items():
        await rig.change(parts=["spec.replicas", path])
        message = (await rig.ready()).message
        assert path in message
        assert complaint in message
    assert set(writes(proxy)) == {"patch widgets/w/status", "patch widgets/x/status"}
