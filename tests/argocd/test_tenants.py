"""One tenant can neither use nor learn what is another's, or the provider's."""

import asyncio
import json
from urllib.parse import quote

import pytest

from caulk.managed import connections
from caulk.testing import eventually
from tests.argocd import support
from tests.argocd.support import ANYWHERE, GCP
from tests.argocd.tenants import (
    OWN,
    Application,
    ApplicationSet,
    Cluster,
    Project,
    Repository,
    Token,
    share,
)
from tests.argocd.test_clusters import kubeconfig
from tests.managed.support import (
    FINALIZER,
    annotate,
    conditions,
    events,
    fresh,
    gone,
    put_secret,
    ready,
    secret_data,
    troubled,
)
from tests.support import Secret

NAME = "crossplane.io/external-name"
HELD = "caulk.dev/external-held"
ELSEWHERE = "can reach only its own"
TAKEN = "outside this namespace"


@pytest.fixture(autouse=True)
async def running(argo, operate):
    return await argo.start(operate)


async def refused(tenant, phrase, *cases, **spec):
    """Makes an object of each kind and parameters, and waits until all say the phrase."""
    __tracebackhide__ = True
    made = [await tenant.make(*case, f"-{hash(str(case)):x}", **spec) for case in cases]
    return [await troubled(tenant.kube, each, phrase) for each in made]


async def test_a_resource_reaches_nothing_in_another_namespace(argo, tenants, proxy):
    ann, bob = tenants
    await bob.configure()
    await ann.configure(name="anns")
    theirs = await put_secret(ann.kube, "private", kubeconfig(argo.cluster()["server"], "secret"))
    there, repo = {"name": "x", "namespace": ann.namespace}, f"{argo.target}/a.git"
    await refused(
        bob,
        ELSEWHERE,
        (Cluster, {"config": {"kubeconfigSecretRef": theirs}}),
        (Cluster, argo.cluster(config={"bearerTokenSecretRef": theirs})),
        (Cluster, argo.cluster(config={"tlsClientConfig": {"keyDataSecretRef": theirs}})),
        (Repository, {"repo": repo, "passwordRef": theirs}),
        (Repository, {"repo": repo, "passwordRef": {**theirs, "name": "missing"}}),
        (Token, {"role": "ci", "projectRef": there}),
        (Token, {"role": "ci", "projectSelector": {"namespace": ann.namespace}}),
        (Project, {"sourceReposRefs": [there]}),
        (Application, argo.deployment(destination={"serverRef": there})),
        **OWN,
    )
    await refused(bob, ELSEWHERE, (Project, {}), writeConnectionSecretToRef=there, **OWN)
    anns = {"kind": "ProviderConfig", "name": "anns"}
    await refused(bob, "anns does not exist", (Project, ANYWHERE), providerConfigRef=anns)
    assert argo.front.calls == []
    assert await ann.kube.get(Secret, "x") is None
    assert not [each for each in proxy.requests if each.name == "private"]


async def test_a_name_that_is_a_path_reaches_no_other_namespace(argo, tenants, proxy):
    ann, bob = tenants
    await bob.configure()
    await ann.configure()
    await put_secret(ann.kube, "private", "anns-password")
    up, repo = f"../../{ann.namespace}", f"{argo.target}/a.git"
    names = f"{up}/secrets/private", f"private,metadata.namespace={ann.namespace}"
    cases = [
        (Repository, {"repo": repo, "passwordRef": {"name": x, "key": "value"}}) for x in names
    ]
    await refused(bob, "private", *cases, **OWN)
    config = {"kind": "ProviderConfig", "name": f"{up}/providerconfigs/default"}
    await refused(bob, "providerconfigs/default", (Project, {}), providerConfigRef=config)
    assert argo.front.calls == []
    assert not [each for each in proxy.requests if each.name == "private"]


async def test_a_reference_finds_no_object_of_another_namespace_or_of_none(argo, tenants):
    ann, bob = tenants
    for each in tenants:
        await each.configure()
    await ready(ann.kube, await ann.make(Project, {}, "-a", **OWN))
    await ready(argo.kube, await argo.make(support.Project, {}, "-b"))
    by_name = [(Token, {"role": "ci", "projectRef": {"name": f"{argo.name}-{x}"}}) for x in "ab"]
    await refused(bob, "which does not exist", *by_name, **OWN)
    await refused(bob, "matches no Project", (Token, {"role": "ci", "projectSelector": {}}), **OWN)


