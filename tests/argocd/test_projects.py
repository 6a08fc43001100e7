import asyncio
import copy

import pytest

from caulk.testing import eventually
from tests.argocd.support import Cluster, Project, Repository, Token, issued
from tests.cli.commands import started
from tests.managed.support import copied, edit, events, fresh, gone, ready, secret_data, troubled
from tests.support import Secret


@pytest.fixture
async def running(argo, operate):
    return await argo.start(operate)


@pytest.fixture
async def project(argo, running, kube):
    policy = f"p,proj:{argo.name}:ci,applications,get,{argo.name}/*,allow"
    given = {"roles": [{"name": "ci", "policies": [policy]}], "projectLabels": {"team": "a"}}
    return await ready(kube, await argo.make(Project, given))


async def make_token(argo, **given):
    secret = {"name": "out", "namespace": argo.kube.namespace}
    given = {"projectRef": {"name": argo.name}, "role": "ci", **given}
    return await argo.make(Token, given, writeConnectionSecretToRef=secret)


async def published(kube, unlike=None):
    async def new():
        token = (await secret_data(kube, "out")).get("token")
        return token != unlike and token

    return await eventually(new)


async def test_an_update_keeps_tokens_and_labels(argo, kube, project):
    token = await ready(kube, await make_token(argo, id="one", expiresIn="7d"))
    jwt = await published(kube)
    assert token["status"]["atProvider"]["exp"] - token["status"]["atProvider"]["iat"] == 7 * 86400
    await argo.writes_become("POST projects", "POST projects")

    await kube.patch(project, edit(sourceNamespaces=["shop"], orphanedResources={}))
    await argo.writes_become("PUT projects")
    seen = await argo.do("GET", "projects", argo.name)
    assert (seen["spec"]["sourceNamespaces"], seen["spec"]["orphanedResources"]) == (["shop"], {})
    assert seen["metadata"]["labels"] == {"team": "a"}
    assert [each["id"] for each in await issued(argo)] == ["one"]
    assert jwt not in str([await fresh(kube, token), await events(kube, token)])

    await kube.patch(project, edit(sourceNamespaces=None))
    assert "sourceNamespaces" not in (await argo.writes_become("PUT projects"))["project"]["spec"]

    await kube.delete(token)
    await gone(kube, token)
    assert await issued(argo) == []


async def test_a_token_is_renewed(argo, kube, project):
    tokens = []

    async def note(call):
        status, body = await argo.front.backend(call)
        tokens.extend([body["token"]] if "token" in body else [])
        return status, body

    argo.front.intercept = note
    await make_token(argo, expiresIn="1h", renewAfter="2s")
    await eventually(lambda: tokens)
    assert await published(kube, unlike=tokens[0]) in tokens[1:]
    assert len(await issued(argo)) <= 1


async def test_a_clock_that_is_behind_causes_no_endless_renewal(argo, kube, project):
    async def behind(call):
        status, body = await argo.front.backend(call)
        body = copy.deepcopy(body)
        for role in body.get("spec", {}).get("roles", ()):
            for token in role.get("jwtTokens", ()):
                token["iat"] -= 7200
        return status, body

    argo.front.calls.clear()
    argo.front.intercept = behind
    await troubled(kube, await make_token(argo, renewAfter="1h"), "updates are slowed")
    assert argo.front.writes == ["POST projects", "DELETE projects", "POST projects"]


async def test_a_token_is_revoked_by_its_id_alone(argo, kube, project):
    token = await ready(kube, await make_token(argo, id="ours"))
    await kube.delete(token)
    await gone(kube, token)
    [call] = [each for each in argo.front.calls if each.method == "DELETE"]
    assert (call.path[-1], call.query) == ("-1", {"id": "ours"})  # see test_server.py
    assert await issued(argo) == []


