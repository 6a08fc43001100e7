"""The entry point of the Argo CD provider's image, in the two kinds of pod that run it."""

import aiohttp
import pytest

from caulk.formats.manifests import read_manifests
from caulk.sandbox import install
from tests.argocd.support import ProviderConfig
from tests.cli.commands import CAULK, caulk, write
from tests.cli.test_package import entry_point
from tests.managed.support import fresh, gone
from tests.sandbox.install.support import inside, running, same, until


def make_like_crossplanes(pod):
    """Crossplane gives a provider no arguments and no probes, and runs it as user 2000."""
    [container] = pod["containers"]
    for field in ("args", "livenessProbe", "readinessProbe"):
        del container[field]
    container["securityContext"]["runAsUser"] = 2000


@pytest.mark.parametrize("under_crossplane", [False, True])
@inside
@pytest.mark.long
async def test_the_entry_point_runs_the_provider(tmp_path, under_crossplane):
    await caulk("argocd", "package", tmp_path / "package")
    namespace = f"--install-namespace=argocd-{int(under_crossplane)}"
    printed = await caulk("argocd", "manifests", "--image=provider-argocd:1", namespace)
    manifests = read_manifests(write(tmp_path / "install.yaml", printed.out))
    [deployment] = [each.object for each in manifests if each.object["kind"] == "Deployment"]
    if under_crossplane:
        make_like_crossplanes(deployment["spec"]["template"]["spec"])
    _, *arguments = entry_point(tmp_path / "package")

    async with running(manifests, install.Program([str(CAULK), *arguments])) as installation:
        client, spec = installation.client, {"serverAddr": "127.0.0.1:1"}
        spec["credentials"] = {"source": "Environment"}
        config = await client.create(ProviderConfig("default", spec=spec))

        async def has_its_finalizer():
            return (await fresh(client, config))["metadata"].get("finalizers")

        await until(has_its_finalizer)
        url = "http://127.0.0.1:8080" if under_crossplane else "https://127.0.0.1:8443"
        async with (
            aiohttp.ClientSession() as session,
            session.get(f"{url}/metrics", ssl=False) as reply,
        ):
            same(reply.status, 200 if under_crossplane else 401)
        await client.delete(config)
        await gone(client, config)
        same(list(installation.missing_rules), [])