async def test_a_config_reads_only_secrets_of_its_namespace(argo, tenants, tmp_path, monkeypatch):
    ann, bob = tenants
    (file := tmp_path / "token").write_text(argo.token)
    monkeypatch.setenv("PROVIDERS_TOKEN", argo.token)
    theirs = await put_secret(ann.kube, "private", argo.token)
    project = await bob.make(Project, {}, **OWN)
    for credentials, phrase in [
        ({"source": "Filesystem", "fs": {"path": str(file)}}, "Filesystem is not allowed"),
        ({"source": "Environment", "env": {"name": "PROVIDERS_TOKEN"}}, "Environment is not"),
        ({"source": "Secret", "secretRef": theirs}, ELSEWHERE),
    ]:
        await bob.configure(credentials=credentials)
        await troubled(bob.kube, project, phrase)
    assert argo.front.calls == []


async def test_a_kubeconfig_passes_on_no_file_and_no_command(argo, tenants):
    bob = tenants[1]
    await share(argo)

    async def cluster(name, user):
        file = {
            "clusters": [{"name": "c", "cluster": {"server": argo.cluster()["server"]}}],
            "users": [{"name": "u", "user": user}],
            "contexts": [{"name": "x", "context": {"cluster": "c", "user": "u"}}],
        }
        ref = await bob.secret(name, json.dumps(file))
        return await bob.make(Cluster, {"config": {"kubeconfigSecretRef": ref}}, f"-{name}")

    await troubled(bob.kube, await cluster("file", {"tokenFile": __file__}), "names a file")
    await ready(bob.kube, await cluster("exec", {"exec": GCP, "auth-provider": {"name": "gcp"}}))
    sent = await argo.writes_become("POST clusters")
    assert sent["config"] == {"tlsClientConfig": {"insecure": False}}


async def test_configs_of_one_name_share_no_connection(argo, tenants, running):
    ann, bob = tenants
    await ann.configure()
    await bob.configure(argo.powerless_token)
    await ready(ann.kube, await ann.make(Project, {}, "-a", **OWN))
    await troubled(bob.kube, await bob.make(Project, {}, "-b", **OWN), "permission denied")
    await argo.polls(6)
    bobs = {each.token for each in argo.front.calls if f"{argo.name}-b" in str(each)}
    assert bobs == {argo.powerless_token}
    # Had one config's passes closed the other's connection, more would have been opened.
    assert len(argo.front.transports) == running.app.statistics().pools["connect"] == 2


async def test_one_tenants_configs_cannot_take_every_connection(argo, tenants, monkeypatch):
    monkeypatch.setattr(connections, "NAMESPACE_SLOTS", 2)
    ann, bob = tenants

    async def hang_for_bob(call):
        if "-hung" in call.path[-1]:
            await asyncio.Future()

    argo.front.intercept = hang_for_bob
    for name in "abcd":
        await bob.configure(name=name)
        ref = {"kind": "ProviderConfig", "name": name}
        await bob.make(Project, {}, f"-hung-{name}", providerConfigRef=ref)
    await ann.configure()
    await ready(ann.kube, await ann.make(Project, {}, **OWN))
    await argo.polls(4)
    assert sum("-hung" in each.path[-1] for each in argo.front.calls) == 2
    argo.front.intercept = None
    argo.front.hang_up()


async def test_a_shared_configs_credentials_show_nowhere(argo, tenants, caplog):
    bob, hidden = tenants[1], {"name": "vault", "namespace": argo.name, "key": "token"}
    await share(argo, credentials={"source": "Secret", "secretRef": hidden})
    project = await troubled(bob.kube, await bob.make(Project, {}), "cannot be read")
    assert "vault" not in str([project, await events(bob.kube, project)])
    assert f"Secret {argo.name}/vault does not exist" in caplog.text

    echo = f"{argo.token} may not do that, and you guessed hunter22"
    argo.front.answer_all(403, {"code": 7, "message": echo})
    await argo.kube.apply(Secret("vault", stringData={"token": argo.token, "password": "hunter22"}))
    project = await troubled(
        bob.kube, project, "[secret] may not do that, and you guessed hunter22"
    )
    assert argo.token not in str([project, await events(bob.kube, project), caplog.text])


