from caulk.testing import eventually
from examples import website
from tests.support import ConfigMap, Deployment, Service, gone


async def test_a_website_is_ready_only_while_its_servers_are(operate, kube, nodes):
    async def seen():
        await running.quiet()
        status = (await kube.get(website.Website.__kind__, "blog"))["status"]
        [ready] = status["conditions"]
        return status.get("available", 0), ready["status"], ready["message"]

    running = await operate(website.app)
    with nodes.simulate(image="nginx*", ready=False):
        spec = {"html": "<p>hi</p>", "replicas": 3}
        site = await kube.create(website.Website.__kind__("blog", spec=spec))
        waiting = await seen()
    [service] = await kube.list(Service)
    name = service["metadata"]["name"]
    assert waiting == (0, "False", f"Deployment {name}: 0 of 3 replicas ready")
    assert (await seen())[:2] == (3, "True")
    assert (await kube.get(ConfigMap, name))["data"] == {"index.html": "<p>hi</p>"}
    status = (await kube.get(website.Website, "blog")).status
    assert status.url == f"http://{name}.{kube.namespace}.svc"

    await kube.delete(site)
    for kind in (ConfigMap, Service, Deployment):
        await eventually(gone(kube, kind, name))