async def test_a_new_id_revokes_the_objects_own_token_and_no_other(argo, kube, project):
    async def ids_become(*expected):
        async def check():
            return {each["id"] for each in await issued(argo)} == {*expected}

        await eventually(check)

    original = await ready(kube, await make_token(argo, id="one"))
    given = {**original["spec"]["forProvider"], "id": "two"}
    argo.front.calls.clear()
    copy = await ready(kube, await argo.make(Token, given, "-copy", metadata=copied(original)))
    await ids_become("one", "two")
    await kube.patch(copy, edit(id="three"))
    await ids_become("one", "three")
    assert [call.query for call in argo.front.calls if call.method == "DELETE"] == [{"id": "two"}]


async def test_a_kill_between_create_and_record_leaves_one_token(
    argo, kube, control_plane, running, project
):
    async def withhold(call):
        if call.method == "POST":
            await argo.front.backend(call)
            made.set()
            await asyncio.Future()

    await running.stop()
    made, argo.front.intercept = asyncio.Event(), withhold
    token = await make_token(argo)
    flags = "--kubeconfig", control_plane.kubeconfig, "--health-probe-bind-address=0"
    async with started("argocd", "run", *flags) as process:
        await eventually(made.is_set, timeout=150)
        process.kill()
        await process.communicate()
    assert "crossplane.io/external-create-succeeded" not in str(await fresh(kube, token))

    argo.front.intercept = None
    argo.front.calls.clear()
    async with started("argocd", "run", *flags):
        await eventually(lambda: argo.front.calls, timeout=150)
        await published(kube)
        await ready(kube, token)
    assert [each["id"] for each in await issued(argo)] == [token["metadata"]["uid"]]


async def test_a_token_whose_reply_is_lost_is_replaced_not_doubled(argo, kube, project):
    async def lose(call):
        if call.method == "POST":
            argo.front.intercept = None
            await argo.front.backend(call)
            return 504, "Gateway Timeout"
        return None

    argo.front.intercept = lose
    token = await make_token(argo)
    await published(kube)
    assert [each["id"] for each in await issued(argo)] == [token["metadata"]["uid"]]


async def test_no_token_is_issued_into_anothers_secret(argo, kube, project):
    await kube.create(Secret("out"))
    await troubled(kube, await make_token(argo), "left alone")
    assert await issued(argo) == []


async def test_a_renewal_that_is_always_due_is_refused(argo, kube, project):
    token = await make_token(argo, expiresIn="1h", renewBefore="60m")
    await troubled(kube, token, "renewBefore must be less than expiresIn")


async def test_a_token_can_go_after_its_project(argo, kube, project):
    token = await ready(kube, await make_token(argo))
    for each in (project, token):
        await kube.delete(each)
        await gone(kube, each)


async def test_references_give_urls(argo, operate, kube):
    await argo.start(operate)
    given = {
        "destinations": [{"namespace": "*", "serverRef": {"name": argo.name}}],
        "sourceReposSelector": {"matchLabels": {"for": argo.name}},
    }
    project = await argo.make(Project, given)
    await troubled(kube, project, f"serverRef names Cluster {argo.name}, which does not exist")
    await argo.make(Cluster, argo.cluster(name="not-a-url"))
    await troubled(kube, project, "sourceReposSelector matches no Repository")
    url = f"{argo.target}/r.git"
    await argo.make(Repository, {"repo": url}, metadata={"labels": {"for": argo.name}})

    resolved = (await ready(kube, project))["spec"]["forProvider"]
    assert resolved["sourceReposRefs"] == [{"name": argo.name}]
    assert (await argo.do("GET", "projects", argo.name))["spec"] == {
        "destinations": [{"namespace": "*", "server": argo.cluster()["server"]}],
        "sourceRepos": [url],
    }


async def test_an_import_keeps_what_the_spec_leaves_out(argo, operate, kube):
    await argo.start(operate)
    spec = {"sourceRepos": ["*"], "description": "old", "permitOnlyProjectScopedClusters": True}
    await argo.do(
        "POST", "projects", body={"project": {"metadata": {"name": argo.name}, "spec": spec}}
    )
    project = await ready(kube, await argo.make(Project, {"description": "new"}))
    await argo.writes_become("PUT projects")
    assert project["spec"]["forProvider"] == {"description": "new", "sourceRepos": ["*"]}
    assert (await argo.do("GET", "projects", argo.name))["spec"] == spec | {"description": "new"}
