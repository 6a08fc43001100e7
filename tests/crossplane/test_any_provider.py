"""What `caulk package` makes of a user's provider, under the real Crossplane."""

import aiohttp
import pytest

from caulk.sandbox import prometheus
from caulk.sandbox.loopback import HOST
from tests.argocd.front import serving
from tests.cli.commands import EXAMPLES
from tests.crossplane import real
from tests.managed.conftest import Mail
from tests.managed.support import gone


async def make_and_delete_a_mailbox(crossplane):
    command = "package", str(EXAMPLES / "mailboxes.py")
    await crossplane.install_ours(command=command, name="mailboxes")
    mail = Mail(crossplane.client, operate=None, example=None)
    async with serving(mail.handle) as address:
        mail.url = f"http://{address}"
        await mail.configure()
        box = await crossplane.with_conditions(await mail.make(), "Ready", "Synced")
        async with aiohttp.request("GET", f"http://{HOST}:8080/metrics") as reply:
            ready = prometheus.samples(await reply.text())["crossplane_managed_resource_ready"]
        await crossplane.client.delete(box)
        await gone(crossplane.client, box)
    return mail.writes, [*ready.values()], crossplane.refused


@pytest.mark.parametrize("major", [pytest.param(n, marks=real.needs(n)) for n in (1, 2)])
def test_the_example_runs_as_a_package(major):
    assert real.run(major, make_and_delete_a_mailbox) == (["POST", "DELETE"], [1], [])
