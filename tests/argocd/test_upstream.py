"""provider-argocd's own CRDs and examples, with the commands that users run."""

import asyncio
import re

import pytest
import yaml

from caulk.argocd.app import build
from caulk.formats.yaml import load_all
from caulk.runtime.manifests import definitions
from caulk.testing import eventually
from tests.argocd.stand_in import IN_CLUSTER
from tests.argocd.support import ANYWHERE, GCP, Cluster, Project, Usage
from tests.argocd.test_clusters import kubeconfig
from tests.cli.commands import caulk, started
from tests.managed.support import FINALIZER, gone, put_secret, ready

EXTERNAL_NAME = "crossplane.io/external-name"
OPEN = "x-kubernetes-preserve-unknown-fields"


@pytest.fixture(scope="module")
def their_crds(upstream):
    files = sorted((upstream / "provider-argocd/package/crds").iterdir())
    return [yaml.load(file.read_bytes(), yaml.CSafeLoader) for file in files]


def is_cluster_scoped(crd):
    return not re.search(r"\bm\.argocd", crd["spec"]["group"])


def losses(theirs, ours, path):
    """What upstream's schema admits, and ours would prune or refuse."""
    if ours is None:
        yield path
    elif "type" in ours:
        stricter = {*ours.get("required", ())} - {*theirs.get("required", ())}
        if ours["type"] != theirs.get("type") or stricter:
            yield path
        if "items" in theirs:
            yield from losses(theirs["items"], ours.get("items"), path)
        for key, inner in theirs.get("properties", {}).items():
            if key in ours.get("properties", {}) or not ours.get(OPEN):
                yield from losses(inner, ours.get("properties", {}).get(key), f"{path}.{key}")


def test_our_crds_keep_all_that_upstreams_do(their_crds):
    def schemas(crds):
        return {c["metadata"]["name"]: c["spec"]["versions"][0]["schema"] for c in crds}

    theirs, ours = schemas(their_crds), schemas(definitions(build()))
    assert ours.keys() - theirs.keys() == {
        "applicationsets.applicationsets.m.argocd.crossplane.io",  # too large to be kept here
        "clusterproviderconfigs.m.argocd.crossplane.io",
    }
    for name in theirs:
        pair = theirs[name]["openAPIV3Schema"], ours[name]["openAPIV3Schema"]
        assert list(losses(*pair, name)) == []


def examples(upstream, argo):
    """The first of each name, with every host pointed at loopback."""
    found = {}
    for file in sorted((upstream / "provider-argocd/examples").glob("*/*.yaml"), reverse=True):
        text = re.sub(
            r"https://[\w.-]+", lambda host: f"{argo.target}/{host[0][8:]}", file.read_text()
        )
        text = text.replace("argocd-server.argocd.svc:443", argo.address)
        text = text.replace("crossplane-system", argo.name).replace("Text: false", "Text: true")
        for obj in load_all(text, source=file.name):
            meta = obj["metadata"]  # two Projects have one name, and differ in their external one
            meta["name"] = meta.get("annotations", {}).get(EXTERNAL_NAME, meta["name"])
            found.setdefault((obj["kind"], meta["name"]), obj)
    assert IN_CLUSTER not in str(found)
    return found


@pytest.mark.long
async def test_upstreams_examples_run_on_its_crds_and_then_on_ours(
    argo, kube, control_plane, proxy, upstream, their_crds
):
    await asyncio.to_thread(control_plane.install, [*filter(is_cluster_scoped, their_crds)])
    printed = load_all((await caulk("argocd", "manifests")).out, source="manifests")
    crds = [each for each in printed if each["kind"] == "CustomResourceDefinition"]
    for each in printed[len(crds) :]:
        await kube.apply(each)
    login = await asyncio.to_thread(
        proxy.kubeconfig_for, "provider-argocd", "provider-argocd-system"
    )
    flags = "--kubeconfig", login, "--poll=1s", "--health-probe-bind-address=0"

    await put_secret(kube, "argocd-credentials", argo.token, "authToken")
    await put_secret(kube, "example-project.git", "a-password", "token")
    await put_secret(kube, "cluster-conn", kubeconfig(f"{argo.target}/k", "bearer"), "kubeconfig")
    default = await argo.configure()
    project = {"metadata": {"name": "default"}, "spec": ANYWHERE}
    await argo.ask("POST", "projects", body={"project": project})
    given = examples(upstream, argo)
    # The example Token names a role that no example makes.
    given["Project", "example-project"]["spec"]["forProvider"]["roles"] = [{"name": "example-role"}]
    for (kind, _), obj in given.items():
        if kind == "Application":  # no controller is there to cascade
            obj["spec"]["forProvider"]["deleteCascade"] = False
    made = [await kube.create(obj) for obj in given.values()]
    made.append(await _as_upstream_leaves_it(argo, kube))
    configs = [default, *(each for each in made if each["kind"] == "ProviderConfig")]
    resources = [each for each in made if each not in configs]

    async with started("argocd", "run", *flags, "--log-level=error"):
        await eventually(lambda: argo.front.calls, timeout=120)
        before = [await ready(kube, each) for each in resources]
        await argo.polls(2 * len(resources))
        assert not [c for c in argo.front.calls if c.method == "POST" and "adopted" in str(c.body)]
        assert [each for each in argo.front.writes if "POST" not in each] == ["PUT clusters"]

    await asyncio.to_thread(control_plane.install, crds)
    argo.front.calls.clear()
    async with started("argocd", "run", *flags, "--log-level=error"):
        for each in before:
            rewritten = await kube.patch(each, {"metadata": {"labels": {"crds": "ours"}}})
            assert rewritten["spec"] == each["spec"]
        await argo.polls(2 * len(resources))
        assert argo.front.writes == []

        novel = await argo.make(Project, {"permitOnlyProjectScopedClusters": True})
        await ready(kube, novel)
        assert (await argo.do("GET", "projects", argo.name))["spec"] == novel["spec"]["forProvider"]

        everything = [*configs, *resources, novel]
        for each in everything:
            await kube.delete(each)
        for each in everything:
            await gone(kube, each)
    assert (await argo.ask("GET", "projects", "example-project"))[0] == 404


async def _as_upstream_leaves_it(argo, kube):
    given = argo.cluster(name="adopted", config={"execProviderConfig": GCP})
    await argo.do("POST", "clusters", body=given)
    annotations = {
        "crossplane.io/external-name": "adopted",
        "crossplane.io/external-create-pending": "2025-01-01T00:00:00Z",
        "crossplane.io/external-create-succeeded": "2025-01-01T00:00:00Z",
    }
    metadata = {"annotations": annotations, "finalizers": [FINALIZER]}
    cluster = await argo.make(Cluster, given, metadata=metadata)
    user = {"apiVersion": Cluster.api_version, "kind": "Cluster", "name": argo.name}
    uid = cluster["metadata"]["uid"]
    owned = {"ownerReferences": [{**user, "uid": uid, "controller": True}]}
    await kube.create(
        Usage(uid, metadata=owned, providerConfigRef={"name": "default"}, resourceRef=user)
    )
    return cluster
