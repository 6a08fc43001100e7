"""Other projects' charts, read in place."""

import base64
import json

import pytest

import caulk
from caulk.formats import yaml
from caulk.formats.manifests import read_manifests
from caulk.kube.secrecy import credentials_in, hide, spell, spellings
from caulk.testing import eventually
from tests.cli.commands import caulk as command
from tests.helm.support import (
    MEMCACHED,
    UPSTREAM,
    ClusterRole,
    Job,
    Kit,
    both_helms,
    entry,
    finish,
    grant,
    needs_upstream,
    reasons,
)
from tests.support import Deployment, Secret, gone

pytestmark = [needs_upstream, both_helms]

Memcached = caulk.Kind("cache.example.com/v1alpha1", "Memcached")
Budget = caulk.Kind("policy/v1", "PodDisruptionBudget")
StatefulSet = caulk.Kind("apps/v1", "StatefulSet")
IngressClass = caulk.Kind("networking.k8s.io/v1", "IngressClass")


@pytest.fixture
async def account(kube, control_plane, namespace):
    """The kubeconfig of a service account that has memcached's own role, and no more."""
    [role] = read_manifests(MEMCACHED / "role.yaml")
    return await grant(kube, control_plane, role.object["rules"])


async def test_the_memcached_project_runs_unchanged_under_its_own_role(rig, kube, account):
    async def once():
        ended = await command(
            *("helm", "run", "--once", "--helm", rig.program.path, "--zap-log-level=error"),
            cwd=MEMCACHED,
            KUBECONFIG=str(account),
            WATCH_NAMESPACE=kube.namespace,
            HOME="/proc/unwritable",
            HELM_DRIVER="configmap",
        )
        assert (ended.status, "error" in ended.err) == (0, False), ended.err
        return ended.out

    name = "memcached-sample"
    sample = await kube.create(read_manifests(MEMCACHED / "cr.yaml")[0].object)
    assert f"StatefulSet {kube.namespace}/{name}" in await once()
    assert reasons(await kube.get(Memcached, name))["Deployed"] == "InstallSuccessful"
    budget = await kube.get(Budget, name)
    assert budget["metadata"]["ownerReferences"][0]["uid"] == sample["metadata"]["uid"]

    await kube.patch(sample, {"spec": {"replicaCount": 4}})
    await once()
    assert (await kube.get(StatefulSet, name))["spec"]["replicas"] == 4
    assert await rig.revisions(name) == {2: "deployed"}

    await kube.delete(sample)
    await once()
    assert (await kube.get(Memcached, name), await kube.get(StatefulSet, name)) == (None, None)


async def test_grafana_is_taken_over_repaired_and_upgraded_with_its_password_intact(rig, kube):
    chart, name = UPSTREAM / "charts" / "grafana", f"grafana-{kube.namespace}"
    await rig.helm("install", name, chart)
    password = (await kube.get(Secret, name))["data"]
    await rig.start(entry(chart=chart))
    await rig.create(name)
    assert await rig.revisions(name) == {1: "deployed"}

    before = (await kube.get(Deployment, name))["spec"]
    ports = "/spec/template/spec/containers/0/ports"
    await kube.patch(Deployment(name), [{"op": "remove", "path": f"{ports}/2"}])
    await kube.delete(Secret(name))
    await rig.quiet()
    assert (await kube.get(Deployment, name))["spec"] == before

    await rig.change(name, replicas=2)
    assert (await kube.get(Deployment, name))["spec"]["replicas"] == 2
    assert (await kube.get(Secret, name))["data"] == password
    await rig.delete(name)
    assert await kube.get(ClusterRole, f"{name}-clusterrole") is None


async def test_ingress_nginx_runs_its_hook_jobs_and_leaves_nothing_in_the_cluster(rig, kube):
    name = kube.namespace
    controller = {
        "ingressClassResource": {"name": name},
        "admissionWebhooks": {"namespaceSelector": {"matchLabels": {"never": "true"}}},
    }
    await rig.start(entry(chart=UPSTREAM / "charts" / "ingress-nginx"))
    await kube.create(Kit(name, spec={"controller": controller}))
    for step in ("create", "patch"):
        wanted = f"{name}-ingress-nginx-admission-{step}"
        await finish(kube, await eventually(lambda n=wanted: kube.get(Job, n), timeout=80))
    await rig.quiet()
    assert reasons(await kube.get(Kit, name))["Deployed"] == "InstallSuccessful"

    await kube.delete(IngressClass(name))
    await rig.quiet()
    assert await kube.get(IngressClass, name)

    await rig.delete(name)
    for kind, each in ((IngressClass, name), (ClusterRole, f"{name}-ingress-nginx")):
        await eventually(gone(kube, kind, each))


async def test_of_grafanas_secret_and_values_only_the_password_is_hidden(rig):
    chart = UPSTREAM / "charts" / "grafana"
    rendered = yaml.load_all(await rig.helm("template", "grafana", chart), source="grafana")
    [secret] = (each for each in rendered if each["kind"] == "Secret")
    rest = json.dumps([each for each in rendered if each is not secret])
    values = yaml.load((chart / "values.yaml").read_bytes(), source="values.yaml")
    spelt = {*spellings(secret), *spell(credentials_in(values))}
    password = base64.b64decode(secret["data"]["admin-password"]).decode()
    assert hide(f"admin:{password} {rest}", spelt) == f"admin:[secret] {rest}"
