from caulk.testing import eventually
from examples import website
from tests.support import ConfigMap, Deployment, Service, gone, writes


async def test_a_website_runs_as_a_service_account_with_only_its_generated_rules(
    operate, kube, proxy
):
    running = await operate(website.app)
    site = await kube.create(
        {
            "apiVersion": "example.com/v1",
            "kind": "Website",
            "metadata": {"name": "blog"},
            "spec": {"html": "<p>hi</p>", "replicas": 3},
        }
    )
    await running.quiet()

    [page], [service], [deployment] = [await kube.list(k) for k in (ConfigMap, Service, Deployment)]
    name = service["metadata"]["name"]
    assert page["data"] == {"index.html": "<p>hi</p>"}
    assert deployment["spec"]["replicas"] == 3
    assert len(writes(proxy)) == 4

    up = {"replicas": 3, "readyReplicas": 2, "availableReplicas": 2}
    await kube.patch(deployment, {"status": up}, subresource="status")
    await running.quiet()
    status = (await kube.get(website.Website, "blog")).status
    assert (status.url, status.available) == (f"http://{name}.{kube.namespace}.svc", 2)
    assert writes(proxy)[4:] == ["patch websites/blog/status"]

    await kube.delete(site)
    for kind in (ConfigMap, Service, Deployment):
        await eventually(gone(kube, kind, name))
