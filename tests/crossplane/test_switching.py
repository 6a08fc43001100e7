"""Changing a Provider's `spec.package` from provider-argocd's to ours, and back."""

import pytest

from tests.argocd import support as kinds
from tests.crossplane import real
from tests.crossplane.beside_argo_cd import POLL, argo_cd_beside
from tests.crossplane.compositions import CONFIG, Registration
from tests.managed.support import put_secret

ARGUMENTS = [f"--poll={POLL}s", "--sync=1h", "--max-reconcile-rate=20", "--poll-state-metric=9s"]
"""Of the DeploymentRuntimeConfig, which stays as it is."""
SERVICES = dict.fromkeys(["cluster", "repository", "project", "application", "applicationset"], 1)
MANAGED = (
    kinds.Cluster,
    kinds.Repository,
    kinds.Project,
    kinds.Token,
    kinds.Application,
    kinds.ApplicationSet,
)


async def make_the_other_kinds(platform):
    client, repository = platform.client, f"{platform.target}/apps.git"
    password = await put_secret(client, "git", "a-password")
    application = {
        "project": "shop",
        "destination": {"server": platform.composites[0]["spec"]["endpoint"], "namespace": "shop"},
        "source": {"repoURL": repository, "path": "app"},
    }
    template = {"metadata": {"name": "{{stage}}"}, "spec": application}
    generators = [{"list": {"elements": [{"stage": "test"}]}}]
    for kind, parameters in (
        (kinds.Project, {**kinds.ANYWHERE, "roles": [{"name": "ci"}]}),
        (kinds.Repository, {"repo": repository, "username": "ci", "passwordRef": password}),
        (kinds.Application, application),
        (kinds.ApplicationSet, {"generators": generators, "template": template}),
        (kinds.Token, {"project": "shop", "role": "ci", "id": "first"}),
    ):
        spec = {"providerConfigRef": {"name": CONFIG}, "forProvider": parameters}
        made = await client.create(kind("shop", spec=spec))
        await platform.crossplane.with_conditions(made, "Synced")


async def identities(platform):
    """Of all that is in Kubernetes and in Argo CD, once the provider has looked at it."""
    await platform.traffic(3, **SERVICES)
    found = await platform.stored()
    for kind in (*MANAGED, Registration):
        [one] = await platform.client.list(kind)
        found.append(await platform.crossplane.with_conditions(one, "Synced"))
    found += await platform.client.list(kinds.ProviderConfig)
    found += await platform.client.list(kinds.Usage)
    return sorted(
        (each["kind"], each["metadata"]["uid"], "deletionTimestamp" in each["metadata"])
        for each in found
    )


async def switch_and_return(crossplane):
    async with argo_cd_beside(crossplane) as platform:
        await crossplane.install_upstreams(args=ARGUMENTS)
        await platform.register(1)
        await make_the_other_kinds(platform)
        seen = {"before": await identities(platform)}

        await crossplane.install_ours(args=ARGUMENTS)
        crossplane.refused.clear()  # The old pod outlives its role.
        await crossplane.delete_inactive_revisions()
        seen["after"] = await identities(platform)
        seen["traffic"] = await platform.traffic(5, **SERVICES)
        seen["refused"] = list(crossplane.refused)

        await crossplane.install_upstreams(args=ARGUMENTS)
        return seen | {"back": await identities(platform)}


@pytest.mark.parametrize(
    "major", [pytest.param(n, marks=real.needs(n, *real.ARGO_CD, *real.UPSTREAM)) for n in (1, 2)]
)
def test_every_object_survives_a_change_of_package(major):
    seen = real.run(major, switch_and_return)

    assert len(seen["before"]) == 5 + 7 + 1 + 6  # In Argo CD; listed above; the config; usages.
    assert seen["before"] == seen["after"] == seen["back"]
    assert (seen["traffic"].argo_cd_writes, seen["traffic"].kubernetes_writes) == ({}, {})
    assert seen["refused"] == []
