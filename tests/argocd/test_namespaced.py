"""Crossplane 2's namespaced kinds. `test_tenants.py` has what they must not reach."""

import asyncio
import logging
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

import caulk
from caulk.argocd.app import build
from caulk.runtime import manifests
from caulk.runtime.process import optional_controllers
from caulk.runtime.spec.settings import Settings
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy
from caulk.testing import eventually
from tests.argocd import support
from tests.argocd.support import ANYWHERE
from tests.argocd.tenants import (
    OWN,
    Application,
    ApplicationSet,
    Cluster,
    Project,
    Repository,
    Tenant,
    Token,
    Usage,
    share,
)
from tests.managed.support import conditions, gone, ready, secret_data, troubled, until


async def test_all_six_kinds_from_creation_to_deletion(argo, operate, tenants):
    await argo.start(operate)
    ann, ref = tenants[0], {"name": argo.name}
    shared, kube = await share(argo), ann.kube
    login = {"bearerTokenSecretRef": await ann.secret("login", "anns-bearer-token")}
    cluster = await ready(kube, await ann.make(Cluster, argo.cluster(config=login)))
    assert cluster["spec"]["providerConfigRef"] == {"kind": shared["kind"], "name": "default"}
    assert "deletionPolicy" not in cluster["spec"]
    assert (await argo.writes_become("POST clusters"))["config"][
        "bearerToken"
    ] == "anns-bearer-token"

    repository = await ann.make(Repository, {"repo": f"{argo.target}/apps.git"})
    destination = {"serverRef": ref, "namespace": "default"}
    given = {"destinations": [destination], "sourceReposSelector": {}, "roles": [{"name": "ci"}]}
    project = await ready(kube, await ann.make(Project, given))
    stored = (await argo.do("GET", "projects", argo.name))["spec"]
    assert stored["destinations"][0]["server"] == argo.cluster()["server"]
    assert stored["sourceRepos"] == [f"{argo.target}/apps.git"]

    deployment = argo.deployment(project=argo.name, destination=destination)
    template = {"metadata": {"name": "generated"}, "spec": deployment}
    out = {"writeConnectionSecretToRef": {"name": "out"}}
    users = [
        await ann.make(Token, {"projectRef": ref, "role": "ci"}, **out),
        await ann.make(Application, {**deployment, "deleteCascade": False}),
        await ann.make(
            ApplicationSet, {"generators": [{"list": {"elements": []}}], "template": template}
        ),
    ]
    for each in users:
        await ready(kube, each)
    assert (await secret_data(kube, "out"))["token"].count(".") == 2
    usage = await kube.get(Usage, cluster["metadata"]["uid"])
    assert usage["providerConfigRef"] == cluster["spec"]["providerConfigRef"]
    assert usage["metadata"]["labels"]["crossplane.io/provider-config-kind"] == shared["kind"]

    await kube.delete(shared)
    held = await until(kube, shared, lambda now: "Terminating" in conditions(now))
    assert held["status"]["users"] == 6
    for each in (*users, project, repository, cluster):
        await kube.delete(each)
        await gone(kube, each)
    await gone(kube, shared)
    assert sum("DELETE" in each for each in argo.front.writes) == 6


async def test_a_config_counts_only_its_own_users_and_an_orphan_stays(argo, operate, tenants):
    await argo.start(operate)
    ann, bob = tenants
    configs = [await ann.configure(), await bob.configure(), await share(argo)]
    project = await ready(ann.kube, await ann.make(Project, {}, deletionPolicy="Orphan", **OWN))
    await until(ann.kube, configs[0], lambda now: now["status"]["users"] == 1)
    for each in (*configs[1:], argo.config):
        await bob.kube.delete(each)
        await gone(bob.kube, each)

    await ann.kube.patch(project, {"spec": {"providerConfigRef": {"kind": "Secret"}}})
    await troubled(ann.kube, project, "must be ProviderConfig or ClusterProviderConfig")
    await ann.kube.delete(project)
    await gone(ann.kube, project)
    assert argo.front.writes == ["POST projects"]


@pytest.mark.long
async def test_the_kinds_are_served_as_their_crds_and_rights_come(argo, monkeypatch, caplog):
    """It starts with the CRDs and the role of a release that had no namespaced kinds."""
    monkeypatch.setattr(optional_controllers, "INTERVAL", 0.1)
    caplog.set_level(logging.INFO, "caulk")
    app = build(poll=0.2)
    crds = {each["metadata"]["name"]: each for each in manifests.definitions(app)}
    *account, role, binding = manifests.rbac(app, Settings(), "provider", "kube-public")[:3]
    old_rules = [each for each in role["rules"] if "m.argocd" not in each["apiGroups"][0]]
    plane = ControlPlane(crds=[crd for name, crd in crds.items() if ".m.argocd" not in name])

    async with AsyncExitStack() as stack:
        await asyncio.to_thread(stack.enter_context, plane)
        kube = await stack.enter_async_context(caulk.Client(plane.kubeconfig, namespace="default"))
        proxy = await stack.enter_async_context(Proxy(plane))
        for each in (*account, {**role, "rules": old_rules}, binding):
            await kube.apply(each)
        login = await asyncio.to_thread(proxy.kubeconfig_for, "provider", "kube-public")
        await stack.enter_async_context(app.running(Settings(kubeconfig=login)))
        private, name = replace(argo, kube=kube), argo.name
        await private.configure()
        await ready(kube, await kube.create(support.Project(name, spec={"forProvider": {}})))

        # Upstream's package has no ClusterProviderConfig, and a cluster-scoped Repository.
        crds["repositories.repositories.m.argocd.crossplane.io"]["spec"]["scope"] = "Cluster"
        del crds["clusterproviderconfigs.m.argocd.crossplane.io"]
        await asyncio.to_thread(plane.install, [c for n, c in crds.items() if ".m.argocd" in n])
        await eventually(lambda: "wait, because" in caplog.text)
        await kube.apply(role)
        config = await Tenant(private, kube).configure()
        spec = {"forProvider": ANYWHERE, **OWN}
        project = await ready(kube, await kube.create(Project(f"{name}-new", spec=spec)))
        await until(kube, config, lambda now: now.get("status", {}).get("users") == 1)
        assert "is ignored, since its CRD must have scope Namespaced" in caplog.text
        for each in (config, project):
            await kube.delete(each)
        await gone(kube, config)
