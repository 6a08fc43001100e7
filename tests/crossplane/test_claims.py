"""A claim for a project and a token, whose Secret Crossplane copies to the claim's namespace."""

import aiohttp

from caulk import Kind
from tests.argocd.support import Project, Token
from tests.crossplane import compositions, real
from tests.crossplane.beside_argo_cd import POLL, argo_cd_beside
from tests.crossplane.compositions import CONFIG, Registration
from tests.managed.support import secret_data

Team = Kind(Registration.api_version, "Team")


def composed(kind, parameters, **spec):
    spec |= {"providerConfigRef": {"name": CONFIG}, "forProvider": parameters}
    base = {"apiVersion": kind.api_version, "kind": kind.kind, "spec": spec}
    return {"name": kind.kind.lower(), "base": base}


async def offer_teams(crossplane):
    definition = compositions.definition(1, namespaced=False)
    definition["spec"]["claimNames"] = {"kind": Team.kind, "plural": "teams"}
    token = composed(
        Token,
        {"role": "ci", "projectSelector": {"matchControllerRef": True}},
        writeConnectionSecretToRef={"namespace": "kube-public", "name": "of-the-token"},
    )
    token["connectionDetails"] = [{"fromConnectionSecretKey": "token"}]
    composition = compositions.composition(1, namespaced=False, with_project=False)
    composition["spec"]["resources"] = [composed(Project, {"roles": [{"name": "ci"}]}), token]
    composition["spec"]["writeConnectionSecretsToNamespace"] = "kube-public"
    await crossplane.define(definition, composition)


async def claim_use_and_delete(crossplane):
    client = crossplane.client
    async with argo_cd_beside(crossplane) as platform:
        await crossplane.install_ours(args=[f"--poll={POLL}s"])
        await platform.configure()
        await offer_teams(crossplane)
        spec = {"writeConnectionSecretToRef": {"name": "argocd"}}
        claim = await client.create(Team("shop", spec=spec))
        await crossplane.with_conditions(claim, "Ready", "Synced")
        platform.composites += await client.list(Registration)
        await platform.traffic(3, project=2)
        traffic = await platform.traffic(5, project=2)

        secret = await crossplane.until("the claim's Secret", lambda: secret_data(client, "argocd"))
        login = {"Authorization": f"Bearer {secret['token']}"}
        url = f"{platform.server.url}/api/v1/projects"
        async with aiohttp.request("GET", url, headers=login, raise_for_status=True) as reply:
            readable = [each["metadata"]["name"] for each in (await reply.json())["items"]]
        projects = [each["metadata"]["name"] for each in await client.list(Project)]

        async def have_gone():
            return not (await client.list(Project) or await client.list(Token))

        await client.delete(claim)
        await crossplane.until("the managed resources to go", have_gone)
        return traffic, readable, projects, await platform.stored(), crossplane.refused


@real.needs(1, *real.ARGO_CD)
def test_a_claim_gets_a_token_that_works_and_then_rests():
    traffic, readable, projects, left, refused = real.run(1, claim_use_and_delete)

    assert (traffic.argo_cd_writes, traffic.kubernetes_writes) == ({}, {})
    assert readable == projects != []
    assert (left, refused) == ([], [])