async def test_a_shared_config_says_who_may_use_it_and_for_what(argo, tenants):
    ann, bob = tenants
    await share(argo, allowedNamespaces=["*-ann"])
    await refused(bob, "in its allowedNamespaces", (Project, {}))
    scm = {"scmProvider": {"github": {"api": argo.target, "tokenRef": {"secretName": "any"}}}}
    generators = [{"matrix": {"generators": [scm]}}]
    runs_a_command, *others = await refused(
        ann,
        "the server's own identity",
        (Cluster, argo.cluster(config={"execProviderConfig": GCP})),
        (Cluster, argo.cluster("-2", config={"EXECproviderConfig": GCP})),
        (Cluster, argo.cluster("-3", config={"awsAuthConfig": {}})),
        (Repository, {"repo": f"{argo.target}/a.git", "proxy": argo.target}),
        (Repository, {"repo": f"{argo.target}/b.git", "githubAppEnterpriseBaseUrl": argo.target}),
        (Repository, {"repo": f"{argo.target}/c.git", "azureActiveDirectoryEndpoint": argo.target}),
        (ApplicationSet, {"generators": generators, "template": {"spec": argo.deployment()}}),
    )
    await refused(ann, "must be spelt project", (Repository, {"repo": "a", "Project": "b"}))
    assert argo.front.calls == []
    for each in others:
        await ann.kube.delete(each)
        await gone(ann.kube, each)
    await share(argo, allowPrivileged=True)
    await ready(ann.kube, runs_a_command)


@pytest.mark.parametrize("config", [{}, OWN], ids=["shared", "own"])
async def test_a_namesake_leaves_the_first_namespaces_resource_alone(argo, tenants, config):
    ann, bob = tenants
    await share(argo)
    await bob.configure(grpcWeb=True)
    repo = f"{argo.target}/a.git"
    await ready(argo.kube, await argo.make(support.Cluster, argo.cluster()))
    await ready(ann.kube, await ann.make(Repository, {"repo": repo}))
    anns = await ready(ann.kube, await ann.make(Project, {"description": "Ann's"}))
    argo.front.calls.clear()

    bobs = await troubled(bob.kube, await bob.make(Project, ANYWHERE, **config), TAKEN)
    assert "Ann's" not in str(bobs)
    others = (Cluster, argo.cluster("/", name="other")), (Repository, {"repo": repo.upper()})
    for each in (bobs, *await refused(bob, TAKEN, *others, **config)):
        await bob.kube.delete(each)
        await gone(bob.kube, each)

    moved = await ready(bob.kube, await bob.make(Project, {}, "-b", **config))
    await bob.kube.patch(moved, annotate(NAME, argo.name))
    await troubled(bob.kube, moved, TAKEN)
    await bob.kube.delete(moved)
    await argo.writes_become("POST projects")
    assert conditions(await fresh(ann.kube, anns))["Synced"]["status"] == "True"

    await ann.kube.delete(anns)
    await gone(ann.kube, anns)
    await gone(bob.kube, moved)


async def test_a_tenant_yields_to_a_cluster_scoped_object_that_came_later(argo, tenants):
    ann = tenants[0]
    await ann.configure()
    anns = await ready(ann.kube, await ann.make(Project, {}, **OWN))
    admins = await ready(argo.kube, await argo.make(support.Project, {}, deletionPolicy="Orphan"))
    await troubled(ann.kube, anns, TAKEN)
    await ann.kube.delete(anns)
    await eventually(lambda: _is_refused_while_deleting(ann, anns))
    assert argo.front.writes == ["POST projects"]

    await argo.kube.delete(admins)
    await gone(ann.kube, anns)
    assert argo.front.writes == ["POST projects", "DELETE projects"]


async def test_of_two_that_come_at_once_one_gets_the_resource(argo, tenants, running):
    await share(argo)
    both = asyncio.Barrier(2)

    async def together(call):
        await both.wait()
        argo.front.intercept = None

    argo.front.intercept = together
    made = [await each.make(Project, {"description": each.namespace}) for each in tenants]

    async def synced():
        now = [conditions(await fresh(argo.kube, each)).get("Synced", {}) for each in made]
        return sorted(each.get("status", "") for each in now) == ["False", "True"]

    await eventually(synced)
    await argo.writes_become("POST projects")


