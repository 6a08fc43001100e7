"""Our package under the real Crossplane, driven by Compositions, with a real Argo CD."""

from pathlib import Path

import pytest

from tests.argocd.support import Cluster, Project
from tests.crossplane import real
from tests.crossplane.beside_argo_cd import POLL, argo_cd_beside
from tests.crossplane.compositions import twin

EACH_CROSSPLANE = pytest.mark.parametrize(
    "major",
    [pytest.param(major, marks=real.needs(major, *real.ARGO_CD)) for major in (1, 2)],
    ids=["cluster-scoped on 1", "namespaced on 2"],
)


async def live_and_delete(crossplane, with_project):
    namespaced, client = crossplane.major > 1, crossplane.client
    kinds = [twin(each) if namespaced else each for each in (Cluster, Project)]
    async with argo_cd_beside(crossplane) as platform:
        polling = {"name": "CROSSPLANE_ARGOCD_PROVIDER_POLL", "value": f"{POLL}s"}
        container = await crossplane.install_ours(env=[polling])
        await platform.register(1, namespaced=namespaced, with_project=with_project)
        resources = {"cluster": 1, "project": int(with_project)}
        await platform.traffic(3, **resources)
        seen = {
            "traffic": await platform.traffic(5, **resources),
            "stored": {each["kind"]: each for each in await platform.stored()},
            "server": platform.composites[0]["spec"]["endpoint"],
            "arguments": container.spec.get("args", []),
            "user": int(Path(f"/proc/{container.process.pid}/uid_map").read_text().split()[0]),
        }

        async def have_gone():
            return not [each for kind in kinds for each in await client.list(kind)]

        await client.delete(platform.composites[0])
        await crossplane.until("the managed resources to go", have_gone)
        return seen | {"left": await platform.stored(), "refused": crossplane.refused}


@EACH_CROSSPLANE
def test_the_reports_composition_registers_a_cluster_and_then_rests(major):
    seen = real.run(major, live_and_delete, False)

    assert (seen["arguments"], seen["user"], seen["refused"]) == ([], 2000, [])
    assert (seen["stored"].keys(), seen["left"]) == ({"Secret"}, [])
    assert (seen["traffic"].argo_cd_writes, seen["traffic"].kubernetes_writes) == ({}, {})


@EACH_CROSSPLANE
def test_a_composition_with_a_reference_inside_a_list_comes_to_rest(major):
    seen = real.run(major, live_and_delete, True)

    destinations = seen["stored"]["AppProject"]["spec"]["destinations"]
    assert destinations == [{"server": seen["server"], "namespace": "*"}]
    assert (seen["traffic"].argo_cd_writes, seen["traffic"].kubernetes_writes) == ({}, {})
    assert (seen["left"], seen["refused"]) == ([], [])
