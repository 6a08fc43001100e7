"""Another writer takes back what the provider has filled into a spec."""

import asyncio
from contextlib import aclosing, asynccontextmanager

import caulk
from caulk.runtime.state import write_history
from caulk.testing import eventually
from tests.argocd.support import ANYWHERE, Cluster, Project
from tests.managed.support import annotate, edit, fresh, gone, ready, reasons, until


@asynccontextmanager
async def composing(control_plane, obj):
    """Applies an object by force whenever it changes, as Crossplane does for a Composition."""
    async with caulk.Client(control_plane.kubeconfig, field_manager="composed") as crossplane:

        async def apply_on_change():
            async with aclosing(crossplane.watch(Project)) as changes:
                async for _ in changes:
                    await crossplane.apply(obj, force=True)

        made = await crossplane.apply(obj, force=True)
        task = asyncio.create_task(apply_on_change())
        try:
            yield made
            assert not task.done()
        finally:
            task.cancel()
            await asyncio.wait([task])


async def test_a_composition_with_references_in_a_list_comes_to_rest(
    argo, operate, kube, control_plane
):
    running = await argo.start(operate)
    cluster = await ready(kube, await argo.make(Cluster, argo.cluster()))
    destinations = [
        {"serverRef": {"name": argo.name}, "namespace": "a"},
        {"serverSelector": {}, "namespace": "b"},
    ]
    composed = Project(argo.name, spec={"forProvider": {"destinations": destinations}})
    async with composing(control_plane, composed) as project:
        await until(kube, project, lambda now: now["metadata"]["generation"] >= 3)
        project = await ready(kube, project)
        await running.stop()
        await kube.delete(cluster)
        await running.start()
        await gone(kube, cluster)
        await argo.polls(10, "projects")
        now = await ready(kube, project)
    assert now["metadata"]["generation"] == 3  # made, filled in, and taken back
    assert now["metadata"]["resourceVersion"] == project["metadata"]["resourceVersion"]
    assert argo.front.writes == ["POST clusters", "POST projects", "DELETE clusters"]
    stored = (await argo.do("GET", "projects", argo.name))["spec"]["destinations"]
    assert [each["server"] for each in stored] == [argo.cluster()["server"]] * 2


async def test_a_late_value_that_is_taken_back_stays_outside_and_out_of_the_spec(
    argo, operate, kube
):
    await argo.start(operate)
    spec = {**ANYWHERE, "description": "by hand"}
    await argo.do(
        "POST", "projects", body={"project": {"metadata": {"name": argo.name}, "spec": spec}}
    )
    project = await ready(kube, await argo.make(Project, {}))
    assert project["spec"]["forProvider"] == spec

    await kube.patch(project, edit(**dict.fromkeys(spec)))
    await ready(kube, project)
    await argo.writes_become()
    assert (await fresh(kube, project))["spec"]["forProvider"] == {}
    assert (await argo.do("GET", "projects", argo.name))["spec"] == spec
    await eventually(lambda: reasons(kube, project))
    assert await reasons(kube, project) == {"LateValueRemoved"}

    await kube.patch(project, edit(description="ours"))
    await argo.writes_become("PUT projects")
    await kube.patch(project, edit(description=None, sourceRepos=[]))
    await argo.writes_become("PUT projects")
    left = (await argo.do("GET", "projects", argo.name))["spec"]
    assert left == {"destinations": ANYWHERE["destinations"]}


async def test_a_writer_that_erases_the_record_too_is_caught_by_the_guard(
    argo, operate, kube, control_plane
):
    running = await argo.start(operate, poll=3600)
    await ready(kube, await argo.make(Cluster, argo.cluster()))
    destinations = [{"serverRef": {"name": argo.name}}]
    project = await ready(kube, await argo.make(Project, {"destinations": destinations}))
    undo = edit(destinations=destinations) | annotate("caulk.dev/external-filled", None)
    async with caulk.Client(control_plane.kubeconfig, field_manager="rival") as rival:
        for _ in range(write_history.STREAK):
            await rival.patch(project, undo)
            await until(
                kube, project, lambda now: "server" in now["spec"]["forProvider"]["destinations"][0]
            )
            await running.quiet()
    [leak] = await running.leaks()
    assert "is fighting field manager 'rival'" in leak
    assert "spec.forProvider.destinations.0.server" in leak


async def test_a_writer_that_resets_the_external_name_is_caught_by_the_guard(
    argo, operate, kube, control_plane
):
    running = await argo.start(operate, poll=3600)
    cluster = await ready(kube, await argo.make(Cluster, argo.cluster(name=argo.name)))
    key = "crossplane.io/external-name"
    async with caulk.Client(control_plane.kubeconfig, field_manager="rival") as rival:
        for _ in range(write_history.STREAK):
            await rival.patch(cluster, annotate(key, "theirs"))
            await until(kube, cluster, lambda now: now["metadata"]["annotations"][key] == argo.name)
            await running.quiet()
    [leak] = await running.leaks()
    assert f"is fighting field manager 'rival' over metadata.annotations.{key}" in leak