async def test_a_forged_record_is_no_permit(argo, tenants):
    ann, bob = tenants
    await share(argo)
    anns = await ready(ann.kube, await ann.make(Project, {}))
    bobs = await troubled(bob.kube, await bob.make(Project, ANYWHERE), TAKEN)
    notes = anns["metadata"]["annotations"]
    forged = {
        k: v.replace(anns["metadata"]["uid"], bobs["metadata"]["uid"]) for k, v in notes.items()
    }
    assert forged[HELD] != notes[HELD]
    await bob.kube.patch(bobs, {"metadata": {"annotations": forged, "finalizers": [FINALIZER]}})
    await bob.kube.delete(bobs)
    await troubled(ann.kube, anns, TAKEN)
    argo.front.calls.clear()
    await eventually(lambda: _is_refused_while_deleting(bob, bobs))
    await bob.kube.patch(bobs, {"spec": {"managementPolicies": ["Observe"]}})
    await ready(ann.kube, anns)
    assert argo.front.writes == []


async def _is_refused_while_deleting(tenant, obj):
    said = conditions(await fresh(tenant.kube, obj))
    return said.get("Ready", {}).get("reason") == "Deleting" and TAKEN in said["Synced"]["message"]


async def test_a_shared_config_lends_nothing_that_another_namespace_holds(argo, tenants):
    ann, bob = tenants
    await share(argo)
    for each in (
        await ann.make(Project, {"roles": [{"name": "ci"}]}),
        await ann.make(Cluster, argo.cluster(name=f"{argo.name}-prod")),
        await ann.make(Repository, {"repo": f"{argo.target}/private.git"}),
    ):
        await ready(ann.kube, each)
    await argo.polls(3)
    argo.front.calls.clear()
    free = argo.deployment(destination={"server": f"{argo.target}/free"})
    await refused(
        bob,
        "of another namespace",
        (Token, {"project": argo.name, "role": "ci"}),
        (Application, {**free, "project": argo.name}),
        (Application, argo.deployment()),
        (Application, {**free, "destination": {"name": f"{argo.name}-prod"}}),
        (Application, {**free, "sources": [{"repoURL": f"{argo.target}/PRIVATE"}]}),
        (ApplicationSet, {"generators": [], "template": {"spec": argo.deployment()}}),
        writeConnectionSecretToRef={"name": "out"},
    )
    assert (argo.front.writes, await secret_data(bob.kube, "out")) == ([], {})


async def test_what_lies_in_another_namespaces_project_is_left_alone(argo, tenants):
    """No object holds what Ann has made by hand, or what her ApplicationSets have made."""
    ann, bob = tenants
    await share(argo)
    await ready(ann.kube, await ann.make(Project, {**ANYWHERE, "roles": [{"name": "ci"}]}))
    await argo.do("POST", "clusters", body=argo.cluster(project=argo.name))
    app = {"metadata": {"name": f"{argo.name}-app"}, "spec": argo.deployment(project=argo.name)}
    await argo.do("POST", "applications", body=app)
    await argo.do("POST", "projects", argo.name, "roles", "ci", "token", body={"id": "anns"})
    argo.front.calls.clear()

    left_alone = "is in a Project of another namespace"
    for each in (
        await bob.make(Application, argo.deployment(), "-app"),
        await bob.make(Cluster, argo.cluster(), managementPolicies=["Observe"]),
    ):
        assert "atProvider" not in (await troubled(bob.kube, each, left_alone))["status"]

    # Only a spec that is being deleted may name the project.
    held = {"finalizers": [FINALIZER]}
    token = await bob.make(Token, {"project": argo.name, "role": "ci", "id": "anns"}, "", held)
    await bob.kube.delete(token)
    await troubled(bob.kube, token, left_alone)
    assert argo.front.writes == []


async def test_a_percent_encoded_server_is_not_another_namespaces_cluster(argo, tenants):
    ann, bob = tenants
    await share(argo)
    await ready(ann.kube, await ann.make(Cluster, argo.cluster(name=f"{argo.name}-prod")))
    server = argo.cluster()["server"]
    disguised = quote(server, safe="")
    assert (await argo.do("GET", "clusters", disguised))["server"] == server
    argo.front.calls.clear()

    policies = ["Observe", "Delete"]
    given, held = argo.cluster(server=disguised), {"finalizers": [FINALIZER]}
    bobs = await bob.make(Cluster, given, "", held, managementPolicies=policies)
    await troubled(bob.kube, bobs, "does not exist")
    await bob.kube.delete(bobs)
    await gone(bob.kube, bobs)
    assert argo.front.writes == []
