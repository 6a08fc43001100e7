import pytest

from caulk.testing import eventually
from tests.argocd.support import ANYWHERE, Application, ApplicationSet, Cluster, Project
from tests.managed.support import FINALIZER, conditions, edit, fresh, gone, ready, until


@pytest.fixture(autouse=True)
async def cluster(argo, operate, kube):
    await argo.start(operate)
    await ready(kube, await argo.make(Cluster, argo.cluster(name=argo.name)))
    argo.front.calls.clear()


async def test_normalised_fields_and_others_annotations_are_no_difference(argo, kube):
    given = argo.deployment(project="", syncPolicy={}, annotations={"ours": "1", "old": "1"})
    given["source"]["directory"] = {"recurse": False}
    app = await ready(kube, await argo.make(Application, {**given, "deleteCascade": False}))
    seen = await argo.do("GET", "applications", argo.name)
    seen["metadata"]["annotations"]["theirs"] = "1"
    await argo.do("PUT", "applications", argo.name, body=seen)
    await argo.writes_become("POST applications")

    await kube.patch(app, edit(annotations={"old": None}))
    sent = await argo.writes_become("PUT applications")
    assert sent["metadata"]["annotations"] == {"ours": "1", "theirs": "1"}

    await kube.delete(app)
    await gone(kube, app)
    assert (await argo.ask("GET", "applications", argo.name))[0] == 403


async def test_an_empty_value_that_means_something_is_a_difference(argo, kube):
    app = await ready(kube, await argo.make(Application, argo.deployment()))
    await argo.writes_become("POST applications")
    for change in ({"syncPolicy": {"automated": {}}}, {"revisionHistoryLimit": 0}):
        await kube.patch(app, edit(**change))
        assert change.items() <= (await argo.writes_become("PUT applications"))["spec"].items()
    await kube.patch(app, edit(syncPolicy=None))
    assert "syncPolicy" not in (await argo.writes_become("PUT applications"))["spec"]


async def test_a_move_between_projects_is_an_update(argo, kube):
    await ready(kube, await argo.make(Project, ANYWHERE))
    app = await ready(kube, await argo.make(Application, argo.deployment()))
    await kube.patch(app, edit(project=argo.name))
    await argo.writes_become("POST projects", "POST applications", "PUT applications")


async def test_a_cascade_is_asked_for_once_and_waited_for(argo, kube):
    app = await ready(kube, await argo.make(Application, argo.deployment()))
    await kube.delete(app)
    await eventually(lambda: "DELETE applications" in argo.front.writes)
    await argo.polls(2, "applications")
    assert argo.front.writes == ["POST applications", "DELETE applications"]
    waiting = await fresh(kube, app)
    assert FINALIZER in waiting["metadata"]["finalizers"]
    assert conditions(waiting)["Ready"]["reason"] == "Deleting"
    await argo.ask("DELETE", "applications", argo.name, cascade="false")  # in a controller's place
    await gone(kube, app)


async def test_ready_follows_health_and_the_last_operation(argo, kube):
    app = await ready(kube, await argo.make(Application, argo.deployment()))
    for status in ({"health": {"status": "Degraded"}}, {"operationState": {"phase": "Failed"}}):

        async def report(call, status=status):
            code, body = await argo.front.backend(call)
            return code, {**body, "status": status}

        argo.front.intercept = report
        seen = await until(kube, app, lambda x, s=status: x["status"].get("atProvider") == s)
        assert conditions(seen)["Ready"]["reason"] == "Unavailable"


async def test_a_set_is_upserted_and_its_references_give_urls(argo, kube):
    destination = {"serverRef": {"name": argo.name}, "namespace": "default"}
    template = {"metadata": {"name": "{{a}}"}, "spec": argo.deployment(destination=destination)}
    generators = [{"list": {"elements": [{"a": "x"}], "template": template}}, {"clusters": {}}]
    made = await argo.make(ApplicationSet, {"generators": generators, "template": template})
    await ready(kube, made)
    sent = (await argo.writes_become("POST applicationsets"))["spec"]
    for each in (sent["template"], sent["generators"][0]["list"]["template"]):
        assert each["spec"]["destination"] == argo.deployment()["destination"]

    await kube.patch(made, edit(generators=[{"list": {"elements": [{"a": "x", "b": ""}]}}]))
    await argo.writes_become("POST applicationsets")
    await kube.patch(made, edit(generators=[{"list": {"elements": [{"a": "x"}]}}]))
    await argo.writes_become("POST applicationsets")
    git = {"repoURL": f"{argo.target}/apps.git", "revision": "HEAD"}
    step = {"matchExpressions": [{"key": "a", "operator": "In", "values": ["b"]}]}
    for change in (
        {"generators": [{"git": git}]},
        {"generators": [{"git": {**git, "requeueAfterSeconds": 0}}]},
        {"strategy": {"type": "RollingSync", "rollingSync": {"steps": [step]}}},
        {"strategy": {"rollingSync": {"steps": [{**step, "maxUpdate": 0}]}}},
    ):
        await kube.patch(made, edit(**change))
        await argo.writes_become("POST applicationsets")
    await kube.delete(made)
    await gone(kube, made)
    assert (await argo.ask("GET", "applicationsets", argo.name))[0] == 404
