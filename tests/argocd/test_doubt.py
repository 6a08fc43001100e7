"""Answers that look like absence and are not. The finalizer stays."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

import caulk
from tests.argocd.support import Application, Cluster, Project, Repository
from tests.managed.support import FINALIZER, annotate, conditions, edit, gone, ready, until

DENIED = 403, {"code": 7, "message": "permission denied"}


def confine(argo, answer):
    """To the project "other". Reads of anything else get this answer."""

    async def intercept(call):
        if call.path[0] == "account":
            return 200, {"value": "yes" if call.path[-1].startswith("other/") else "no"}
        if call.query.get("project") == "other":
            return 404, {"code": 5, "message": f'applications "{call.path[-1]}" not found'}
        return answer

    argo.front.intercept = intercept


def is_deleting(now):
    assert now, "it was let go"
    return conditions(now).get("Ready", {}).get("reason") == "Deleting"


async def outlasts_the_doubt(argo, kube, obj):
    await kube.delete(obj)
    held = await until(kube, obj, is_deleting)
    assert "permission denied" in conditions(held)["Synced"]["message"]
    argo.front.intercept = None
    with suppress(caulk.NotFound):
        await kube.patch(obj, annotate("crossplane.io/reconcile-requested-at", "now"))
    await gone(kube, obj)
    assert argo.front.writes[-1].startswith("DELETE")


async def test_a_move_that_never_happened_loses_nothing(argo, operate, kube):
    await argo.start(operate)
    cluster = await ready(kube, await argo.make(Cluster, argo.cluster()))
    app = await ready(kube, await argo.make(Application, argo.deployment(deleteCascade=False)))
    for each in (app, cluster):
        confine(argo, DENIED)
        await kube.patch(each, edit(project="other"))
        await outlasts_the_doubt(argo, kube, each)


async def test_another_projects_repository_proves_no_absence(argo, operate, kube):
    await argo.start(operate)
    url = f"{argo.target}/twin.git"
    repository = await ready(kube, await argo.make(Repository, {"repo": url}))
    confine(argo, (200, {"repo": url, "project": "other"}))
    await outlasts_the_doubt(argo, kube, repository)


async def test_a_create_that_has_not_timed_out_may_still_arrive(argo, operate, kube):
    running = await argo.start(operate, timeout=3600)
    await running.stop()
    begun = (datetime.now(UTC) - timedelta(minutes=10)).isoformat()
    notes = {"crossplane.io/external-create-pending": begun}
    project = await argo.make(
        Project, {}, metadata={"annotations": notes, "finalizers": [FINALIZER]}
    )
    await kube.delete(project)
    await running.start()
    await until(kube, project, is_deleting)
    late = {"metadata": {"name": argo.name}, "spec": {}}
    await argo.do("POST", "projects", body={"project": late})
    await gone(kube, project)
    assert argo.front.writes == ["DELETE projects"]
