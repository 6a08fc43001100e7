"""What `caulk manifests` assumes of Kubernetes' own kinds, held against two sources."""

import importlib
import pkgutil

import lightkube.resources
import pytest

import caulk
from caulk.kube.kinds import kind_of
from caulk.kube.scopes import is_namespaced
from caulk.runtime.manifests import rbac
from caulk.testing import ControlPlane

EVERY_API = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"]


async def served(client):
    """Each kind without its scope, with the plural and scope that the server gives it."""
    groups = (await client.request("GET", "/apis"))["groups"]
    for version in ["v1", *(each["groupVersion"] for g in groups for each in g["versions"])]:
        listing = await client.request("GET", f"/apis/{version}" if "/" in version else "/api/v1")
        for each in listing["resources"]:
            if "/" not in each["name"]:
                yield caulk.Kind(version, each["kind"]), each["name"], each["namespaced"]


@pytest.mark.long
async def test_every_kind_that_the_server_can_serve_lands_in_the_right_sort_of_role():
    app, expected = caulk.Operator("everything"), set()
    with ControlPlane(api_server_flags=EVERY_API) as plane:
        async with caulk.Client(plane.kubeconfig) as client:
            async for kind, plural, namespaced in served(client):
                app.allow(kind, "get")
                expected.add(("Role" if namespaced else "ClusterRole", kind.group, plural))
    assert ("ClusterRole", "internal.apiserver.k8s.io", "storageversions") in expected  # alpha

    assert expected == {
        (role["kind"], *rule["apiGroups"], resource)
        for role in rbac(app, caulk.Settings(namespaces=["a"]), "account", "home")
        for rule in role.get("rules", ())
        for resource in rule["resources"]
    }


def test_the_scopes_agree_with_lightkubes_models_of_a_later_kubernetes():
    kinds = {
        kind_of(model)
        for module in pkgutil.iter_modules(lightkube.resources.__path__, "lightkube.resources.")
        for model in vars(importlib.import_module(module.name)).values()
        if hasattr(model, "_api_info") and model._api_info.parent is None
    }
    assert caulk.Kind("networking.k8s.io/v1", "IPAddress") in kinds
    guessed = {kind: is_namespaced(caulk.Kind(kind.api_version, kind.kind)) for kind in kinds}
    assert guessed == {kind: kind.scope == "Namespaced" for kind in kinds}


def test_a_namesake_in_another_group_is_not_taken_for_a_built_in_kind():
    assert is_namespaced(caulk.Kind("ipam.cluster.x-k8s.io/v1beta2", "IPAddress"))
    assert is_namespaced(caulk.Kind("example.k8s.io/v1", "Node"))


def test_events_about_a_cluster_scoped_built_in_kind_are_allowed_in_the_default_namespace():
    app = caulk.Operator("nodes")
    app.controller(caulk.Kind("v1", "Node"))
    objects = rbac(app, caulk.Settings(namespaces=["a"]), "account", "home")
    roles = {each["metadata"]["namespace"]: each for each in objects if each["kind"] == "Role"}
    assert [rule["resources"] for rule in roles["default"]["rules"]] == [["events"]]
